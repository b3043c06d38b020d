"""Wires a source, the agenda stage and the notes stage to a meeting's journal.

The agenda stage keeps step with speech, so that a replay gives the same nudges at any speed. The notes
stage follows at its own pace, and never holds speech up.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from moderator.agenda.events import Nudge
from moderator.errors import UserError
from moderator.events import Closing, Control, Ended, Event, Health, Notice, Partial, Passing, Strike
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.scheduling import NOTES, SPEECH, in_turn
from moderator.sources.source import Source
from moderator.stage import Stage, StageRunner
from moderator.store import without_turns

LAG_THAT_HOLDS_NOTES = 4.0
LAG_THAT_STALES_NUDGES = 30.0

Build = Callable[[Meeting], Stage]


class PlacedStage(Protocol):
    """A stage, wherever it runs."""

    async def feed(self, event: Event, history: list[Event]) -> list[Event]:
        """Its reactions. A stage that is not there yet, or was lost, is first built from `history`."""

    def discard(self) -> None: ...


class LocalStage:
    def __init__(self, build: Build, lane: ThreadPoolExecutor) -> None:
        self._build, self._lane = build, lane
        self._runner: StageRunner | None = None

    async def feed(self, event: Event, history: list[Event]) -> list[Event]:
        return await in_turn(self._lane, self._feed, event, history)

    def discard(self) -> None:
        self._runner = None

    def _feed(self, event: Event, history: list[Event]) -> list[Event]:
        self._runner = self._runner or StageRunner(self._build, Meeting.of(history))
        return self._runner.feed(event)


class _StageLoop:
    """Feeds a stage, off the event loop, everything in the journal that it did not write itself."""

    def __init__(
        self, name: str, stage: PlacedStage, journal: Journal, publish: Callable[[Event], None]
    ) -> None:
        self.inbox: asyncio.Queue[Event] = asyncio.Queue()
        self._name = name
        self._stage = stage
        self._journal = journal
        self._publish = publish
        self._history = list(journal.history)
        self._publishing = False

    def hear(self, event: Event) -> None:
        if not self._publishing and not isinstance(event, Partial | Health):
            self.inbox.put_nowait(event)

    async def run(self, must_wait: Callable[[], bool] = lambda: False) -> None:
        try:
            while True:
                event = await self.inbox.get()
                while must_wait():  # noqa: ASYNC110 (lag is a reading, with no event to wait on)
                    await asyncio.sleep(0.5)
                kept = without_turns(event, self._journal.meeting.struck)
                produced = await self._feed(kept) if kept else []
                self._publishing = True
                for reaction in produced:
                    self._publish(reaction)
                self._publishing = False
                self.inbox.task_done()
        finally:
            self._stage.discard()

    async def _feed(self, event: Event) -> list[Event]:
        if isinstance(event, Strike):
            # A stage holds words in many forms. Only a new one is sure to have forgotten them.
            remains = (without_turns(past, set(event.turns)) for past in self._history)
            self._history = [past for past in remains if past]
            self._stage.discard()
        try:
            produced = await self._stage.feed(event, self._history)
        except Exception as error:  # The transcript matters more than any stage.
            # Only our own messages are sure to quote nothing that was said.
            cause = error if isinstance(error, UserError) else type(error).__name__
            text = f"The {self._name} stage failed, so its results may have gaps: {cause}"
            failure = Notice(at=event.at, subject=f"{self._name} failure", level="warning", text=text)
            produced = [] if failure.subject in self._journal.meeting.notices else [failure]
        self._history += [kept for kept in (event, *produced) if not isinstance(kept, Passing)]
        return produced


async def run_meeting(
    journal: Journal,
    source: Source,
    agenda: Build,
    notes: Build | None,
    place: Callable[[Build, ThreadPoolExecutor], PlacedStage] = LocalStage,
) -> None:
    """Runs until the source ends or the chair ends it. Cancelling it aborts, and leaves it unfinished."""

    def publish(event: Event) -> None:
        stale = (
            isinstance(event, Nudge) and event.kind == "off_agenda" and source.lag > LAG_THAT_STALES_NUDGES
        )
        if not stale:
            journal.publish(event)

    tracker = _StageLoop("agenda", place(agenda, SPEECH), journal, publish)
    writer = _StageLoop("notes", place(notes, NOTES), journal, publish) if notes else None

    def hear(event: Event) -> None:
        if isinstance(event, Control):
            source.obey(event)
        # Notes hear of the close last, after the agenda's closing events.
        if writer and not isinstance(event, Closing):
            writer.hear(event)
        tracker.hear(event)

    async def emit(event: Event) -> None:
        journal.publish(event)
        await tracker.inbox.join()

    journal.live = True
    journal.listeners.append(hear)
    try:
        async with asyncio.TaskGroup() as tasks:
            stages = [tasks.create_task(tracker.run())]
            if writer:
                stages.append(tasks.create_task(writer.run(lambda: source.lag > LAG_THAT_HOLDS_NOTES)))
            await source.run(emit)
            await emit(closing := Closing(at=journal.meeting.now))
            if writer:
                writer.hear(closing)
                await writer.inbox.join()
            for stage in stages:
                stage.cancel()
    finally:
        journal.live = False
        journal.listeners.remove(hear)
    journal.store.forget_voices()
    journal.announce(Ended())
