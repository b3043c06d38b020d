"""The agenda stage: cuts turns into passages, has them followed, and keeps the time."""

from collections.abc import Iterator
from pathlib import Path

from moderator.agenda import cues
from moderator.agenda.ear import Ear
from moderator.agenda.events import AgendaSet, ItemOpened, Relevance
from moderator.agenda.grading import WINDOW_SECONDS
from moderator.agenda.guide import Guide
from moderator.agenda.manner import MANNERS
from moderator.agenda.model import Strictness
from moderator.agenda.passages import Passage, PassageCutter
from moderator.agenda.timers import Timers
from moderator.agenda.topics import TopicFinder
from moderator.errors import UserError
from moderator.events import Closing, Event, Notice, Record, Tick, Turn
from moderator.inference.models import Model
from moderator.inference.sentences import ENGLISH, MULTILINGUAL
from moderator.meeting import Meeting
from moderator.paths import bundled

# Both are fetched before a meeting: a fetch when another language is first heard would hold it up.
MODELS: tuple[Model, ...] = (ENGLISH, MULTILINGUAL)
MODEL_FILES = ("space.npz", "bridge.npy", "tracker.onnx", "drift.onnx", "topics.onnx", "relevance.onnx")
# Silence cannot be told from a long cue still to come, so a window waits this long for its last words.
LONGEST_CUE_SECONDS = 900.0
# Where drift nudges were measured and found reliable.
DRIFT_LANGUAGES = frozenset({"en"})


def relevance_folder(relevance_model: Path | None = None) -> Path:
    folder = relevance_model or bundled("models/relevance")
    if missing := [name for name in MODEL_FILES if not (folder / name).is_file()]:
        raise UserError(f"{folder} has no {missing[0]}; give a folder made by `moderator train relevance`.")
    return folder


class AgendaStage:
    def __init__(
        self, meeting: Meeting, strictness: Strictness = "gentle", relevance_model: Path | None = None
    ) -> None:
        self._meeting, self._agenda = meeting, meeting.agenda
        self._manner = MANNERS[strictness]
        self._folder = relevance_folder(relevance_model)
        self._timers = Timers(meeting.agenda, self._manner)
        self._cutter = PassageCutter()
        self._built_for: tuple[bool, bool, bool] | None = None
        self._listener: Guide | TopicFinder

    def handle(self, event: Event) -> Iterator[Event]:
        if isinstance(event, AgendaSet):
            self._built_for = None
        # Until the first words there is no telling which encoder is needed.
        listening = bool(self._meeting.turns or self._built_for or isinstance(event, Closing))
        if listening:
            yield from self._build(event)
            yield from self._hear(event)
            yield from self._listener.react(event)
        if isinstance(event, Closing):
            yield from self._windows(self._meeting.now, last=True)
        elif isinstance(event, Tick | Turn):
            doubts_item = listening and self._listener.doubts_item
            if nudge := self._timers.due(self._meeting.now, doubts_item):
                yield nudge

    def _build(self, event: Event) -> Iterator[Event]:
        """Hears the meeting so far again: at the start, after a rebuild, and if its language changes."""
        language = self._meeting.language or "en"
        # Items that the chair types in before any topic is found are as good as an agenda.
        has_agenda = self._agenda.has_agenda or bool(self._agenda.items and not self._agenda.found)
        english, hears_drift = language == "en", language in DRIFT_LANGUAGES
        if self._built_for == (has_agenda, english, hears_drift):
            return
        self._built_for = has_agenda, english, hears_drift
        try:
            ear = Ear(self._folder, english)
        except UserError as error:
            if english:
                raise
            ear, hears_drift = Ear(self._folder), False
            yield Notice(subject="agenda", level="warning", text=f"Items may be followed poorly: {error}")
        else:
            if has_agenda and not hears_drift:
                yield Notice(subject="agenda", text="In this language the moderator nudges about time only.")
            elif has_agenda and "agenda" in self._meeting.notices:
                yield Notice(subject="agenda", text="The moderator nudges about drift and time.")
        self._listener = (
            Guide(self._meeting, ear, self._manner, hears_drift)
            if has_agenda
            else TopicFinder(self._meeting, ear)
        )
        self._cutter = PassageCutter()
        for turn in self._meeting.turns.values():
            if not (isinstance(event, Turn) and turn.id == event.id):
                for passage in self._cutter.add(turn):
                    yield from self._windows(passage.start)
                    self._listener.recall(passage)
        if isinstance(self._listener, Guide):
            yield from self._listener.pick_up()

    def _hear(self, event: Event) -> Iterator[Event]:
        if isinstance(event, Turn):
            # The meeting's copy has the speaker's present name.
            turn = self._meeting.turns.get(event.id, event)
            yield from self._follow(self._cutter.add(turn))
            if cues.BREAK.search(turn.text[-200:]) and self._agenda.current is not None:
                yield from self._follow(self._cutter.flush())
                yield ItemOpened(item=None, since=turn.end)
        elif isinstance(event, Closing | Record):
            yield from self._follow(self._cutter.flush())
        elif isinstance(event, Tick):
            yield from self._windows(self._meeting.now - LONGEST_CUE_SECONDS)

    def _follow(self, passages: Iterator[Passage]) -> Iterator[Event]:
        for passage in passages:
            yield from self._listener.hear(passage)
            yield from self._windows(passage.end)

    def _windows(self, until: float, last: bool = False) -> Iterator[Event]:
        """Those that are over by `until`, and with `last` the short one after them."""
        graded = self._agenda.relevance[-1].end if self._agenda.relevance else 0.0
        while graded < until:
            start = graded // WINDOW_SECONDS * WINDOW_SECONDS
            graded = min(start + WINDOW_SECONDS, until)
            if last or graded == start + WINDOW_SECONDS:
                yield Relevance(start=start, end=graded, levels=self._listener.levels(start, graded))
