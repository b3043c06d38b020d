"""Nudges about time. The clock runs only while an item is open."""

from collections import defaultdict
from itertools import pairwise

from moderator.agenda import wording
from moderator.agenda.events import Nudge
from moderator.agenda.manner import Manner
from moderator.agenda.state import AgendaState

# The tracker needs about this long to hear that talk has moved on.
LEAST_GRACE = 30.0
SECONDS_BETWEEN_NUDGES = 30.0
# With fewer of the items timed, their sum says little about the meeting's length.
SHARE_TIMED = 0.75


class Timers:
    def __init__(self, agenda: AgendaState, manner: Manner) -> None:
        self._agenda = agenda
        self._manner = manner
        self._given = {_subject(nudge) for nudge in agenda.nudges.values()}
        self._counted_up_to: tuple[float, int | None] | None = None
        self._used: dict[int, float] = {}

    def due(self, now: float, doubts_item: bool) -> Nudge | None:
        """The caller must publish the nudge: it is not offered twice."""
        current = self._agenda.current
        last = next(reversed(self._agenda.nudges.values()), None)
        if current is None or not self._agenda.on_topic or (last and now - last.at < SECONDS_BETWEEN_NUDGES):
            return None
        used = self._seconds_used(current, now)
        for nudge in (None if doubts_item else self._about_item(current, used), self._about_meeting(used)):
            if nudge and _subject(nudge) not in self._given:
                self._given.add(_subject(nudge))
                return nudge
        return None

    def _seconds_used(self, current: int, now: float) -> dict[int, float]:
        moves = self._agenda.moves
        if moves[-1] is not self._counted_up_to:
            self._counted_up_to, self._used = moves[-1], defaultdict(float)
            for (since, item), (until, _) in pairwise(moves):
                if item is not None:
                    self._used[item] += until - since
        return self._used | {current: self._used.get(current, 0.0) + now - moves[-1][0]}

    def _about_item(self, current: int, used: dict[int, float]) -> Nudge | None:
        items, number = self._agenda.items, self._agenda.next_nudge_id
        item = items[current]
        if not item.minutes:
            return None
        planned = item.minutes * 60
        left = planned - used[current]
        if -left >= max(LEAST_GRACE, planned * self._manner.grace):
            order = [*range(current + 1, len(items)), *range(current)]
            following = next((items[other] for other in order if other not in used), None)
            text = wording.overrun(item, planned, following)
            return Nudge(id=number, kind="overrun", text=text, item=current, minutes=item.minutes)
        if item.minutes >= self._manner.shortest_warned and 30 < left <= min(max(60, planned / 10), 300):
            text = wording.item_closing(item, left)
            return Nudge(id=number, kind="item_closing", text=text, item=current, minutes=item.minutes)
        return None

    def _about_meeting(self, used: dict[int, float]) -> Nudge | None:
        items = self._agenda.items
        timed = [item.minutes for item in items if item.minutes]
        waiting = [item for number, item in enumerate(items) if number not in used]
        if not waiting or len(timed) < SHARE_TIMED * len(items):
            return None
        minutes = sum(timed)
        left = minutes * 60 - sum(used.values())
        needed = sum(item.minutes or 0 for item in waiting) * 60
        # A meeting that is running to plan needs no warning.
        if left > min(minutes * 60 * 0.15, 600) or left > needed - LEAST_GRACE:
            return None
        text = wording.time_left(left, waiting)
        return Nudge(id=self._agenda.next_nudge_id, kind="time_left", text=text, minutes=minutes)


def _subject(nudge: Nudge) -> tuple[str, int | None, float | None]:
    return nudge.kind, nudge.item, nudge.minutes
