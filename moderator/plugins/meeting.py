"""One meeting's outputs and passes. They work on copies, in threads of their own, within time limits."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from queue import SimpleQueue

from moderator import kept_audio
from moderator.errors import UserError
from moderator.events import Control, Ended, Event, Notice, Passing, Strike
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.plugins.apart import PluginError, apart
from moderator.plugins.hooks import Finished, Output, Pass
from moderator.plugins.registry import cause_of, make
from moderator.store import without_turns

OUTPUT_SECONDS = 30.0
# A pass may take this long, and twice the meeting's length besides.
PASS_SECONDS = 600.0


class MeetingPlugins:
    """Making it refuses unknown names and bad settings, so do that before the meeting is stored."""

    def __init__(
        self, outputs: Sequence[str] = (), passes: Sequence[str] = (), keep_audio: bool = False
    ) -> None:
        self._outputs: dict[str, Output] = {name: make("outputs", name) for name in outputs}
        self._passes: dict[str, Pass] = {name: make("passes", name) for name in passes}
        for name, chosen in self._passes.items():
            if chosen.needs_audio and not keep_audio:
                raise UserError(f"The pass {name} listens to the meeting again, so it needs --keep-audio.")

    @asynccontextmanager
    async def attached(self, journal: Journal) -> AsyncIterator[None]:
        """Run the meeting inside this. If it ends, the passes run, and only then do outputs hear `ended`."""
        feeds = [_Feed(name, output, journal) for name, output in self._outputs.items()]
        journal.listeners.extend(feed.hear for feed in feeds)
        try:
            yield
            if journal.meeting.ended:
                for name, chosen in self._passes.items():
                    await _run_pass(name, chosen, journal)
                await asyncio.gather(*(feed.finish() for feed in feeds))
        finally:
            for feed in feeds:
                journal.listeners.remove(feed.hear)
                feed.abandon()


class _Feed:
    def __init__(self, name: str, output: Output, journal: Journal) -> None:
        self._subject, self._output, self._journal = f"output {name}", output, journal
        self._loop = asyncio.get_running_loop()
        self._waiting: SimpleQueue[Event | None] = SimpleQueue()
        self._abandoned = False
        self._log = [event for event in journal.history if not isinstance(event, Ended)]
        if not journal.meeting.turns:
            # A new meeting is heard from its start. Of a resumed one, nothing is sent twice.
            for event in self._log:
                self._waiting.put(event)
            self._log = []
        self._done: Future[None] = apart(self._deliver)

    def hear(self, event: Event) -> None:
        if not isinstance(event, Passing | Ended):
            self._waiting.put(event)

    async def finish(self) -> None:
        self._waiting.put(Ended(at=self._journal.meeting.now))
        self._waiting.put(None)
        try:
            await asyncio.wait_for(asyncio.wrap_future(self._done), OUTPUT_SECONDS)
        except TimeoutError:
            self._warn(f"it was still at work {OUTPUT_SECONDS:g} s after the meeting")

    def abandon(self) -> None:
        self._abandoned = True
        self._waiting.put(None)

    def _deliver(self) -> None:
        meeting = Meeting.of(self._log)
        while (waited := self._waiting.get()) and not self._abandoned:
            # What was struck while it waited here must not leave.
            if not (event := without_turns(waited, self._journal.meeting.struck.copy())):
                continue
            self._log.append(event)
            if isinstance(event, Strike):
                remains = (without_turns(past, set(event.turns)) for past in self._log)
                self._log = [past for past in remains if past]
                meeting = Meeting.of(self._log)
            else:
                meeting.apply(event)
            try:
                self._output.handle(event.model_copy(deep=True), meeting)
            except BaseException as error:
                with suppress(RuntimeError):  # The loop has closed.
                    self._loop.call_soon_threadsafe(self._warn, cause_of(error))

    def _warn(self, cause: str) -> None:
        text = f"The {self._subject} failed, so it may have missed something: {cause}."
        said = self._journal.meeting.notices.get(self._subject)
        # Said once, since the output hears this notice too and may fail on it.
        if not self._abandoned and not said:
            self._journal.announce(Notice(subject=self._subject, level="warning", text=text))


async def _run_pass(name: str, chosen: Pass, journal: Journal) -> None:
    subject, events = f"pass {name}", deepcopy(journal.history)
    audio = journal.store.folder / kept_audio.NAME
    finished = Finished(Meeting.of(events), events, audio if audio.exists() else None)
    seconds = PASS_SECONDS + 2 * journal.meeting.now
    journal.announce(Notice(subject=subject, text=f"The {subject} is going over the meeting."))
    try:
        revising = asyncio.wrap_future(apart(lambda: list(chosen.revise(finished))))
        controls = await asyncio.wait_for(revising, seconds)
        if not all(isinstance(control, Control) for control in controls):
            raise PluginError("it gave something that is not a correction")
    except (TimeoutError, PluginError) as error:
        cause = str(error) or f"it took over {seconds:.0f} s"
        text = f"The {subject} failed, so the meeting stands as it was: {cause}."
        journal.announce(Notice(subject=subject, level="warning", text=text))
        return
    made = 0
    for control in controls:
        # Meanwhile the chair may have struck or renamed what it names.
        with suppress(UserError):
            journal.control(control)
            made += 1
    journal.announce(Notice(subject=subject, text=f"Corrections made by the {subject}: {made}."))
