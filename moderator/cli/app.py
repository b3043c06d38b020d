"""The commands, and how their failures are shown."""

import atexit
import functools
import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from moderator.cli import (
    agenda,
    ask,
    doctor,
    join,
    meetings,
    models,
    plugins,
    serve,
    stored,
    train_decisions,
    train_relevance,
    train_topics,
    train_voices,
    train_writer,
)
from moderator.cli.options import Command
from moderator.errors import UserError, first_of
from moderator.retention import obey_retention


class _Overview(TyperGroup):
    """The list of commands is plain text: importing Rich to box it would take half as long again."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        # Typer expects it to have been printed here, as Rich would.
        super(TyperGroup, self).format_help(ctx, text := ctx.make_formatter())
        typer.echo(text.getvalue(), nl=False)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        panels: dict[str, list[tuple[str, str]]] = {}
        commands: dict[str, Any] = dict(self.commands)
        for name, command in commands.items():
            panels.setdefault(command.rich_help_panel, []).append((name, command.get_short_help_str(200)))
        for panel, rows in panels.items():
            with formatter.section(panel):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=_Overview,
    help="A live meeting moderator that runs on your own machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def choose_settings(
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the settings from this TOML file.")
    ] = None,
) -> None:
    if config:
        os.environ["MODERATOR_CONFIG"] = str(config)


def _after_retention(command: Command) -> Command:
    """Not in the callback above, which runs for a command's --help too."""

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        obey_retention()
        command(**given)

    return wrapper


for command in (meetings.demo, meetings.replay, meetings.listen, join.join):
    app.command(rich_help_panel="Run a meeting")(_after_retention(command))
# It obeys retention for as long as it runs, and has a flag that overrules the setting.
app.command(rich_help_panel="Run a meeting")(serve.serve)
stored_commands: dict[str, Command] = {
    "list": stored.list_meetings,
    "open": stored.open_meeting,
    "minutes": stored.minutes,
    "ask": ask.ask,
    "search": stored.search,
    "actions": stored.actions,
    "delete": stored.delete,
}
for name, command in stored_commands.items():
    app.command(name, rich_help_panel="Stored meetings")(_after_retention(command))

train = typer.Typer(help="Train the small models on your own material.", no_args_is_help=True)
for command in (
    train_relevance.relevance,
    train_topics.topics,
    train_writer.writer,
    train_decisions.decisions,
    train_voices.voices,
):
    train.command()(_after_retention(command))
for command in (agenda.agenda, doctor.doctor, plugins.plugins):
    app.command(rich_help_panel="Set up")(command)
app.add_typer(models.models, name="models", rich_help_panel="Set up")
app.add_typer(train, name="train", rich_help_panel="Set up")


def _skip_last_collection() -> None:
    """It is a tenth of what a short command costs. PyTorch's Triton would report what is left as a leak."""
    if "triton" not in sys.modules:
        gc.freeze()


def main() -> None:
    # NumPy's matrices here are small, and its idle threads would spin on the cores that the models need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(_skip_last_collection)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except* (UserError, OSError) as failures:
        error = first_of(failures)
        if isinstance(error, OSError) and error.strerror:
            error = UserError(f"{error.filename or 'Cannot go on'}: {error.strerror}.")
        sys.exit(str(error))
