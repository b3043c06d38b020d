"""The agenda's part of the fold over a meeting's log."""

from dataclasses import dataclass, field

from moderator.agenda.events import (
    AddItem,
    AgendaSet,
    Dismiss,
    Extend,
    Focus,
    ItemOpened,
    MoveTo,
    Nudge,
    Park,
    Relevance,
    Tangent,
    TopicFound,
)
from moderator.agenda.model import AgendaItem
from moderator.errors import UserError
from moderator.events import Control, Event


@dataclass
class AgendaState:
    items: list[AgendaItem] = field(default_factory=list)
    has_agenda: bool = False
    moves: list[tuple[float, int | None]] = field(default_factory=list)
    on_topic: bool = True
    relevance: list[Relevance] = field(default_factory=list)
    tangents: dict[int, Tangent] = field(default_factory=dict)
    nudges: dict[int, Nudge] = field(default_factory=dict)
    dismissed: set[int] = field(default_factory=set)
    parked: dict[int, str | None] = field(default_factory=dict)
    # Tangents that the chair said were on topic.
    accepted: list[Tangent] = field(default_factory=list)
    found: set[int] = field(default_factory=set)
    chair_move: MoveTo | None = None

    def apply(self, event: Event) -> None:
        match event:
            case AgendaSet():
                self.items = [item.model_copy() for item in event.items]
                self.has_agenda = bool(event.items)
            case TopicFound() if event.item < len(self.items):
                self.items[event.item].title = event.title
            case TopicFound():
                self.found.add(len(self.items))
                self.items.append(AgendaItem(title=event.title))
            case AddItem():
                self.items.append(AgendaItem(title=event.title, minutes=event.minutes))
            case Extend():
                self.items[event.item].minutes = (self.items[event.item].minutes or 0) + event.minutes
            case ItemOpened():
                self._move(event.since, event.item)
            case MoveTo():
                self._move(event.at, event.item)
                self.chair_move = event
            case Focus():
                self.on_topic = event.on_topic
            case Relevance():
                # The short window that closed a meeting is completed if the meeting resumes.
                if self.relevance and self.relevance[-1].start == event.start:
                    self.relevance.pop()
                self.relevance.append(event)
            case Tangent() if not any(self.nudges[n].tangent == event.id for n in self.dismissed):
                self.tangents[event.id] = event
            case Nudge():
                self.nudges[event.id] = event
            case Dismiss():
                self.dismissed.add(event.nudge)
                if (tangent := self.nudges[event.nudge].tangent) is not None:
                    if tangent in self.tangents:
                        self.accepted.append(self.tangents.pop(tangent))
                    self.parked.pop(tangent, None)
                    self.on_topic = True
            case Park() if event.keep:
                self.parked[event.tangent] = event.text
            case Park():
                self.parked.pop(event.tangent, None)

    def check(self, control: Control) -> None:
        match control:
            case MoveTo(item=int(item)) | Extend(item=item) if not 0 <= item < len(self.items):
                raise UserError("There is no such agenda item.")
            case Dismiss() if control.nudge not in self.nudges:
                raise UserError("There is no such nudge.")
            case Park() if control.tangent not in self.tangents:
                raise UserError("There is no such tangent.")

    def _move(self, since: float, item: int | None) -> None:
        while self.moves and self.moves[-1][0] >= since:
            self.moves.pop()
        if item != self.current:
            self.moves.append((since, item))

    @property
    def current(self) -> int | None:
        return self.moves[-1][1] if self.moves else None

    @property
    def parking_lot(self) -> list[str]:
        return [text or self.tangents[tangent].text for tangent, text in self.parked.items()]

    @property
    def next_nudge_id(self) -> int:
        return next(reversed(self.nudges), 0) + 1

    @property
    def last_tangent(self) -> Tangent | None:
        return next(reversed(self.tangents.values()), None)

    @property
    def never_reached(self) -> list[int]:
        reached = {item for _, item in self.moves}
        return [item for item in range(len(self.items)) if item not in reached]

    def levels(self, window: Relevance) -> list[int]:
        """One for every item, including those added or found after the window."""
        return window.levels + [0] * (len(self.items) - len(window.levels))

    def item_at(self, time: float) -> int | None:
        return next((item for since, item in reversed(self.moves) if since <= time), None)

    def spans(self, item: int, now: float) -> list[tuple[float, float]]:
        """When `item` was the open item, tangents included."""
        ends = [since for since, _ in self.moves[1:]] + [now]
        return [
            (since, end) for (since, opened), end in zip(self.moves, ends, strict=False) if opened == item
        ]

    def seconds_used(self, item: int, now: float) -> float:
        return sum(end - start for start, end in self.spans(item, now))

    def seconds_off_agenda(self, item: int, now: float) -> float:
        return sum(
            max(0.0, min(end, tangent.end) - max(start, tangent.start))
            for start, end in self.spans(item, now)
            for tangent in self.tangents.values()
        )
