"""The Ray actor: one copy of each model, and the stages and speech of the meetings placed with it."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from types import SimpleNamespace
from typing import cast

from moderator.audio import RATE, Samples
from moderator.cluster.messages import Opening, Parcel, Report, Talkers, slots_in
from moderator.events import Control, Event, Notice, Turn
from moderator.hearing import Hearing
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.pipeline import Build, LocalStage
from moderator.scheduling import NOTES, SPEECH
from moderator.server.compute import ThisMachine
from moderator.settings import Settings
from moderator.store import VOICE_PRINTS, Store


class Worker:
    """A reply of None means that it does not know the key, as after a restart."""

    def __init__(self, settings: Settings) -> None:
        ThisMachine(settings)
        self._stages: dict[str, tuple[LocalStage, list[Event]]] = {}
        self._ears: dict[str, _Ear] = {}

    async def ready(self) -> None:
        pass

    async def open_stage(self, key: str, build: Build, urgent: bool, history: list[Event]) -> bool:
        self._stages[key] = LocalStage(build, SPEECH if urgent else NOTES), history
        return True

    async def feed(self, key: str, event: Event) -> list[Event] | None:
        if key not in self._stages:
            return None
        stage, history = self._stages[key]
        return await stage.feed(event, history)

    async def open_ear(self, key: str, opening: Opening) -> bool:
        self._ears[key] = _Ear(opening)
        return True

    async def hear(self, key: str, parcel: Parcel) -> Report | None:
        return self._ears[key].exchange(parcel) if key in self._ears else None

    async def forget(self, key: str) -> None:
        self._stages.pop(key, None)
        if ear := self._ears.pop(key, None):
            ear.task.cancel()


class _Ear:
    """The usual speech stream, on sound that comes in parcels."""

    def __init__(self, opening: Opening) -> None:
        self._report = Report()
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self._folder.name)
        for name, content in opening.prints.items():
            (folder / name).write_bytes(content)
        self._sound = _RelayedSound(opening)
        self._journal = _RelayedJournal(opening.meeting, folder, self._note)
        self._hearing = Hearing(self._journal, opening.settings, self._sound, opening.origin)
        for strike in opening.strikes:
            self._hearing.obey(strike)
        self.task = asyncio.create_task(self._run())

    def exchange(self, parcel: Parcel) -> Report:
        if self.task.done() and not self._report.events:
            # If it failed, this raises, once all that came before has been handed over.
            self.task.result()
            return Report(done=True)
        self._journal.meeting = parcel.meeting or self._journal.meeting
        for control in parcel.controls:
            self._hearing.obey(control)
        self._sound.take(parcel)
        report, self._report = self._report, Report()
        report.lag = self._hearing.lag
        return report

    async def _run(self) -> None:
        async def emit(event: Event) -> None:
            self._journal.publish(event)

        with self._folder:
            await self._hearing.run(emit)

    def _note(self, event: Event) -> None:
        self._report.events.append(event)
        if isinstance(event, Control):
            self._hearing.obey(event)
        elif isinstance(event, Turn):
            # Voice prints belong in the meeting's folder, and must not outlive a worker that is killed.
            for file in self._journal.store.folder.glob(VOICE_PRINTS):
                self._report.prints[file.name] = file.read_bytes()
                file.unlink()


class _RelayedJournal(Journal):
    """Stores nothing: the server's journal does, when it gets the report."""

    def __init__(self, meeting: Meeting, folder: Path, note: Callable[[Event], None]) -> None:
        self.meeting, self._note = meeting, note
        self.store = cast(Store, SimpleNamespace(folder=folder))

    def publish(self, event: Event) -> None:
        self.meeting.apply(event)
        self._note(event)

    def control(self, control: Control) -> None:
        self.announce(control)


class _RelayedSound:
    def __init__(self, opening: Opening) -> None:
        self.live, self.paced, self.overhears = opening.live, opening.paced, opening.overhears
        self.on_record = True
        self.heard = self.level = 0.0
        self._origin = opening.origin
        self._blocks: SimpleQueue[Samples | None] = SimpleQueue()
        self._talkers: Talkers = {}

    def take(self, parcel: Parcel) -> None:
        self.heard, self.level, self._talkers = parcel.heard_to - self._origin, parcel.level, parcel.talkers
        # A second at a time, so that a backlog does not keep a thread from the other meetings.
        for start in range(0, len(parcel.sound), RATE):
            self._blocks.put(parcel.sound[start : start + RATE].copy())
        if parcel.last:
            self.stop()

    def talkers(self, start: float, end: float) -> dict[str, float]:
        slots = slots_in(self._origin + start, self._origin + end)
        held: dict[str, float] = defaultdict(float)
        for slot in slots:
            for name, share in self._talkers.get(slot, {}).items():
                held[name] += share / len(slots)
        return dict(held)

    def start(self, tell: Callable[[Notice], None]) -> None:
        pass

    def read(self) -> Samples | None:
        return self._blocks.get()

    def stop(self) -> None:
        self._blocks.put(None)
