"""Moderating a meeting that has an agenda: which item is open, and whether talk has left it."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

import numpy as np

from moderator.agenda import cues
from moderator.agenda.breaks import is_on_break, resumed_at
from moderator.agenda.ear import Ear
from moderator.agenda.events import AddItem, Dismiss, ItemOpened, MoveTo
from moderator.agenda.follower import Follower
from moderator.agenda.manner import Manner
from moderator.agenda.model import AgendaItem
from moderator.agenda.passages import Passage
from moderator.agenda.tangents import TangentWatch
from moderator.events import Closing, Event, Record, Turn
from moderator.meeting import Meeting

# How far belief in another item must lead before that item is opened.
LEAD = 0.35
CHAIR_HOLDS_SECONDS = 60.0
# "Any other business" said this soon after the opening is the agenda being read out.
READING_OUT_SECONDS = 120.0
OTHER_BUSINESS_SECONDS = 900.0


class Guide:
    def __init__(self, meeting: Meeting, ear: Ear, manner: Manner, hears_drift: bool) -> None:
        self._agenda = meeting.agenda
        self._follower = Follower(ear, self._items())
        self._tangents = TangentWatch(meeting, self._follower, manner)
        self._hears_drift = hears_drift
        self._other_business_until = 0.0

    def recall(self, passage: Passage) -> None:
        """Hear a passage, and decide nothing."""
        self._follower.read(passage)
        if (chair := self._agenda.chair_move) and chair.item is not None and self._chair_holds(passage):
            self._follower.tracker.insist(chair.item)
        opened = self._agenda.moves[0][0] if self._agenda.moves else passage.end
        if cues.OTHER_BUSINESS.search(passage.text) and passage.start > opened + READING_OUT_SECONDS:
            self._other_business_until = passage.end + OTHER_BUSINESS_SECONDS
            for number, item in enumerate(self._agenda.items):
                if cues.OTHER_BUSINESS.search(f"any {item.title}"):
                    self._follower.tracker.insist(number)

    def hear(self, passage: Passage) -> Iterator[Event]:
        self.recall(passage)
        if is_on_break(self._agenda):
            yield from self._resume()
        else:
            yield from self._move(LEAD)
        if (
            self._hears_drift
            and self._agenda.current is not None
            and passage.end > self._other_business_until
        ):
            yield from self._tangents.watch()
        else:
            yield from self._tangents.start_afresh(passage.end)

    def react(self, event: Event) -> Iterator[Event]:
        match event:
            case Turn():
                yield from self._tangents.nudge()
            case AddItem() | Dismiss():
                self._follower.describe(self._items())
            case MoveTo() | Record():
                self._follower.drift.forget()
                yield from self._tangents.start_afresh(event.at)
                if isinstance(event, MoveTo) and event.item is not None:
                    self._follower.tracker.insist(event.item)
            case Closing():
                if self._agenda.current is not None:
                    yield from self._move(0.0)
                yield from self._tangents.start_afresh(event.at)

    def levels(self, start: float, end: float) -> list[int]:
        tangents = takewhile(lambda each: each.end > start, reversed(self._agenda.tangents.values()))
        return self._follower.levels(start, end, [(each.start, each.end) for each in tangents])

    def _items(self) -> list[AgendaItem]:
        """A dismissed tangent becomes one of the points of the item that was open."""
        items = list(self._agenda.items)
        for tangent in self._agenda.accepted:
            if tangent.turns and (item := self._agenda.item_at(tangent.start)) is not None:
                items[item] = items[item].model_copy(update={"details": [tangent.text, *items[item].details]})
        return items

    def _chair_holds(self, passage: Passage) -> bool:
        chair = self._agenda.chair_move
        return chair is not None and chair.at < passage.end and passage.start < chair.at + CHAIR_HOLDS_SECONDS

    def _move(self, lead: float) -> Iterator[Event]:
        readings, belief, current = (
            self._follower.readings,
            self._follower.tracker.belief,
            self._agenda.current,
        )
        best, held = int(np.argmax(belief[1:])) + 1, 0 if current is None else current + 1
        opening = current is None and belief[0] < 0.2
        wandering = self._hears_drift and current is not None and readings and readings[-1].off > 0.5
        if not readings or best == held or wandering or not (opening or belief[best] > belief[held] + lead):
            return
        since = readings[-1].passage.start
        for reading, then in zip(
            reversed(readings), self._follower.tracker.hindsight(len(readings))[::-1], strict=True
        ):
            if then[best] < then[held] or (then.argmax() != best and not opening):
                break
            since = reading.passage.start
        yield ItemOpened(item=best - 1, since=max(since, self._settled_until()))

    def _settled_until(self) -> float:
        """Hindsight may not undo a break, or what the chair did."""
        breaks = (since for (_, before), (since, _) in pairwise(self._agenda.moves[-8:]) if before is None)
        return max([self._agenda.chair_move.at if self._agenda.chair_move else 0.0, *breaks])

    def _resume(self) -> Iterator[Event]:
        on_agenda = takewhile(lambda each: each.off < 0.5, reversed(self._follower.readings))
        talk = [each.heard for each in on_agenda][::-1] or [self._follower.readings[-1].heard]
        if (since := resumed_at(self._agenda, talk)) is not None:
            yield ItemOpened(item=int(np.argmax(self._follower.tracker.belief[1:])), since=since)
