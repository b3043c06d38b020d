"""The server's meetings: letting them in, running them apart from one another, and recovering them."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aiohttp import web

from moderator.agenda.model import Agenda
from moderator.errors import UserError
from moderator.events import Control, End, Event, Notice, Turn
from moderator.inputs import PushedInput
from moderator.plugins.hooks import Joiner
from moderator.preparation import NewMeeting
from moderator.retention import expired_folders
from moderator.runner import Runner
from moderator.server import limits, metrics
from moderator.server.audio_socket import AudioIntake
from moderator.server.compute import Compute
from moderator.server.hosted import Hosted
from moderator.server.order import ORDER, Order, discard_order
from moderator.server.refusals import log, logged
from moderator.server.shelf import Shelf
from moderator.settings import ServerSettings
from moderator.sources.source import Emit, Source
from moderator.store import meeting_folders

SECONDS_BETWEEN_ROUNDS = 1.0
SECONDS_BETWEEN_SWEEPS = 60.0

_RECOVERED = {
    "audio": "The server stopped during this meeting, so what was said meanwhile is missing.",
    "call": "The server stopped during this call, and did not join it again.",
    "file": "The server stopped during this replay, and went on from the same place.",
}


class FullError(UserError):
    """There is no place for another meeting just now."""


class Meetings:
    def __init__(self, settings: ServerSettings, compute: Compute) -> None:
        self.settings = settings
        self.shelf = Shelf(settings.writing())
        self.stopping = False
        self._compute = compute
        self.capacity = self._capacity_of(compute.cores())
        self._reserved = 0
        metrics.RUNNING.set_function(lambda: len(self.running))
        metrics.CAPACITY.set_function(lambda: self.capacity)
        metrics.LAG.set_function(lambda: self.lag)
        metrics.SOCKETS.set_function(lambda: sum(hosted.sockets for hosted in self.shelf.open.values()))

    @property
    def running(self) -> list[Hosted]:
        return [hosted for hosted in self.shelf.open.values() if hosted.task]

    @property
    def lag(self) -> float:
        return max((hosted.lag for hosted in self.running), default=0.0)

    @contextmanager
    def place(self) -> Iterator[None]:
        """Holds a place while a meeting is got ready, or raises FullError."""
        if reason := self._why_full():
            metrics.MEETINGS.labels("refused").inc()
            raise FullError(reason)
        self._reserved += 1
        try:
            yield
        finally:
            self._reserved -= 1

    async def start(
        self,
        order: Order,
        new: NewMeeting,
        source: str,
        title: str,
        joiner: Joiner | None = None,
        upload: Path | None = None,
    ) -> Hosted:
        """Hold a `place` meanwhile."""

        def store() -> str:
            with new.store(source, title).store as made:
                return made.id

        runner = await self._runner_for(order)
        meeting_id = await asyncio.to_thread(store)
        try:
            async with self.shelf.opened(meeting_id) as hosted:
                order.save(hosted.journal.store.folder, upload)
                await self._launch(hosted, order, runner, joiner, resumed=False)
        except BaseException:
            await self.delete(meeting_id)
            raise
        return hosted

    async def start_joined(
        self, joiner: Joiner, *, title: str, source: str, agenda: Agenda | None = None
    ) -> str:
        with self.place():
            return (await self.start(Order(kind="call"), NewMeeting(agenda), source, title, joiner)).id

    async def delete(self, meeting_id: str) -> None:
        await self.shelf.delete(meeting_id)

    async def recover(self) -> None:
        """Carries on what was running when the server last stopped, however many that makes."""
        await self._sweep()
        for folder in await asyncio.to_thread(meeting_folders):
            if (folder / ORDER).exists():
                try:
                    await self._recover(folder)
                except Exception as error:
                    logged(f"Recovering meeting {folder.name}", error)

    async def keep_house(self, until: asyncio.Event) -> None:
        swept = time.monotonic()
        while not until.is_set():
            for hosted in self.running:
                hosted.watch_audio(self.settings.idle_minutes)
            if time.monotonic() - swept > SECONDS_BETWEEN_SWEEPS:
                swept = time.monotonic()
                await self._sweep()
            with suppress(TimeoutError):
                await asyncio.wait_for(until.wait(), SECONDS_BETWEEN_ROUNDS)

    async def finish_all(self) -> None:
        self.stopping = True
        while tasks := [hosted.task for hosted in self.running if hosted.task]:
            for hosted in self.running:
                hosted.cut_short("The server was stopped, which ended the meeting.")
            await asyncio.wait(tasks, timeout=SECONDS_BETWEEN_ROUNDS)

    async def stop_all(self) -> None:
        self.stopping = True
        await asyncio.gather(*(hosted.stop() for hosted in self.shelf.open.values()))

    def _capacity_of(self, cores: int) -> int:
        return self.settings.max_meetings or limits.MEETINGS_A_CORE * cores

    def _why_full(self) -> str | None:
        if self.stopping:
            return "The server is stopping, so it takes no new meeting."
        if len(self.running) + self._reserved >= self.capacity:
            return (
                f"The server is full, at its limit of {self.capacity} at once; try again when a meeting ends."
            )
        if self.lag > limits.LAG_THAT_FILLS:
            return "The server is behind with the meetings that it has; try again later."
        return None

    async def _runner_for(self, order: Order) -> Runner:
        return await asyncio.to_thread(self._compute.runner, order.settings(self.settings), order.hears)

    async def _recover(self, folder: Path) -> None:
        order = Order.read(folder)
        runner = await self._runner_for(order)
        async with self.shelf.opened(folder.name) as hosted:
            if hosted.journal.meeting.ended and order.kind != "file":
                discard_order(folder)
                return
            text = _RECOVERED[order.kind]
            runner.notices.append(
                Notice(subject="server", level="info" if order.kind == "file" else "warning", text=text)
            )
            await self._launch(hosted, order, runner, None, resumed=True)

    async def _launch(
        self, hosted: Hosted, order: Order, runner: Runner, joiner: Joiner | None, resumed: bool
    ) -> None:
        journal = hosted.journal
        way_in = joiner or await asyncio.to_thread(order.input, journal.store.folder)
        if self.stopping:
            raise FullError(self._why_full())
        hosted.source = source = way_in.source(journal, runner.hearing(journal))
        if order.kind == "file":
            source = _GivingWay(
                source, lambda: self.lag > limits.LAG_THAT_HOLDS_UPLOADS and not hosted.ending
            )
        else:
            journal.listeners.append(lambda event: _time_turn(hosted, event))
        if isinstance(way_in, PushedInput):
            # The server may have stopped while the meeting was finishing.
            if order.kind == "audio" and not any(isinstance(event, End) for event in journal.history):
                hosted.audio = AudioIntake(way_in.sound, hosted.end)
            else:
                way_in.sound.stop()
        hosted.task = asyncio.create_task(self._run(hosted, order, runner, source, resumed))

    async def _run(self, hosted: Hosted, order: Order, runner: Runner, source: Source, resumed: bool) -> None:
        store = hosted.journal.store
        _record(hosted, "resumed" if resumed else "started")
        try:
            await runner.run(hosted.journal, source, resumed)
            # An upload that the server's stop cut short goes on at the next start.
            if not (order.kind == "file" and hosted.was_cut_short):
                discard_order(store.folder)
            _record(hosted, "ended")
        except Exception as error:
            metrics.MEETINGS.labels("failed").inc()
            text = f"The meeting stopped early: {logged(f'Meeting {hosted.id}', error)}"
            # If even this cannot be stored, the order stays, and the next start tries again.
            with suppress(UserError, OSError):
                hosted.journal.announce(Notice(subject="server", level="warning", text=text))
                store.forget_voices()
                discard_order(store.folder)
        finally:
            audio = hosted.audio
            hosted.task = hosted.source = hosted.audio = None
            hosted.readers.wake()
            self.shelf.close_if_unused(hosted)
            if audio:
                await audio.close()

    async def _sweep(self) -> None:
        try:
            for folder in await asyncio.to_thread(expired_folders, self.settings.retention_days):
                if folder.name not in {hosted.id for hosted in self.running}:
                    with suppress(UserError, web.HTTPNotFound):
                        await self.delete(folder.name)
            self.capacity = self._capacity_of(await asyncio.to_thread(self._compute.cores))
        except Exception as error:  # Running meetings matter more.
            logged("Housekeeping", error)


class _GivingWay:
    """A replay runs as fast as it is let, so it must wait whenever live meetings need the cores."""

    lag = 0.0

    def __init__(self, source: Source, must_wait: Callable[[], bool]) -> None:
        self._source, self._must_wait = source, must_wait

    async def run(self, emit: Emit) -> None:
        async def emit_in_turn(event: Event) -> None:
            await emit(event)
            while self._must_wait():  # noqa: ASYNC110 (lag is a reading, with no event to wait on)
                await asyncio.sleep(0.2)

        await self._source.run(emit_in_turn)

    def obey(self, control: Control) -> None:
        self._source.obey(control)


def _record(hosted: Hosted, outcome: str) -> None:
    metrics.MEETINGS.labels(outcome).inc()
    log.info("Meeting %s %s.", hosted.id, outcome)


def _time_turn(hosted: Hosted, event: Event) -> None:
    if isinstance(event, Turn):
        metrics.TURN_DELAY.observe(event.at - event.end + hosted.lag)
