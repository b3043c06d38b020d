"""A meeting that the server has open: one that runs, or a stored one that somebody is looking at."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from aiohttp import web

from moderator.errors import UserError
from moderator.events import End, Event, Notice
from moderator.journal import Journal
from moderator.notes.settings import WriterSettings
from moderator.server import limits
from moderator.server.audio_socket import AudioIntake
from moderator.server.chair import ChairRequests
from moderator.server.feed import Feed
from moderator.server.refusals import logged
from moderator.server.sockets import Audience
from moderator.sources.source import Source

SECONDS_TO_MISS_AUDIO = 10
_NO_AUDIO = Notice(subject="audio", level="warning", text="Nothing is sending audio to this meeting.")
_AUDIO_AGAIN = Notice(subject="audio", text="Audio is coming in.")


class Hosted:
    def __init__(self, journal: Journal, writing: WriterSettings, answering: asyncio.Lock) -> None:
        self.journal = journal
        self.id = journal.store.id
        self.chair = ChairRequests(journal, writing, answering)
        self.feed = Feed(journal)
        self.readers = Audience()
        self.audio: AudioIntake | None = None
        self.source: Source | None = None
        self.task: asyncio.Task[None] | None = None
        self.holders = 0
        self.ending = False
        self.was_cut_short = False
        self._sockets: Counter[str] = Counter()
        journal.listeners += [self._notice, self.feed.notice]

    @property
    def lag(self) -> float:
        return self.source.lag if self.source else 0.0

    @property
    def sockets(self) -> int:
        return self._sockets.total()

    @contextmanager
    def socket(self, kind: str) -> Iterator[None]:
        """Each kind is counted apart, so that the room's viewers cannot crowd out the chair."""
        if self._sockets[kind] >= limits.SOCKETS_OF_A_KIND:
            text = f"This meeting has its limit of {limits.SOCKETS_OF_A_KIND} {kind} connections."
            raise web.HTTPTooManyRequests(text=text)
        self._sockets[kind] += 1
        try:
            yield
        finally:
            self._sockets[kind] -= 1

    def end(self) -> None:
        if self.journal.live and not self.ending:
            self.journal.control(End())

    def cut_short(self, reason: str) -> None:
        """Ends it for the server's own reasons. If its log cannot take that, it is stopped as it is."""
        if self.task and self.journal.live and not self.ending:
            self.was_cut_short = True
            try:
                self.journal.announce(Notice(subject="server", text=reason))
                self.end()
            except UserError as error:
                logged(f"Ending meeting {self.id}", error)
                self.task.cancel()

    def watch_audio(self, idle_minutes: float) -> None:
        if not self.audio or self.ending:
            return
        silent = time.monotonic() - self.audio.last_heard
        missing = not self.audio.connected and silent > SECONDS_TO_MISS_AUDIO
        said = self.journal.meeting.notices.get("audio", _AUDIO_AGAIN)
        if silent > 60 * idle_minutes:
            self.cut_short(f"No audio came for {idle_minutes:g} minutes, so the meeting was ended.")
        elif missing != (said.level == "warning"):
            with suppress(UserError):
                self.journal.announce(_NO_AUDIO if missing else _AUDIO_AGAIN)

    async def finished(self) -> None:
        if self.task:
            await asyncio.wait([self.task])

    async def stop(self) -> None:
        """Leaves a running meeting unfinished, and sends its viewers away."""
        if self.task:
            self.task.cancel()
        await self.finished()
        await asyncio.gather(self.feed.close(goodbye=False), self.readers.see_off())

    def _notice(self, event: Event) -> None:
        self.ending = self.ending or isinstance(event, End)
        self.readers.wake()
