"""`moderator agenda`: shows how an agenda was read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from moderator.agenda.model import Agenda, AgendaItem


def agenda(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="Markdown, text, DOCX, YAML, JSON, CSV or .ics; - reads standard input."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the reading as JSON.")] = False,
) -> None:
    """Show how an agenda was read."""
    from moderator.agenda.reading import read_agenda

    reading = read_agenda(file)
    if as_json:
        typer.echo(json.dumps(reading.model_dump(mode="json"), indent=2))
    else:
        typer.echo("\n".join(_lines(reading)))
    if not reading.items:
        typer.echo(f"{file} is an invitation with no agenda in it.", err=as_json)


def _lines(reading: Agenda) -> list[str]:
    lines = [reading.title or "Agenda"]
    if reading.start:
        lines.append(f"Starts:   {reading.start:%a %d %b %Y, %H:%M (UTC%z)}")
    if reading.link:
        lines.append(f"Link:     {reading.link}")
    if reading.invitees:
        lines.append(f"Invitees: {', '.join(reading.invitees)}")
    lines.append("")
    for number, item in enumerate(reading.items, 1):
        lines.append(f"{number:>2}. {_heading(item)}")
        lines += [f"      - {detail}" for detail in item.details]
    if timed := [item.minutes for item in reading.items if item.minutes]:
        lines += ["", f"{sum(timed):g} min planned, for {len(timed)} of {len(reading.items)} items."]
    return lines


def _heading(item: AgendaItem) -> str:
    facts = [fact for fact in (item.minutes and f"{item.minutes:g} min", item.owner) if fact]
    return f"{item.title}  [{', '.join(facts)}]" if facts else item.title
