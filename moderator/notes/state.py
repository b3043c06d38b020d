"""The minutes' part of the fold over a meeting's log."""

import re
from dataclasses import dataclass, field

from moderator.errors import UserError
from moderator.events import Control, Event
from moderator.notes.events import Line, LineWithdrawn, RemoveLine, Section, WriteLine


@dataclass
class NotesState:
    lines: dict[str, Line] = field(default_factory=dict)
    edited: set[str] = field(default_factory=set)

    def apply(self, event: Event, names: dict[str, str]) -> None:
        """`names` holds the renamings so far, which a line that was written meanwhile has not seen."""
        match event:
            case Line() if event.id not in self.edited:
                self.lines[event.id] = _renamed(event, names)
            case LineWithdrawn() if event.id not in self.edited:
                self.lines.pop(event.id, None)
            case WriteLine():
                self.edited.add(event.id)
                self.lines[event.id] = Line(**event.model_dump(exclude={"type"}))
            case RemoveLine():
                self.edited.add(event.id)
                self.lines.pop(event.id, None)

    def check(self, control: Control) -> None:
        if isinstance(control, RemoveLine) and control.id not in self.lines:
            raise UserError("There is no such line in the minutes.")

    def rename(self, old: str, new: str) -> None:
        self.lines = {key: _renamed(line, {old: new}) for key, line in self.lines.items()}

    def section(self, section: Section) -> list[Line]:
        return [line for line in self.lines.values() if line.section == section]


def _renamed(line: Line, names: dict[str, str]) -> Line:
    if not names:
        return line
    # New names match too, so that "Ana" renamed to "Ana Silva" leaves "Ana Silva" as it is.
    longest_first = sorted({*names, *names.values()}, key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"
    text = re.sub(pattern, lambda found: names.get(found[0], found[0]), line.text)
    return line.model_copy(update={"text": text, "owner": names.get(line.owner or "", line.owner)})
