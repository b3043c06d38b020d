"""The few lines at the head of the minutes."""

from collections import defaultdict

from moderator.meeting import Meeting
from moderator.notes.buffer import RollingContext, is_english
from moderator.notes.events import Line
from moderator.notes.evidence import key_of
from moderator.notes.likeness import representative
from moderator.notes.prompt import claim_of

MOST_LINES = 5
NOTES_TO_A_LINE = 3


def overview(meeting: Meeting, context: RollingContext) -> list[Line]:
    """The most central note of each of the most discussed items, and the rest from the rolling summary."""
    notes = [note for note in meeting.notes.section("note") if key_of(note.id) and note.turns]
    count = min(MOST_LINES, -(-len(notes) // NOTES_TO_A_LINE))
    by_item = defaultdict(list)
    for note in notes:
        by_item[note.item].append(note)
    # An item that got a passing word is not what the meeting was about.
    discussed = [item for item in by_item.values() if len(item) >= len(notes) / (2 * MOST_LINES)]
    longest = sorted(discussed, key=len, reverse=True)[:count]
    chosen = [line for item in longest for line in _central(item, 1, meeting)]
    others = [line for line in context.summary() if line in notes and line not in chosen]
    chosen += _central(others, count - len(chosen), meeting)
    return [
        note.model_copy(update={"id": note.id.replace("note", "summary"), "section": "summary", "item": None})
        for note in sorted(chosen, key=lambda note: note.turns)
    ]


def _central(lines: list[Line], count: int, meeting: Meeting) -> list[Line]:
    if len(written := [line for line in lines if "“" not in line.text]) >= count:
        lines = written
    return [
        lines[position]
        for position in representative([claim_of(line) for line in lines], count, is_english(meeting))
    ]
