"""The stage that writes the minutes as the meeting goes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from moderator.agenda.events import Dismiss, ItemOpened, MoveTo, Tangent
from moderator.events import Closing, Correct, Event, Notice, Rename, Tick, Turn
from moderator.inference.models import Model
from moderator.inference.sentences import ENGLISH, sentence_encoder
from moderator.inference.seq2seq import seq2seq
from moderator.inference.text_encoders import ENTAILMENT, RERANKER, adapted_encoder, text_encoder
from moderator.inference.writers import line_writer, summariser_models
from moderator.meeting import Meeting
from moderator.notes.buffer import RollingContext, is_english
from moderator.notes.events import Line, LineWithdrawn
from moderator.notes.evidence import Evidence, gather, key_of
from moderator.notes.excerpts import excerpt, in_tangent
from moderator.notes.handouts import WINDING_UP, handed_out
from moderator.notes.likeness import likeness
from moderator.notes.outcomes import find_outcomes
from moderator.notes.overview import overview, superfluous
from moderator.notes.prompt import claim_of
from moderator.notes.revisions import (
    amendment,
    is_recorded,
    reconciled,
    reversed_decision,
    takes_back,
    time_of,
)
from moderator.notes.scribe import Scribe, quoted
from moderator.notes.selection import noteworthy, portions
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.notes.subjects import is_bare, with_subject
from moderator.notes.summariser import summariser_for
from moderator.notes.tagger import WEIGHTS, tagger

NOTES_EVERY = 100.0
# What came of a sentence is known only once people have answered it.
WAIT_FOR_REPLIES = 15.0
WAIT_IN_SILENCE = 45.0
REPLIES = 4
# A tangent's edges are uncertain. A decision often comes just before one, and a note there is seldom missed.
TANGENT_MARGIN = 15.0
NOTE_MARGIN = -7.0
RELATED = 0.35
# Loading the writer costs more than hearing a clip this short, so its notes do without.
SHORT_CLIP = 100.0
# A meeting this long will want every model, and then its memory is settled and its end waits for no load.
LONG_MEETING = 900.0

NOT_ENGLISH = Notice(
    subject="notes",
    text="The writer knows only English. Talk in other languages is minuted in quotes, and its decisions,"
    " actions and open questions were not looked for.",
)


def models_needed(settings: WriterSettings = DEFAULT_SETTINGS) -> list[Model]:
    """Raises UserError for settings that no stage could be built with."""
    Scribe(settings)
    writers = [line_writer(settings.writer), *summariser_models(settings.writer)]
    return [ENGLISH, adapted_encoder(WEIGHTS), *writers, ENTAILMENT, RERANKER]


def load_models(settings: WriterSettings = DEFAULT_SETTINGS) -> None:
    """Otherwise each is loaded on first use, which holds up whatever needs it."""
    sentence_encoder()
    tagger()
    seq2seq(line_writer(settings.writer))
    for model in (ENTAILMENT, RERANKER):
        text_encoder(model)


class NotesStage:
    """A line's id names the sentence it is about, so work that is done twice makes no second line."""

    def __init__(self, meeting: Meeting, settings: WriterSettings = DEFAULT_SETTINGS) -> None:
        self._meeting = meeting
        self._settings = settings
        self._loaded = False
        self._scribe = Scribe(settings)
        self._summariser = summariser_for(settings, self._scribe)
        self._context = RollingContext(meeting, meeting.notes.section("note"))
        self._speakers = set(meeting.talk_time())
        self._tangents = dict(meeting.agenda.tangents)
        keys = {line: key for line in (*meeting.notes.lines, *meeting.notes.edited) if (key := key_of(line))}
        noted = max((turn for line, (turn, _) in keys.items() if line.startswith("note")), default=-1)
        # An overview shows that the minutes were finished up to the time it was written.
        finished = min((line.at for line in self._own_lines() if line.section == "summary"), default=-1.0)
        self._closed = finished >= 0 and all(turn.end <= finished for turn in meeting.turns.values())
        noted = max([noted, *(turn.id for turn in meeting.turns.values() if turn.end <= finished)])
        judged = max((turn for turn, _ in keys.values()), default=-1)
        self._context.verbatim = [turn for turn in meeting.turns if turn > noted]
        self._unjudged = [turn for turn in meeting.turns if turn > max(noted, judged - 1)]
        self._notes_due = meeting.now + NOTES_EVERY

    def handle(self, event: Event) -> Iterator[Event]:
        match event:
            case Turn():
                if turn := self._meeting.turns.get(event.id):
                    self._closed = False
                    self._speakers.add(turn.speaker)
                    self._unjudged.append(turn.id)
                    self._context.verbatim.append(turn.id)
                yield from self._keep_up()
            case Tick():
                yield from self._keep_up()
            case ItemOpened() | MoveTo():
                yield from self._refile()
                yield from self._finish_until(event.since if isinstance(event, ItemOpened) else event.at)
            case Tangent():
                yield from self._leave_out(event)
            case Dismiss():
                yield from self._restore(self._meeting.agenda.nudges[event.nudge].tangent)
            case Rename():
                self._speakers = set(self._meeting.talk_time())
            case Correct():
                self._speakers = set(self._meeting.talk_time())
                yield from self._correct(event.turn)
            case Closing():
                yield from self._finish_until(float("inf"))
                yield from self._wind_up()
                yield from self._sum_up()
        while self._scribe.notices:
            yield self._scribe.notices.pop(0)

    def _keep_up(self) -> Iterator[Event]:
        now, turns = self._meeting.now, self._meeting.turns
        if now >= LONG_MEETING and not self._loaded and is_english(self._meeting):
            self._loaded = True
            load_models(self._settings)
        ripe = [
            turn
            for place, turn in enumerate(reversed(self._unjudged))
            if turn not in turns
            or now - turns[turn].end >= (WAIT_FOR_REPLIES if place >= REPLIES else WAIT_IN_SILENCE)
        ]
        yield from self._judge_until(max(ripe, default=-1))
        if now >= self._notes_due:
            waiting = self._unjudged[0] if self._unjudged else self._meeting.next_turn_id
            # With nothing ready the notes stay due, so that a long cue is noted as soon as it can be.
            if ready := [turn for turn in self._context.verbatim if turn < waiting]:
                yield from self._compress(ready)

    def _finish_until(self, time: float) -> Iterator[Event]:
        turns = self._meeting.turns
        if done := [turn for turn in self._context.verbatim if turn in turns and turns[turn].start < time]:
            yield from self._judge_until(max(done))
            yield from self._compress(done)

    def _judge_until(self, last: int) -> Iterator[Event]:
        if turns := [turn for turn in self._unjudged if turn <= last]:
            self._unjudged = self._unjudged[len(turns) :]
            yield from self._judge(turns)

    def _compress(self, turns: Sequence[int]) -> Iterator[Event]:
        self._context.verbatim = [turn for turn in self._context.verbatim if turn > turns[-1]]
        for event in self._note(turns):
            yield event
            self._notes_due = self._meeting.now + NOTES_EVERY
        self._notes_due = max(self._notes_due, self._meeting.now + NOTES_EVERY / 5)

    def _judge(self, turns: Sequence[int], again: Sequence[str] = ()) -> Iterator[Event]:
        """Record what was decided, promised and left open in `turns`. The lines in `again` are rewritten."""
        meeting, talk = self._meeting, excerpt(self._meeting, turns)
        if not talk.inside or not is_english(meeting):
            return
        ahead = range(talk.inside.start, min(len(talk.sentences), talk.inside.stop + 3))
        found = dict(find_outcomes(talk.sentences, ahead, self._speakers))
        decided = {index for index, evidence in found.items() if evidence.section == "decision"}
        reversal_ends = -1
        for index in talk.inside:
            sentence, evidence = talk.sentences[index], found.get(index)
            if self._strays(sentence.gist, sentence.start):
                continue
            done = any(not self._is_new(Evidence(kind, sentence).id) for kind in ("decision", "action"))
            if (again or not done) and (change := amendment(meeting, sentence)):
                old, evidence = change
                if old.id != evidence.id:
                    yield LineWithdrawn(id=old.id)
            elif index > reversal_ends and not done and takes_back(sentence, index in decided):
                replaced = not decided.isdisjoint(range(index, index + 4))
                if undone := reversed_decision(meeting, talk.sentences, index, replaced):
                    reversal_ends = index + 3
                    yield LineWithdrawn(id=undone.id)
            if evidence and evidence.id in again:
                yield self._written(evidence)
            elif evidence and not is_recorded(evidence, meeting):
                yield from self._record(evidence)

    def _record(self, evidence: Evidence) -> Iterator[Event]:
        if self._is_new(evidence.id):
            line = self._written(evidence)
            if not is_bare(line, evidence) and (ended := reconciled(self._meeting, line)) is not None:
                yield from (LineWithdrawn(id=old.id) for old in ended)
                yield line
                # A task that is found only at the close may have been taken for a note.
                if (note := Evidence("note", evidence.focus).id) in self._meeting.notes.lines:
                    yield LineWithdrawn(id=note)

    def _handed_out(self) -> Iterator[Evidence]:
        meeting = self._meeting
        if self._closed and is_english(meeting):
            last = (turn for turn in meeting.turns.values() if turn.end > meeting.now - WINDING_UP)
            yield from handed_out(sentences_of(last), self._speakers)

    def _wind_up(self) -> Iterator[Event]:
        closed_before, self._closed = self._closed, True
        for evidence in self._handed_out():
            focus = evidence.focus
            if self._is_new(Evidence("decision", focus).id) and not self._strays(focus.gist, focus.start):
                yield from self._record(evidence)
        if not closed_before:
            yield from [LineWithdrawn(id=note.id) for note in superfluous(self._meeting)]

    def _note(self, turns: Sequence[int]) -> Iterator[Event]:
        meeting, talk = self._meeting, excerpt(self._meeting, turns)
        if not is_english(meeting) and NOT_ENGLISH.subject not in meeting.notices:
            yield NOT_ENGLISH
        free = [
            sentence
            for sentence in talk.sentences[talk.inside.start : talk.inside.stop]
            if not in_tangent(meeting, sentence.start, NOTE_MARGIN)
            and all(
                self._is_new(Evidence(kind, sentence).id)
                for kind in ("note", "decision", "action", "question")
            )
        ]
        for item, sentences in groupby(free, key=lambda sentence: meeting.agenda.item_at(sentence.start)):
            for portion, count in portions(list(sentences)):
                for note in self._notes_on(portion, count, item, talk.sentences):
                    # A quote brings the sentence before it, which may be a note already.
                    if not any(claim_of(old) in note.text for old in self._context.summary()):
                        yield note
                        self._context.add(note)

    def _notes_on(
        self, portion: Sequence[Sentence], count: int, item: int | None, talk: Sequence[Sentence]
    ) -> Iterator[Line]:
        meeting, summary = self._meeting, self._context.summary()
        english = is_english(meeting)
        if self._summariser and english and meeting.now >= SHORT_CLIP:
            notes = self._summariser.notes(portion, count, [line.text for line in summary])
            yield from (note.model_copy(update={"item": item}) for note in notes)
            if notes:
                return
        topic = meeting.agenda.items[item].title if item is not None and meeting.agenda.has_agenda else ""
        known = [claim_of(line) for line in summary]
        for sentence, worth in noteworthy(portion, count, english, topic, known).items():
            note = self._written(gather("note", talk, talk.index(sentence)))
            yield note.model_copy(update={"worth": worth})

    def _written(self, evidence: Evidence) -> Line:
        meeting, is_note = self._meeting, evidence.section == "note"
        if not is_english(meeting):
            line = quoted(evidence)
        elif is_note and meeting.now < SHORT_CLIP:
            line = Scribe.copied(evidence) or quoted(evidence)
        else:
            line = self._scribe.write(evidence, [line.text for line in self._context.summary()])
        line = line if is_note else with_subject(line, evidence, meeting)
        return line.model_copy(update={"item": meeting.agenda.item_at(evidence.focus.start)})

    def _strays(self, outcome: str, time: float) -> bool:
        """A tangent can be a false alarm, so a task or decision that bears on the meeting's work is kept."""
        return in_tangent(self._meeting, time, TANGENT_MARGIN) and all(
            likeness(outcome, claim_of(note)) < RELATED
            for note in self._context.summary()
            if not in_tangent(self._meeting, time_of(note, self._meeting), NOTE_MARGIN)
        )

    def _is_new(self, line: str) -> bool:
        return line not in self._meeting.notes.lines and line not in self._meeting.notes.edited

    def _own_lines(self) -> list[Line]:
        notes = self._meeting.notes
        return [line for line in notes.lines.values() if line.id not in notes.edited and key_of(line.id)]

    def _refile(self) -> Iterator[Event]:
        for line in self._own_lines():
            item = self._meeting.agenda.item_at(time_of(line, self._meeting))
            if item != line.item and line.section != "summary":
                yield line.model_copy(update={"item": item})

    def _leave_out(self, tangent: Tangent) -> Iterator[Event]:
        self._tangents[tangent.id] = tangent
        for line in self._own_lines():
            time = time_of(line, self._meeting)
            is_note = line.section in ("note", "summary")
            if (
                in_tangent(self._meeting, time, NOTE_MARGIN)
                if is_note
                else self._strays(claim_of(line), time)
            ):
                yield LineWithdrawn(id=line.id)

    def _restore(self, dismissed: int | None) -> Iterator[Event]:
        if dismissed is None or not (tangent := self._tangents.pop(dismissed, None)):
            return
        inside = [
            turn.id for turn in self._meeting.turns.values() if tangent.start <= turn.start < tangent.end
        ]
        if judged := [turn for turn in inside if turn not in self._unjudged]:
            yield from self._judge(judged)
        if noted := [turn for turn in inside if turn not in self._context.verbatim]:
            yield from self._note(noted)

    def _correct(self, turn: int) -> Iterator[Event]:
        stale = [line for line in self._own_lines() if turn in line.turns]
        for line in stale:
            fresh = [
                event for event in self._rewritten(line) if isinstance(event, Line) and event.id == line.id
            ]
            yield fresh[0] if fresh else LineWithdrawn(id=line.id)
        if turn not in self._unjudged:
            yield from self._judge([turn])

    def _rewritten(self, line: Line) -> Iterator[Event]:
        turn, position = key_of(line.id) or (line.turns[0], 0)
        if line.section not in ("note", "summary"):
            yield from self._judge([turn], again=[line.id])
            yield from (self._written(evidence) for evidence in self._handed_out() if evidence.id == line.id)
        elif (talk := excerpt(self._meeting, [turn])).inside:
            index = min(talk.inside, key=lambda index: abs(talk.sentences[index].position - position))
            note = self._written(gather("note", talk.sentences, index))
            yield line.model_copy(update={"text": note.text, "turns": note.turns})

    def _sum_up(self) -> Iterator[Event]:
        lines = (self._summariser and self._summariser.overview(self._meeting)) or overview(self._meeting)
        ids = {line.id for line in lines}
        yield from (
            LineWithdrawn(id=old.id)
            for old in self._own_lines()
            if old.section == "summary" and old.id not in ids
        )
        yield from (line for line in lines if self._is_new(line.id))
