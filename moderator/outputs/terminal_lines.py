"""Events as lines, for a pipe or a log."""

import sys

from moderator.agenda.events import ItemOpened, MoveTo, Nudge
from moderator.clock import timestamp
from moderator.events import Closing, Event, Language, Notice, Record, Tick, Turn
from moderator.journal import Journal
from moderator.outputs.text import one_line


def print_json(event: Event) -> None:
    if not isinstance(event, Tick | Closing):
        sys.stdout.buffer.write(f"{event.model_dump_json()}\n".encode())
        sys.stdout.buffer.flush()


def print_notice(event: Event) -> None:
    if isinstance(event, Notice):
        print(one_line(event.text), file=sys.stderr, flush=True)


def print_plain(journal: Journal, event: Event) -> None:
    meeting = journal.meeting
    match event:
        case Turn():
            time, text = event.start, f"{meeting.turns[event.id].speaker}: {event.text}"
        case Nudge():
            time, text = event.at, f">> {event.text}"
        case ItemOpened(item=int(item)) | MoveTo(item=int(item)):
            time, text = event.at, f"== {meeting.agenda.items[item].title}"
        case Language():
            time, text = event.at, f"-- Language: {event.language}"
        case Record():
            time, text = event.at, f"-- {'Back on' if event.on else 'Off'} the record"
        case _:
            return
    print(f"[{timestamp(time)}] {one_line(text)}", flush=True)
