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
from moderator.agenda.matching import is_open_ended
from moderator.agenda.model import AgendaItem
from moderator.agenda.passages import Passage
from moderator.agenda.steering import Steering
from moderator.agenda.tangents import TangentWatch
from moderator.events import Closing, Event, Record, Turn
from moderator.meeting import Meeting

# How far belief in another item must lead before that item is opened.
LEAD = 0.35
SURE = 0.6
SLIP_SECONDS = 40.0
# How far out the ends of a tangent may be.
BLUR_SECONDS = 20.0
CHAIR_HOLDS_SECONDS = 60.0
# After this long, talk about procedure is no sign that the meeting is being opened again.
OPENING_SECONDS = 1200.0
# "Any other business" said this soon after the opening is the agenda being read out.
READING_OUT_SECONDS = 120.0
OTHER_BUSINESS_SECONDS = 900.0


class Guide:
    def __init__(self, meeting: Meeting, ear: Ear, manner: Manner, hears_drift: bool) -> None:
        self._meeting, self._agenda = meeting, meeting.agenda
        self._follower = Follower(ear, self._items())
        self._steering = Steering(self._follower)
        self._tangents = TangentWatch(meeting, self._follower, manner)
        self._hears_drift = hears_drift
        self._other_business_until = 0.0
        self._obeyed: MoveTo | None = None

    @property
    def doubts_item(self) -> bool:
        """Whether talk may have left the open item, in which case its clock is not worth a nudge."""
        current, chair = self._agenda.current, self._agenda.chair_move
        if current is None or (chair and chair.item == current and chair.at >= self._agenda.moves[-1][0]):
            return False
        return bool(self._follower.tracker.belief[current + 1] < SURE)

    def recall(self, passage: Passage) -> None:
        """Hear a passage, and decide nothing."""
        self._follower.read(passage)
        self._steering.hear(passage)
        chair = self._agenda.chair_move
        if chair and chair.item is not None and chair.at < passage.end:
            if chair is not self._obeyed or passage.start < chair.at + CHAIR_HOLDS_SECONDS:
                self._steering.overrule(chair.item)
            self._obeyed = chair
        opened = self._agenda.moves[0][0] if self._agenda.moves else passage.end
        if cues.OTHER_BUSINESS.search(passage.text) and passage.start > opened + READING_OUT_SECONDS:
            self._other_business_until = passage.end + OTHER_BUSINESS_SECONDS
            for number, item in enumerate(self._agenda.items):
                if cues.OTHER_BUSINESS.search(f"any {item.title}"):
                    self._steering.overrule(number)

    def pick_up(self) -> Iterator[Event]:
        return self._tangents.pick_up()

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
            yield from self._undo_slip()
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
            case Closing():
                if self.doubts_item:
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

    def _move(self, lead: float) -> Iterator[Event]:
        readings, current = self._follower.readings, self._agenda.current
        belief = self._follower.tracker.belief
        best, held = self._likeliest() + 1, 0 if current is None else current + 1
        opening = current is None and belief[0] < 0.2
        wandering = self._hears_drift and current is not None and readings and readings[-1].off > 0.5
        leads = not wandering and (opening or belief[best] > belief[held] + lead)
        if not readings or best == held:
            return
        if self._steering.announcement and best - 1 == self._steering.announced:
            since = self._steering.announcement.start
        elif leads and not self._is_guesswork(best - 1):
            since = self._since(best, held)
        else:
            return
        tangent = self._agenda.last_tangent
        if tangent and since > tangent.start - BLUR_SECONDS:
            since = max(since, tangent.end - BLUR_SECONDS)
        yield ItemOpened(item=best - 1, since=max(since, self._settled_until()))

    def _is_guesswork(self, item: int) -> bool:
        """The subject cannot tell "Updates" from "AOB", so somebody has to say that the meeting moves on."""
        items, current = self._agenda.items, self._agenda.current
        if current is None or not (is_open_ended(items[current]) and is_open_ended(items[item])):
            return False
        said = " ".join(each.passage.text for each in list(self._follower.readings)[-3:])
        return not (cues.MOVING_ON.search(said) or cues.OTHER_BUSINESS.search(said))

    def _likeliest(self) -> int:
        agenda, belief = self._agenda, self._follower.tracker.belief[1:]
        if agenda.moves and self._meeting.now > agenda.moves[0][0] + OPENING_SECONDS:
            kept = (agenda.current, self._steering.announced)
            belief *= [
                n in kept or not cues.OPENING.search(item.title) for n, item in enumerate(agenda.items)
            ]
        return int(np.argmax(belief))

    def _undo_slip(self) -> Iterator[Event]:
        """The start of a tangent sounds much like the start of the next item."""
        agenda = self._agenda
        if not agenda.on_topic and agenda.last_tangent and len(agenda.moves) > 1:
            (_, before), (since, _) = agenda.moves[-2:]
            if since > max(agenda.last_tangent.start - BLUR_SECONDS, self._settled_until()):
                yield ItemOpened(item=before, since=since)

    def _since(self, best: int, held: int) -> float:
        """When, with hindsight, the tracker's state `best` took over from `held`."""
        readings = self._follower.readings
        beliefs = self._follower.tracker.hindsight(len(readings))
        starts = np.array([reading.passage.start for reading in readings])
        others = beliefs.argmax(axis=1) != best if held else beliefs[:, 0] > 0.5
        since = float(starts[min(int(np.flatnonzero(others).max(initial=-1)) + 1, len(starts) - 1)])
        # A short visit that now looks doubtful was a slip on the way, and must not count as reaching an item.
        if held and since - (opened := self._agenda.moves[-1][0]) < SLIP_SECONDS:
            return opened if beliefs[starts >= opened, held].max(initial=0) < 0.8 else since
        return since

    def _settled_until(self) -> float:
        """Hindsight may not undo a break, or what the chair did."""
        breaks = (since for (_, before), (since, _) in pairwise(self._agenda.moves[-8:]) if before is None)
        return max([self._agenda.chair_move.at if self._agenda.chair_move else 0.0, *breaks])

    def _resume(self) -> Iterator[Event]:
        on_agenda = takewhile(lambda each: each.off < 0.5, reversed(self._follower.readings))
        talk = [each.heard for each in on_agenda][::-1] or [self._follower.readings[-1].heard]
        if (since := resumed_at(self._agenda, talk)) is not None:
            yield ItemOpened(item=self._likeliest(), since=since)
