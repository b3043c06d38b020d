"""Events about the agenda. An item is named by its position in the agenda."""

from typing import Literal, Self

from pydantic import Field

from moderator.agenda.model import AgendaItem
from moderator.events import Control, Derived, Event, Name, Passing, Text


class AgendaSet(Event):
    type: Literal["agenda"] = "agenda"
    items: list[AgendaItem]


class TopicFound(Derived):
    """Names item `item` in a meeting with no agenda, adding it if it is the next one."""

    type: Literal["topic"] = "topic"
    item: int
    title: str

    def erased(self) -> Self:
        return self.model_copy(update={"title": f"Topic {self.item + 1}", "turns": []})


class ItemOpened(Event):
    """Talk has been on `item` since `since`. No item means a break, or the close of the meeting."""

    type: Literal["item"] = "item"
    item: int | None
    since: float


class Relevance(Event):
    """How much each item was discussed in a window, from 0 to 3."""

    type: Literal["relevance"] = "relevance"
    start: float
    end: float
    levels: list[int]


class Focus(Passing):
    """Whether talk is on the agenda right now."""

    type: Literal["focus"] = "focus"
    on_topic: bool


class Tangent(Derived):
    """A stretch off the agenda. It is sent again, under the same id, as it grows.

    It waits in the dashboard's parking lot, and reaches the minutes only if the chair keeps it.
    """

    type: Literal["tangent"] = "tangent"
    id: int
    start: float
    end: float
    text: str

    def erased(self) -> Self:
        return self.model_copy(update={"text": "(struck from the record)", "turns": []})


class Nudge(Derived):
    """A nudge about time holds the `minutes` then planned, so that it is given again only if they change."""

    type: Literal["nudge"] = "nudge"
    id: int
    kind: Literal["off_agenda", "overrun", "time_left", "item_closing"]
    text: str
    item: int | None = None
    tangent: int | None = None
    minutes: float | None = None

    def erased(self) -> Self:
        return self.model_copy(update={"text": "Shall we return to the agenda?", "turns": []})


class MoveTo(Control):
    """Open `item`, or with none start a break."""

    type: Literal["move"] = "move"
    item: int | None


class AddItem(Control):
    type: Literal["add_item"] = "add_item"
    title: Name
    minutes: float | None = Field(default=None, gt=0, le=1440)


class Extend(Control):
    type: Literal["extend"] = "extend"
    item: int
    minutes: float = Field(gt=0, le=1440)


class Dismiss(Control):
    """The nudge was wrong: that talk was on topic."""

    type: Literal["dismiss"] = "dismiss"
    nudge: int


class Park(Control):
    """Keep a tangent in the parking lot of the minutes, under the chair's own words if given, or drop it."""

    type: Literal["park"] = "park"
    tangent: int
    keep: bool = True
    text: Text | None = None
