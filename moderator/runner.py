"""Runs one meeting, with no terminal and no page. The commands, the server and the Python API all use it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from moderator.agenda import stage as agenda_stage
from moderator.events import Notice, Resumed, SetLanguage
from moderator.hearing import Hearing, speech_notices
from moderator.inference.devices import device_problems
from moderator.journal import Journal
from moderator.languages import language_code
from moderator.notes import stage as notes_stage
from moderator.pipeline import Build, LocalStage, PlacedStage, run_meeting
from moderator.plugins.meeting import MeetingPlugins
from moderator.plugins.registry import is_built_in, make
from moderator.settings import Settings
from moderator.sources.source import Sound, Source


@dataclass(frozen=True)
class Hear:
    """Makes a source of turns from a sound that begins at the meeting time `origin`, wherever speech runs."""

    settings: Settings
    _make: Callable[[Sound, float], Source]

    def __call__(self, sound: Sound, origin: float = 0.0) -> Source:
        return self._make(sound, origin)


class Runner:
    """Making it refuses bad settings and fetches missing models, so do that before the meeting is stored."""

    def __init__(self, settings: Settings, hears: bool) -> None:
        self.settings = settings
        self._language = language_code(settings.language) if settings.language else None
        self._plugins = MeetingPlugins(settings.output or (), settings.after or (), settings.keep_audio)
        if hears and not is_built_in("recognisers", settings.recogniser):
            make("recognisers", settings.recogniser, settings.speech())
        if settings.writer_plugin:
            make("writers", settings.writer_plugin, settings.writing())
        agenda_stage.relevance_folder(settings.relevance_model)
        self.notices = self._fetch_models(hears)
        if settings.no_notes:
            self.notices.append(Notice(subject="notes", text="No notes were taken in this meeting."))

    def hearing(self, journal: Journal) -> Hear:
        return Hear(self.settings, partial(Hearing, journal, self.settings.speech()))

    async def run(self, journal: Journal, source: Source, resumed: bool = False) -> None:
        """Runs until the source ends or the chair ends it. Cancelling it leaves the meeting unfinished."""
        settings = self.settings
        agenda = partial(
            agenda_stage.AgendaStage, strictness=settings.nudges, relevance_model=settings.relevance_model
        )
        notes = None if settings.no_notes else partial(notes_stage.NotesStage, settings=settings.writing())
        async with self._plugins.attached(journal):
            for event in [Resumed(), *self.notices] if resumed else self.notices:
                journal.announce(event)
            if self._language:
                journal.announce(fixed := SetLanguage(language=self._language))
                source.obey(fixed)
            await run_meeting(journal, source, agenda, notes, self._place)

    def _place(self, build: Build, lane: ThreadPoolExecutor) -> PlacedStage:
        return LocalStage(build, lane)

    def _fetch_models(self, hears: bool) -> list[Notice]:
        settings = self.settings
        notices = speech_notices(settings.speech()) if hears else []
        notes_models = [] if settings.no_notes else notes_stage.models_needed(settings.writing())
        for model in (*agenda_stage.MODELS, *notes_models):
            model.ensure()
        return notices + [
            Notice(subject=engine, text=f"{engine} is using the CPU, because CUDA does not work: {problem}")
            for engine, problem in device_problems().items()
        ]
