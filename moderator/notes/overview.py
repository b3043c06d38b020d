"""What the running notes come to once the meeting is over: the few worth sending, and the best of those."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from moderator.meeting import Meeting
from moderator.notes.buffer import is_english
from moderator.notes.events import Line
from moderator.notes.evidence import key_of
from moderator.notes.likeness import varied_best, vectors
from moderator.notes.prompt import claim_of
from moderator.notes.selection import SENDABLE, gives_an_amount

MOST_LINES = 5
NOTES_TO_A_LINE = 3
STRETCH = 540.0
# What the best note of a stretch must be worth to be sent, the second best, and so on.
BARS = (0.5 * SENDABLE, 0.6 * SENDABLE, 0.9 * SENDABLE, 1.2 * SENDABLE)
# An item usually opens with what it is about.
OPENING_NOTES = 2


def superfluous(meeting: Meeting) -> Iterator[Line]:
    """Notes that only kept the running minutes going. Each stretch of an item keeps its best few."""
    by_item = _by_item(meeting)
    for item, every in by_item.items():
        notes = [note for note in every if note.id not in meeting.notes.edited]
        worth = _worth_in_hindsight(notes, item, meeting)
        seconds = meeting.now if item is None else meeting.agenda.seconds_used(item, meeting.now)
        # Talk before the first item is kept only if it says something, but an item keeps any fair note.
        aside = item is None and len(by_item) > 1
        fair = [place for place, note in enumerate(notes) if not aside and _worth(note) >= BARS[0] * 0.6]
        kept = sorted(fair, key=lambda place: worth[place])[-1:]
        for stretch in np.array_split(
            np.arange(len(notes)), 1 if aside else math.ceil(seconds / STRETCH) or 1
        ):
            ranked = sorted(stretch.tolist(), key=lambda place: -worth[place])
            bars = [SENDABLE] * len(BARS) if aside else BARS
            kept += [place for place, bar in zip(ranked, bars, strict=False) if worth[place] >= bar]
        yield from (note for place, note in enumerate(notes) if place not in kept)


def _worth_in_hindsight(notes: Sequence[Line], item: int | None, meeting: Meeting) -> list[float]:
    """An anecdote has nothing to do with the item's title, with what came of it, or with its other notes."""
    if not notes or not is_english(meeting):
        return [_worth(note) for note in notes]
    rows = vectors([claim_of(note) for note in notes])
    alike = np.sort(rows @ rows.T, axis=1)[:, -3:-1].sum(axis=1) / 2
    lines = meeting.notes.lines.values()
    anchors = [
        claim_of(line) for line in lines if line.item == item and line.section not in ("note", "summary")
    ]
    if item is not None:
        anchors += [meeting.agenda.items[item].title, *meeting.agenda.items[item].details]
    if anchors:
        alike = np.maximum(0.8 * alike, (rows @ vectors(anchors).T).max(axis=1))
    # Sentence vectors do not see what a sum has to do with "Pipeline" or "Treasurer's report".
    return [
        _worth(note) * min(1.15, max(0.15 + 3 * max(0, float(each)), 0.9 * gives_an_amount(note.text)))
        for note, each in zip(notes, alike, strict=True)
    ]


def overview(meeting: Meeting) -> list[Line]:
    """The best note of each of the most discussed items, and then the best of the rest."""
    items = list(_by_item(meeting).values())
    notes = [note for item in items for note in item]
    count = min(MOST_LINES, -(-len(notes) // NOTES_TO_A_LINE))
    # An item that got a passing word is not what the meeting was about.
    discussed = [item for item in items if len(item) >= len(notes) / (2 * MOST_LINES)]
    longest = sorted(discussed, key=len, reverse=True)[:count]
    chosen = [line for item in longest for line in _best(item, 1, meeting)]
    chosen += _best([note for note in notes if note not in chosen], count - len(chosen), meeting)
    return [
        note.model_copy(update={"id": note.id.replace("note", "summary"), "section": "summary", "item": None})
        for note in sorted(chosen, key=lambda note: note.turns)
    ]


def _by_item(meeting: Meeting) -> dict[int | None, list[Line]]:
    by_item = defaultdict(list)
    for note in meeting.notes.section("note"):
        if key_of(note.id) and note.turns:
            by_item[note.item].append(note)
    return by_item


def _worth(note: Line) -> float:
    return 1.0 if note.worth is None else note.worth


def _best(notes: Sequence[Line], count: int, meeting: Meeting) -> list[Line]:
    """Those that are worth most by themselves, and stand best for the others."""
    if len(notes) <= count:
        return list(notes)
    rows = vectors([claim_of(note) for note in notes], is_english(meeting))
    worth = np.array([_worth(note) - 0.2 * ("“" in note.text) for note in notes], np.float32)
    worth[:OPENING_NOTES] += 0.15
    return [notes[place] for place in varied_best(rows, worth + rows @ rows.mean(axis=0), count)]
