"""Commands for stored meetings. They import late, so that `moderator --help` stays quick."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from moderator.clock import timestamp
from moderator.errors import UserError
from moderator.outputs.options import Extra, Format

MeetingId = Annotated[str, typer.Argument(metavar="ID", help="A meeting's id, or `last`.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def list_meetings(as_json: AsJson = False) -> None:
    """List the stored meetings, oldest first."""
    from moderator.archive import read_all, read_excerpts

    archive = read_all() if as_json else read_excerpts()
    if as_json:
        _print_json(
            {
                "id": meeting.id,
                "title": meeting.title,
                "date": meeting.date.isoformat(timespec="seconds"),
                "duration": meeting.now,
                "speakers": list(meeting.talk_time()),
                "finished": meeting.ended,
            }
            for meeting in archive.meetings
        )
    else:
        rows = [
            [
                m.id,
                f"{m.date:%Y-%m-%d %H:%M}",
                timestamp(m.now),
                m.title + ("" if m.ended else " (unfinished)"),
            ]
            for m in archive.meetings
        ]
        _print_table(["ID", "Date", "Length", "Title"], rows, "There are no stored meetings yet.")
    _report_damage(archive.damaged)


def minutes(
    meeting: MeetingId = "last",
    format: Annotated[
        Format | None, typer.Option("--format", "-f", help="By default the output's suffix, or else md.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    include: Annotated[
        list[Extra] | None, typer.Option(help="Add what minutes for sending leave out. May be repeated.")
    ] = None,
) -> None:
    """Print or save a meeting's minutes, transcript or actions."""
    from moderator.outputs.formats import render
    from moderator.store import Store

    suffix = (output and output.suffix.lower()) or Format.MD.suffix
    format = format or next((known for known in Format if known.suffix == suffix), None)
    if format is None:
        raise UserError(f"Cannot tell the format of {output}; add --format with one of {', '.join(Format)}.")
    if format is Format.DOCX and not output and sys.stdout.isatty():
        raise UserError("A Word document cannot be shown in a terminal; add --output minutes.docx.")
    with Store.open(meeting) as store:
        content = render(store.meeting(), format, include or ())
    if output is None:
        typer.echo(content, nl=False)
        return
    try:
        output.write_bytes(content)
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}.") from error
    typer.echo(f"Wrote {output}.", err=True)


def delete(
    meeting: MeetingId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete a meeting with its transcript, notes and any kept audio."""
    from moderator.archive import delete_meeting
    from moderator.store import find_folder

    folder = find_folder(meeting)
    if not yes and sys.stdin.isatty() and sys.stdout.isatty():
        typer.confirm(f"Delete meeting {folder.name} for good?", abort=True)
    delete_meeting(folder)
    typer.echo(f"Deleted meeting {folder.name}.")


def search(
    words: Annotated[
        list[str], typer.Argument(help="Words that a turn must all hold. Double quotes make a phrase.")
    ],
    as_json: AsJson = False,
) -> None:
    """Find what was said, in all stored meetings, newest first."""
    from moderator.archive import search_all
    from moderator.outputs.text import one_line

    found, damaged = search_all(one_line(" ".join(words)), whole=False)
    if as_json:
        _print_json(
            {"meeting": meeting.id, "title": meeting.title, "turn": turn.id}
            | turn.model_dump(include={"speaker", "start", "end", "text"})
            for meeting, turns in found
            for turn in turns
        )
    else:
        for meeting, turns in found:
            typer.secho(one_line(f"{meeting.title}, {meeting.date:%Y-%m-%d} ({meeting.id})"), bold=True)
            for turn in turns:
                typer.echo(f"  {timestamp(turn.start):>7}  {one_line(f'{turn.speaker}: {turn.text}')}")
    if not found:
        typer.echo("No stored meeting holds those words.", err=True)
    _report_damage(damaged)


def actions(
    everything: Annotated[bool, typer.Option("--all", help="List closed actions too.")] = False,
    close: Annotated[str | None, typer.Option(metavar="ACTION", help="Mark this action as done.")] = None,
    reopen: Annotated[str | None, typer.Option(metavar="ACTION", help="Mark this action as open.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the open actions of all stored meetings, or close one."""
    from moderator.archive import ActionList, read_all

    archive = read_all(talk=False)
    ledger = ActionList(archive.meetings)
    changed = [ledger.close(key, closed) for key, closed in ((close, True), (reopen, False)) if key]
    listed = changed or (list(ledger.actions.values()) if everything else ledger.open())
    if as_json:
        _print_json(action.model_dump(mode="json") | {"done": ledger.is_closed(action)} for action in listed)
    else:
        rows = [
            [
                action.id,
                "done" if ledger.is_closed(action) else "open",
                f"{action.date:%Y-%m-%d}",
                action.owner or "-",
                action.due or "-",
                f"{action.text} ({action.title})",
            ]
            for action in listed
        ]
        _print_table(["ID", "Status", "Agreed", "Owner", "Due", "Action"], rows, "There are no open actions.")
    _report_damage(archive.damaged)


def open_meeting(
    meeting: MeetingId = "last",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser, on a terminal.")] = True,
) -> None:
    """Show a stored meeting in the dashboard, to read, correct and export it."""
    import asyncio
    from contextlib import suppress

    from moderator.journal import Journal
    from moderator.server.browser import open_in_browser
    from moderator.server.dashboard import serve_dashboard
    from moderator.settings import Settings, load
    from moderator.store import Store

    async def serve(journal: Journal) -> None:
        async with serve_dashboard(journal, host, port, load(Settings).writing()) as links:
            typer.echo(f"Dashboard: {links.chair}")
            typer.echo("Changes are saved as you make them. Press Ctrl-C to close.", err=True)
            if browser and sys.stdout.isatty():
                await open_in_browser(links.chair)
            await asyncio.Event().wait()

    with Store.open(meeting) as store, suppress(KeyboardInterrupt):
        asyncio.run(serve(Journal(store)))


def _print_json(objects: Iterable[dict[str, Any]]) -> None:
    for value in objects:
        typer.echo(json.dumps(value))


def _print_table(header: list[str], rows: list[list[str]], when_empty: str) -> None:
    """Rows are never wrapped or cut, so that ids can be copied and lines can be searched."""
    from rich.cells import cell_len, set_cell_size

    from moderator.outputs.text import one_line

    if not rows:
        typer.echo(when_empty, err=True)
        return
    table = [[one_line(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        typer.secho(
            "  ".join(map(set_cell_size, row, widths, strict=True)).rstrip(), bold=row is table[0] or None
        )


def _report_damage(damaged: dict[str, str]) -> None:
    for meeting, reason in damaged.items():
        typer.echo(f"Left out meeting {meeting}. {reason}", err=True)
