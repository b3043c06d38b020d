"""The live view in a terminal. It is drawn from the fold, so it follows renamings and strikes."""

import asyncio
from itertools import islice

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from moderator.clock import timestamp
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.outputs.text import one_line

NUDGE_SECONDS = 45
MOST_ITEMS = 6
_COLOURS = ("cyan", "magenta", "green", "blue", "yellow", "red")


async def show_live(journal: Journal, console: Console, keys: str) -> None:
    """Runs until cancelled, and leaves nothing on the screen."""
    colours: dict[str, str] = {}
    with Live(console=console, auto_refresh=False, transient=True) as live:
        while True:
            live.update(view(journal.meeting, console, keys, colours), refresh=True)
            await asyncio.sleep(0.25)


def view(meeting: Meeting, console: Console, keys: str, colours: dict[str, str]) -> RenderableType:
    top = Group(_status(meeting), *_agenda(meeting), *_alerts(meeting), Rule(style="dim"))
    room = max(3, min(18, console.height - len(console.render_lines(top)) - 7))
    talk: list[Text] = []
    for turn in reversed(list(islice(reversed(meeting.turns.values()), room))):
        colour = colours.setdefault(turn.speaker, _COLOURS[len(colours) % len(_COLOURS)])
        said = (
            (f"{timestamp(turn.start)} ", "dim"),
            (f"{one_line(turn.speaker)} ", colour),
            one_line(turn.text),
        )
        talk += Text.assemble(*said).wrap(console, console.width)
    if meeting.partial:
        talk += Text(f"{one_line(meeting.partial.text)} …", "dim italic").wrap(console, console.width)
    return Group(top, *talk[-room:], Rule(style="dim"), Text(keys, "dim"))


def _status(meeting: Meeting) -> RenderableType:
    facts = [timestamp(meeting.now), meeting.language or "language not known yet"]
    if health := meeting.health:
        bars = round(5 * health.level)
        facts += [
            "▮" * bars + "▯" * (5 - bars),
            f"{health.lag:.0f} s behind" if health.lag >= 3 else "keeping up",
        ]
    state = ("● on the record", "green") if meeting.on_record else ("■ OFF THE RECORD", "bold red")
    return Text.assemble((one_line(meeting.title), "bold"), "  ", state, (f"  {' · '.join(facts)}", "dim"))


def _agenda(meeting: Meeting) -> list[RenderableType]:
    agenda = meeting.agenda
    first = max(0, min((agenda.current or 0) - 2, len(agenda.items) - MOST_ITEMS))
    table = Table.grid(padding=(0, 1))
    for index, item in islice(enumerate(agenda.items), first, first + MOST_ITEMS):
        used, planned = agenda.seconds_used(index, meeting.now), 60 * (item.minutes or 0)
        is_current, colour = index == agenda.current, "yellow" if used > planned else "cyan"
        title = Text(one_line(item.title), "bold" if is_current else "dim")
        title.truncate(40, overflow="ellipsis")
        table.add_row(
            "▸" if is_current else " ",
            title,
            ProgressBar(planned, used, 16, complete_style=colour, finished_style=colour) if planned else "",
            Text(timestamp(used) + (f" of {timestamp(planned)}" if planned else ""), "dim"),
            Text("off topic" if is_current and not agenda.on_topic else "", "yellow"),
        )
    return [table] if agenda.items else []


def _alerts(meeting: Meeting) -> list[Text]:
    alerts = [Text(one_line(n.text), "red") for n in meeting.notices.values() if n.level == "warning"]
    nudge = next(reversed(meeting.agenda.nudges.values()), None)
    if nudge and meeting.now - nudge.at < NUDGE_SECONDS and nudge.id not in meeting.agenda.dismissed:
        alerts.append(Text(one_line(nudge.text), "bold yellow"))
    return alerts
