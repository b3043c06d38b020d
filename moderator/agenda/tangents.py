"""Deciding when talk off the agenda is a tangent, and when to say so.

What has been decided is read back from the meeting, so a rebuilt stage carries on where it was.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

import numpy as np

from moderator.agenda import cues, wording
from moderator.agenda.events import Focus, Nudge, Tangent
from moderator.agenda.follower import Follower, Reading
from moderator.agenda.manner import Manner
from moderator.agenda.naming import key_phrases
from moderator.agenda.passages import passages_of
from moderator.agenda.space import PROCEDURE, SMALL_TALK, Floats, Heard, unit
from moderator.events import Event
from moderator.meeting import Meeting

# Anything shorter is an aside.
SHORTEST_SECONDS = 25.0
# Long meetings go into detail that no agenda names, so talk about work must last this share of the meeting
# so far, or this long, before it is a tangent.
WORK_SHARE, WORK_SECONDS = 0.05, 55.0
# Talk about work that uses this many of the meeting's own terms is a detail of its business.
TERMS_OF_DETAIL = 3
# Talk that leaves the agenda again this soon is still the same tangent.
RELAPSE_SECONDS = 45.0
# How like a dismissed tangent talk must be to count as more of it.
ACCEPTED_LIKENESS = 0.3


class TangentWatch:
    def __init__(self, meeting: Meeting, follower: Follower, manner: Manner) -> None:
        self._meeting, self._agenda = meeting, meeting.agenda
        self._follower, self._manner = follower, manner
        self._accepted: dict[int, Floats] = {}
        self._from = 0.0
        nudges = [nudge for nudge in self._agenda.nudges.values() if nudge.kind == "off_agenda"]
        self._last_nudge = nudges[-1] if nudges else None

    def start_afresh(self, time: float) -> Iterator[Event]:
        """Nothing said before `time` counts towards a tangent."""
        self._from = time
        if not self._agenda.on_topic:
            yield Focus(on_topic=True)

    def pick_up(self) -> Iterator[Event]:
        """Focus is not stored, so a rebuilt stage works out whether the last tangent is still going on."""
        last, readings = self._agenda.last_tangent, self._follower.readings
        if last and readings and last.end >= readings[-1].passage.end and self._agenda.on_topic:
            yield Focus(on_topic=False)

    def watch(self) -> Iterator[Event]:
        """Call it after each passage."""
        run, last = self._run(), self._agenda.last_tangent
        tangent = self._tangent_of(run, last) if run and not self._is_allowed(run) else None
        if tangent:
            yield tangent
        elif last and not self._agenda.on_topic and (end := self._true_end(last)) < last.end:
            yield last.model_copy(update={"end": end})
        if self._agenda.on_topic != (tangent is None):
            yield Focus(on_topic=tangent is None)

    def nudge(self) -> Iterator[Event]:
        """Call it after each turn: a tangent that began and ended inside one long cue needs no nudge."""
        agenda, tangent, before = self._agenda, self._agenda.last_tangent, self._last_nudge
        if agenda.on_topic or not tangent or not tangent.turns or agenda.current is None:
            return
        if before and (
            before.tangent == tangent.id or self._meeting.now - before.at < self._manner.cool_down
        ):
            return
        if tangent.end - tangent.start >= self._manner.patience and self._is_sure():
            self._last_nudge = Nudge(
                at=self._meeting.now,
                id=agenda.next_nudge_id,
                kind="off_agenda",
                text=wording.off_agenda(tangent.text, agenda.items[agenda.current]),
                item=agenda.current,
                tangent=tangent.id,
                turns=tangent.turns,
            )
            yield self._last_nudge

    def _run(self) -> list[Reading]:
        """The latest passages that are off the agenda, oldest first."""
        run = takewhile(
            lambda each: each.off > 0.5 and each.passage.start >= self._from,
            reversed(self._follower.readings),
        )
        return list(run)[::-1]

    def _is_sure(self) -> bool:
        """Each dismissal makes the moderator slower to speak."""
        doubt = (1 - self._manner.certainty) / (1 + len(self._agenda.accepted) / 2)
        return sum(each.off for each in islice(reversed(self._follower.readings), 3)) / 3 >= 1 - doubt

    def _tangent_of(self, run: list[Reading], last: Tangent | None) -> Tangent | None:
        start, end = run[0].passage.start, run[-1].passage.end
        going_on = last and not self._agenda.on_topic
        if last and (going_on or (self._from <= last.end >= start - RELAPSE_SECONDS and self._is_sure())):
            return last.model_copy(update={"end": end})
        talk = [each.heard for each in run]
        work = _share(talk, SMALL_TALK) < 0.5
        shortest = max(SHORTEST_SECONDS, min(end * WORK_SHARE, WORK_SECONDS) if work else 0)
        if not self._is_sure() or sum(each.passage.end - each.passage.start for each in run) < shortest:
            return None
        speakers = {speaker for each in self._follower.readings for speaker in each.passage.speakers}
        return Tangent(
            id=max([last.id if last else 0, *(each.id for each in self._agenda.accepted)]) + 1,
            start=start,
            end=end,
            text=wording.listed(key_phrases(self._follower.ear, talk, speakers)) or "something else",
            turns=sorted({turn for heard in talk for turn in heard.passage.turns}),
        )

    def _true_end(self, tangent: Tangent) -> float:
        """With hindsight, its last passages may have been the way back."""
        ends = (each.passage.end for each in self._follower.readings if each.off > 0.5)
        return max((end for end in ends if tangent.start < end <= tangent.end), default=tangent.end)

    def _is_allowed(self, run: Sequence[Reading]) -> bool:
        if self._agenda.current is None:
            return True
        title, talk = self._agenda.items[self._agenda.current].title, [each.heard for each in run]
        jargon = self._follower.jargon.used_in(talk, self._agenda.tangents.values())
        return bool(
            cues.ANYTHING_GOES.search(title)
            or (cues.ANY_WORK.fullmatch(title) and _share(talk, SMALL_TALK) < 0.6)
            or _share(talk, PROCEDURE) > 0.5
            or (_share(talk, SMALL_TALK) < 0.5 and len(jargon) >= TERMS_OF_DETAIL)
            or any(self._is_more_of(tangent, talk) for tangent in self._agenda.accepted)
        )

    def _is_more_of(self, accepted: Tangent, talk: Sequence[Heard]) -> bool:
        if talk[0].passage.start <= accepted.end + RELAPSE_SECONDS:
            return True
        if accepted.id not in self._accepted:
            turns = [
                turn for turn in self._meeting.turns.values() if accepted.start < turn.end <= accepted.end
            ]
            subjects = [self._follower.ear.hear(passage).subject for passage in passages_of(turns)]
            self._accepted[accepted.id] = unit(sum(subjects, np.zeros_like(talk[0].subject)))
        centre = unit(np.sum([heard.subject for heard in talk], axis=0))
        return float(self._accepted[accepted.id] @ centre) > ACCEPTED_LIKENESS


def _share(talk: Sequence[Heard], kind: int) -> float:
    return float(np.mean([heard.kinds[kind] for heard in talk]))
