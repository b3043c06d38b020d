"""The options of the commands that run meetings."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from moderator.settings import Settings, load, option

Command = Callable[..., None]

_DISPLAY = "Display"


@dataclasses.dataclass(frozen=True, kw_only=True)
class MeetingOptions(Settings):
    """What is added here belongs to one run, so only a flag can set it."""

    agenda: Annotated[
        Path | None, option("Markdown, text, DOCX, YAML, JSON or .ics; - reads pasted text.")
    ] = None
    out: Annotated[Path | None, option("A folder for minutes.md and minutes.json.")] = None
    title: Annotated[str | None, option("By default, the agenda's title.")] = None
    follows: Annotated[
        str | None, option("Carry over that meeting's open actions and unreached items.", metavar="ID")
    ] = None
    resume: Annotated[bool, option("Carry on the last meeting that was cut off.", None, "--resume")] = False

    json: Annotated[bool, option("Print events, one a line, on standard output.", _DISPLAY, "--json")] = False
    no_ui: Annotated[bool, option("No dashboard and no live view.", _DISPLAY, "--no-ui")] = False
    host: Annotated[str, option("The dashboard's address.", _DISPLAY)] = "127.0.0.1"
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="Its port; 0 takes any free one.", rich_help_panel=_DISPLAY)
    ] = 0


def with_flags(kind: type[Settings], lasting: type[Settings] | None = None) -> Callable[[Command], Command]:
    """Shows Typer each field of `kind` in place of the command's first parameter."""

    def decorate(command: Command) -> Command:
        own = list(inspect.signature(command).parameters.values())[1:]
        parameters = inspect.signature(kind).parameters
        flags = [field.name for field in dataclasses.fields(kind) if field.metadata.get("flag", True)]
        # Help shows the panels in the order of their first flags, so the kind's own come first.
        flags.sort(key=lambda name: name in inspect.get_annotations(Settings))
        context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
        shown = [*own, context, *(parameters[name] for name in flags)]

        @functools.wraps(command)
        def wrapper(context: typer.Context, **given: Any) -> None:
            values = {name: given.pop(name) for name in flags}
            typed = {name: value for name, value in values.items() if _was_typed(context, name)}
            command(load(kind, typed, lasting), **given)

        wrapper.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
        return wrapper

    return decorate


def _was_typed(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


with_meeting_options = with_flags(MeetingOptions, lasting=Settings)
