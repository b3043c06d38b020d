"""The options that every command which runs a meeting takes."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

_SPEECH, _NOTES, _DISPLAY = "Speech", "Notes", "Display"


@dataclasses.dataclass(frozen=True)
class MeetingOptions:
    agenda: Annotated[
        Path | None, Option(help="Markdown, text, DOCX, YAML, JSON or .ics; - reads pasted text.")
    ] = None
    out: Annotated[Path | None, Option(help="A folder for minutes.md and minutes.json.")] = None
    title: Annotated[str | None, Option(help="By default, the agenda's title.")] = None
    nudges: Annotated[Literal["quiet", "gentle", "strict"], Option(help="How readily to speak up.")] = (
        "gentle"
    )
    relevance_model: Annotated[Path | None, Option(help="A folder made by `moderator train relevance`.")] = (
        None
    )
    follows: Annotated[
        str | None, Option(metavar="ID", help="Carry over that meeting's open actions and unreached items.")
    ] = None
    resume: Annotated[bool, Option("--resume", help="Carry on the last meeting that was cut off.")] = False

    language: Annotated[
        str | None, Option(help="A code such as de. By default it is detected.", rich_help_panel=_SPEECH)
    ] = None
    speakers: Annotated[
        int | None, Option(min=1, help="How many people will speak, as a hint.", rich_help_panel=_SPEECH)
    ] = None
    whisper: Annotated[
        str, Option(help="A size, a repository, or a faster-whisper folder.", rich_help_panel=_SPEECH)
    ] = "base"
    speaker_model: Annotated[
        Path | None, Option(help="An ONNX voice model with a `feats` input.", rich_help_panel=_SPEECH)
    ] = None
    keep_audio: Annotated[
        bool, Option("--keep-audio", help="Store the sound with the meeting.", rich_help_panel=_SPEECH)
    ] = False

    no_notes: Annotated[
        bool, Option("--no-notes", help="No summaries, decisions or actions.", rich_help_panel=_NOTES)
    ] = False
    writer: Annotated[
        Path | None, Option(help="A folder made by `moderator train writer`.", rich_help_panel=_NOTES)
    ] = None
    llm: Annotated[
        str | None,
        Option(metavar="URL", help="Write with this OpenAI-compatible server.", rich_help_panel=_NOTES),
    ] = None
    llm_model: Annotated[
        str | None, Option(help="The model to ask that server for.", rich_help_panel=_NOTES)
    ] = None

    json: Annotated[
        bool, Option("--json", help="Print events, one a line, on standard output.", rich_help_panel=_DISPLAY)
    ] = False
    no_ui: Annotated[
        bool, Option("--no-ui", help="No dashboard and no live view.", rich_help_panel=_DISPLAY)
    ] = False
    host: Annotated[str, Option(help="The dashboard's address.", rich_help_panel=_DISPLAY)] = "127.0.0.1"
    port: Annotated[
        int, Option(min=0, max=65535, help="Its port; 0 takes any free one.", rich_help_panel=_DISPLAY)
    ] = 0


def with_meeting_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer each field of MeetingOptions in place of the command's first parameter."""
    own = list(inspect.signature(command).parameters.values())[1:]
    shared = inspect.signature(MeetingOptions).parameters
    parameters = [*own, *shared.values()]

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        command(MeetingOptions(**{name: given.pop(name) for name in shared}), **given)

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
