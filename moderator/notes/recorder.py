"""Keeping the record of what was decided, promised and left open, as later talk bears on it."""

from collections.abc import Iterator, Sequence

from moderator.events import Event
from moderator.notes.buffer import is_english
from moderator.notes.desk import Desk
from moderator.notes.events import Line, LineWithdrawn
from moderator.notes.evidence import Evidence
from moderator.notes.excerpts import excerpt
from moderator.notes.handouts import WINDING_UP, handed_out
from moderator.notes.outcomes import find_outcomes
from moderator.notes.revisions import amendment, is_recorded, reconciled, reversed_decision, takes_back
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.subjects import is_bare
from moderator.notes.tangents import strays

# How many sentences a reversal may take to say what holds instead.
REVERSAL_REACH = 3


class Recorder:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._meeting = desk, desk.meeting
        self.speakers = set(desk.meeting.talk_time())

    def judge(self, turns: Sequence[int], again: str | None = None) -> Iterator[Event]:
        """Record the outcomes of `turns`. The line whose id is `again` is rewritten."""
        meeting, talk = self._meeting, excerpt(self._meeting, turns)
        if not talk.inside or not is_english(meeting):
            return
        ahead = range(talk.inside.start, min(len(talk.sentences), talk.inside.stop + REVERSAL_REACH))
        found = dict(find_outcomes(talk.sentences, ahead, self.speakers))
        decided = {index for index, evidence in found.items() if evidence.section == "decision"}
        reversal_ends = -1
        for index in talk.inside:
            sentence, evidence = talk.sentences[index], found.get(index)
            done = self._desk.has_line(sentence, "decision", "action")
            change = amendment(meeting, sentence) if again or not done else None
            reverses = index > reversal_ends and not done and takes_back(sentence, index in decided)
            if not (evidence or change or reverses) or self._strays(sentence):
                continue
            if change:
                old, evidence = change
                if old.id != evidence.id:
                    yield LineWithdrawn(id=old.id)
            elif reverses:
                replaced = not decided.isdisjoint(range(index, index + 1 + REVERSAL_REACH))
                if undone := reversed_decision(meeting, talk.sentences, index, replaced):
                    reversal_ends = index + REVERSAL_REACH
                    yield LineWithdrawn(id=undone.id)
            if evidence and evidence.id == again:
                yield self._desk.written(evidence)
            elif evidence and not is_recorded(evidence, meeting):
                recent = talk.sentences[max(0, index - REVERSAL_REACH) : index + 1]
                overrules = any(takes_back(said, decides=said == sentence) for said in recent)
                yield from self._record(evidence, overrules)

    def wind_up(self) -> Iterator[Event]:
        """Record the tasks that can be told only once the meeting is over."""
        for evidence in self._handed_out():
            if not self._desk.has_line(evidence.focus, "decision") and not self._strays(evidence.focus):
                yield from self._record(evidence)

    def rewritten(self, line: Line, turn: int, closed: bool) -> Line | None:
        """`line`, which is about a sentence of `turn`, from the talk as it now stands."""
        judged = [each for each in self.judge([turn], line.id) if isinstance(each, Line)]
        handed = (self._desk.written(each) for each in self._handed_out() if each.id == line.id)
        return next((each for each in judged if each.id == line.id), None) or (
            next(handed, None) if closed else None
        )

    def _record(self, evidence: Evidence, overrules: bool = False) -> Iterator[Event]:
        if self._desk.is_new(evidence.id):
            line = self._desk.written(evidence)
            if (
                not is_bare(line, evidence)
                and (ended := reconciled(self._meeting, line, overrules)) is not None
            ):
                yield from (LineWithdrawn(id=old.id) for old in ended)
                yield line
                # What was said may have been taken for a note before it was known what came of it.
                notes = [Evidence("note", said).id for said in (evidence.focus, *evidence.support)]
                yield from (LineWithdrawn(id=note) for note in notes if note in self._meeting.notes.lines)

    def _handed_out(self) -> Iterator[Evidence]:
        meeting = self._meeting
        if is_english(meeting):
            last = (turn for turn in meeting.turns.values() if turn.end > meeting.now - WINDING_UP)
            yield from handed_out(sentences_of(last), self.speakers)

    def _strays(self, sentence: Sentence) -> bool:
        return strays(self._meeting, sentence.gist, sentence.start)
