"""One Zoom meeting, heard through however many streams Zoom opens for it."""

import asyncio
import hashlib
import math
import time
from collections.abc import Callable
from contextlib import suppress

from moderator.calls.relay import Relay
from moderator.calls.rtms import captions, protocol
from moderator.calls.rtms.chat import public_message
from moderator.calls.rtms.protocol import Ending, Message
from moderator.calls.rtms.stream import Stream
from moderator.calls.rtms.tracks import REPLAY_SECONDS, Tracks
from moderator.calls.settings import ChatSettings
from moderator.errors import UserError
from moderator.events import Event, Record
from moderator.journal import Journal
from moderator.recent import Recent
from moderator.runner import Hear

NEW_STREAM_SECONDS = 60.0
# After connecting, the mix waits this long for Zoom's replay, so that it joins on without a seam.
REPLAY_WAIT_SECONDS = 2.0
_WATCH_SECONDS = 0.1


def marker(stream_id: str) -> str:
    """The name of an empty file in a meeting's folder, by which a revoked stream's meeting is found."""
    return f"zoom-{hashlib.sha256(stream_id.encode()).hexdigest()[:24]}"


class ZoomCall:
    """A Joiner, and its streams' Listener. `ended` is told of each stream as it ends."""

    def __init__(self, chat: ChatSettings, ended: Callable[[Stream], None]) -> None:
        self.streams: dict[str, Stream] = {}
        self.meeting_id: str | None = None
        self.is_over = False
        self._chat_settings = chat
        self._ended = ended
        self._captions: captions.Captions | None = None
        self._messages = Recent(REPLAY_SECONDS)
        self._last_ending: Ending | None = None
        self._deaf_at = time.monotonic()
        self._connected = False

    def source(self, journal: Journal, hear: Hear) -> Relay:
        self.meeting_id = journal.meeting.id
        self._relay = Relay(journal, hear, self._attend, self._show, captions.LONGEST, self._chat_settings)
        self._tracks = Tracks(self._relay.sound)
        journal.listeners.append(self._follow)
        return self._relay

    async def use_captions(self, given: captions.Captions) -> bool:
        """Whether Zoom took the announcement that tries them out."""
        self._captions = given
        await self._relay.chat.greet()
        return given.has_shown

    def audio(self, stream_id: str, content: Message) -> None:
        self._tracks.hear(stream_id, content)

    def chat(self, content: Message) -> None:
        if found := public_message(content):
            sender, text = found
            user = str(sender.get("user_id") or "")
            if self._messages.is_new((user, content.get("timestamp"), hash(text))):
                self._relay.chat.hear(self._tracks.name(sender) or "", text, user)

    def event(self, name: str, event: Message) -> None:
        if name == "speaker":
            self._tracks.takes_floor(event)
        for participant in event.get("participants", ()):
            self._tracks.name(participant)

    def notice(self, subject: str, text: str, warning: bool = False) -> None:
        self._relay.notice(subject, text, warning)

    async def _show(self, text: str) -> bool:
        return bool(self._captions and await self._captions.show(text))

    def _follow(self, event: Event) -> None:
        if isinstance(event, Record):
            self._tracks.record(event.on)

    async def _attend(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                await self._watch(tasks)
                self.is_over = True
                for stream in list(self.streams.values()):
                    await stream.leave()
        finally:
            self.is_over = True
            for stream in list(self.streams.values()):
                self._ended(stream)
        ending = self._last_ending or Ending.of(protocol.WE_CLOSED)
        if not self._connected and ending.reason != protocol.WE_CLOSED:
            self._relay.progress("refused", text := f"Zoom's stream did not open: {ending.cause}.", True)
            raise UserError(text)
        lost = ending.reason in {*protocol.BROKEN, protocol.AUTHENTICATION_FAILED}
        self._relay.progress("lost" if lost else "ended", f"Zoom's stream is over: {ending.cause}.", lost)

    async def _watch(self, tasks: asyncio.TaskGroup) -> None:
        started: set[Stream] = set()
        give_up = math.inf
        while not self._relay.leaving.is_set():
            for stream in set(self.streams.values()) - started:
                started.add(stream)
                (self._relay.journal.store.folder / marker(stream.id)).touch(mode=0o600)
                tasks.create_task(self._run(stream))
            broke = self._last_ending and self._last_ending.reason in protocol.BROKEN
            if self.streams:
                give_up = time.monotonic() + NEW_STREAM_SECONDS
            elif not broke or time.monotonic() > give_up:
                return
            self._report()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._relay.leaving.wait(), _WATCH_SECONDS)

    def _report(self) -> None:
        if any(stream.hears for stream in self.streams.values()):
            self._connected = True
            self._relay.progress("admitted", "Hearing the call through Zoom's stream.")
        else:
            self._deaf_at = time.monotonic()
            if not self.streams:
                text = "Zoom's stream broke. Start it again within a minute, and this meeting will go on."
                self._relay.progress("rejoining", text, warning=True)
            elif not self._connected:
                self._relay.progress("opening", "Connecting to Zoom's stream.")
            elif not all(stream.ending for stream in self.streams.values()):
                self._relay.progress("rejoining", "Connecting to Zoom's stream again.", warning=True)
        self._relay.sound.held = time.monotonic() - self._deaf_at < REPLAY_WAIT_SECONDS

    async def _run(self, stream: Stream) -> None:
        self._last_ending = await stream.run(self)
        self._connected |= stream.has_heard
        self._ended(stream)
        if self._last_ending.reason == protocol.REVOKED:
            # The meeting is about to be deleted. Meanwhile it must not finish, and send its minutes out.
            await asyncio.Future()
