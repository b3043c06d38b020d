"""Events about the lines of the minutes."""

from typing import Literal

from pydantic import Field

from moderator.events import Control, Derived, Event, Name, Text

Section = Literal["summary", "note", "decision", "action", "question"]


class Line(Derived):
    """A line of the minutes. It replaces an earlier line with the same id, unless the chair edited that."""

    type: Literal["line"] = "line"
    id: str
    section: Section
    text: str
    item: int | None = None
    owner: str | None = None
    due: str | None = None
    # How clear and telling a note is, about 0 to 1. The final minutes keep the best.
    worth: float | None = None


class LineWithdrawn(Event):
    """The line no longer holds, as when a decision is reversed or a question answered."""

    type: Literal["line_withdrawn"] = "line_withdrawn"
    id: str


class WriteLine(Control, Derived):
    """The chair's wording for line `id`. A new id adds a line."""

    type: Literal["write_line"] = "write_line"
    id: str = Field(min_length=1, max_length=64)
    section: Section
    text: Text
    item: int | None = None
    owner: Name | None = None
    due: Name | None = None


class RemoveLine(Control):
    type: Literal["remove_line"] = "remove_line"
    id: str
