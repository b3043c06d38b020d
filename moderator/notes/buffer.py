"""SUMBot's context: the latest turns verbatim, and all before them as a summary of fixed size."""

from collections.abc import Iterable

from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.notes.likeness import representative
from moderator.notes.prompt import claim_of

LEVELS = 3
LEVEL_SIZE = 6
PROMOTED = 3


class RollingContext:
    """Turns leave `verbatim` when notes are made of them. When a level of notes is full, the few that stand
    best for it move up, and the top level is compressed into itself.

    Notes are chosen, never summarised again, so an error cannot compound and every line keeps its citations.
    Only ids are held, so that corrections and withdrawals show through.
    """

    def __init__(self, meeting: Meeting, notes: Iterable[Line] = ()) -> None:
        self._meeting = meeting
        self._levels: list[list[str]] = [[] for _ in range(LEVELS)]
        self.verbatim: list[int] = []
        for note in notes:
            self.add(note)

    def add(self, note: Line) -> None:
        if not any(note.id in level for level in self._levels):
            self._levels[0].append(note.id)
        for height, level in enumerate(self._levels):
            if len(level) > LEVEL_SIZE:
                newest = level.pop()
                lines = self._lines(level)
                kept = representative([claim_of(line) for line in lines], PROMOTED, is_english(self._meeting))
                level.clear()
                self._levels[min(height + 1, LEVELS - 1)] += [lines[position].id for position in kept]
                level.append(newest)

    def summary(self) -> list[Line]:
        """Oldest first, and never more than LEVELS × LEVEL_SIZE lines."""
        return self._lines(line for level in reversed(self._levels) for line in level)

    def _lines(self, ids: Iterable[str]) -> list[Line]:
        lines = self._meeting.notes.lines
        return [line for line in map(lines.get, ids) if line]


def is_english(meeting: Meeting) -> bool:
    return (meeting.fixed_language or meeting.language or "en") == "en"
