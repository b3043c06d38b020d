"""A meeting that the server has open: one that runs, or a stored one that somebody is looking at."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from moderator.events import End, Event
from moderator.journal import Journal
from moderator.notes.settings import WriterSettings
from moderator.server import limits
from moderator.server.audio_socket import AudioIntake
from moderator.server.chair import ChairRequests
from moderator.server.event_socket import EventSockets
from moderator.server.feed import Feed
from moderator.sources.source import Source


class Hosted:
    def __init__(self, journal: Journal, writing: WriterSettings, answering: asyncio.Lock) -> None:
        self.journal = journal
        self.id = journal.store.id
        self.chair = ChairRequests(journal, writing, answering)
        self.feed = Feed(journal)
        self.events = EventSockets(journal, lambda: self.task is not None)
        self.audio: AudioIntake | None = None
        self.source: Source | None = None
        self.task: asyncio.Task[None] | None = None
        self.holders = 0
        self.ending = False
        self.cut_off = False
        self._sockets: Counter[str] = Counter()
        journal.listeners += [self._notice, self.feed.notice, self.events.notice]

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

    async def finished(self) -> None:
        if self.task:
            await asyncio.wait([self.task])

    async def stop(self) -> None:
        """Leaves a running meeting unfinished, and sends its viewers away."""
        if self.task:
            self.task.cancel()
        await self.finished()
        await asyncio.gather(self.feed.close(goodbye=False), self.events.close())

    def _notice(self, event: Event) -> None:
        self.ending = self.ending or isinstance(event, End)
