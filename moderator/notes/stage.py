"""The stage that writes the minutes as the meeting goes. It decides when each turn is judged and noted."""

from collections.abc import Iterator, Sequence

from moderator.agenda.events import Dismiss, ItemOpened, MoveTo, Tangent
from moderator.events import Closing, Correct, Event, Rename, Tick, Turn
from moderator.inference.models import Model
from moderator.inference.sentences import ENGLISH, sentence_encoder
from moderator.inference.seq2seq import seq2seq
from moderator.inference.text_encoders import ENTAILMENT, RERANKER, adapted_encoder, text_encoder
from moderator.inference.writers import line_writer, summariser_models
from moderator.meeting import Meeting
from moderator.notes.buffer import is_english
from moderator.notes.desk import Desk
from moderator.notes.events import LineWithdrawn
from moderator.notes.evidence import key_of
from moderator.notes.note_taker import NoteTaker
from moderator.notes.overview import superfluous
from moderator.notes.prompt import claim_of
from moderator.notes.recorder import Recorder
from moderator.notes.revisions import time_of
from moderator.notes.scribe import Scribe
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.notes.tagger import WEIGHTS, tagger
from moderator.notes.tangents import NOTE_MARGIN, in_tangent, strays

NOTES_EVERY = 100.0
# What came of a sentence is known only once people have answered it.
WAIT_FOR_REPLIES = 15.0
WAIT_IN_SILENCE = 45.0
REPLIES = 4
# A meeting this long will want every model, and then its memory is settled and its end waits for no load.
LONG_MEETING = 900.0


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
    def __init__(self, meeting: Meeting, settings: WriterSettings = DEFAULT_SETTINGS) -> None:
        self._meeting = meeting
        self._settings = settings
        self._loaded = False
        self._desk = Desk(meeting, settings)
        self._recorder = Recorder(self._desk)
        self._note_taker = NoteTaker(self._desk, settings)
        self._context = self._desk.context
        self._tangents = dict(meeting.agenda.tangents)
        keys = {line: key for line in (*meeting.notes.lines, *meeting.notes.edited) if (key := key_of(line))}
        noted = max((turn for line, (turn, _) in keys.items() if line.startswith("note")), default=-1)
        # An overview shows that the minutes were finished up to the time it was written.
        finished = min(
            (line.at for line in self._desk.own_lines() if line.section == "summary"), default=-1.0
        )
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
                    self._recorder.speakers.add(turn.speaker)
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
                self._recorder.speakers = set(self._meeting.talk_time())
            case Correct():
                self._recorder.speakers = set(self._meeting.talk_time())
                yield from self._correct(event.turn)
            case Closing():
                yield from self._close()
        while self._desk.scribe.notices:
            yield self._desk.scribe.notices.pop(0)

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
            yield from self._recorder.judge(turns)

    def _compress(self, turns: Sequence[int]) -> Iterator[Event]:
        self._context.verbatim = [turn for turn in self._context.verbatim if turn > turns[-1]]
        for event in self._note_taker.note(turns):
            yield event
            self._notes_due = self._meeting.now + NOTES_EVERY
        self._notes_due = max(self._notes_due, self._meeting.now + NOTES_EVERY / 5)

    def _close(self) -> Iterator[Event]:
        yield from self._finish_until(float("inf"))
        yield from self._recorder.wind_up()
        if not self._closed:
            self._closed = True
            yield from [LineWithdrawn(id=note.id) for note in superfluous(self._meeting)]
        yield from self._note_taker.sum_up()

    def _refile(self) -> Iterator[Event]:
        for line in self._desk.own_lines():
            item = self._meeting.agenda.item_at(time_of(line, self._meeting))
            if item != line.item and line.section != "summary":
                yield line.model_copy(update={"item": item})

    def _leave_out(self, tangent: Tangent) -> Iterator[Event]:
        self._tangents[tangent.id] = tangent
        for line in self._desk.own_lines():
            time = time_of(line, self._meeting)
            if (
                in_tangent(self._meeting, time, NOTE_MARGIN)
                if line.section in ("note", "summary")
                else strays(self._meeting, claim_of(line), time)
            ):
                yield LineWithdrawn(id=line.id)

    def _restore(self, dismissed: int | None) -> Iterator[Event]:
        if dismissed is None or not (tangent := self._tangents.pop(dismissed, None)):
            return
        inside = [
            turn.id for turn in self._meeting.turns.values() if tangent.start <= turn.start < tangent.end
        ]
        if judged := [turn for turn in inside if turn not in self._unjudged]:
            yield from self._recorder.judge(judged)
        if noted := [turn for turn in inside if turn not in self._context.verbatim]:
            yield from self._note_taker.note(noted)

    def _correct(self, corrected: int) -> Iterator[Event]:
        for line in [line for line in self._desk.own_lines() if corrected in line.turns]:
            turn, position = key_of(line.id) or (line.turns[0], 0)
            if line.section in ("note", "summary"):
                fresh = self._note_taker.rewritten(line, turn, position)
            else:
                fresh = self._recorder.rewritten(line, turn, self._closed)
            yield fresh or LineWithdrawn(id=line.id)
        if corrected not in self._unjudged:
            yield from self._recorder.judge([corrected])
