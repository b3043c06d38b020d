"""A meeting's events over a WebSocket, from any point in its log.

Each reader has only a position, and is sent from the store what lies after it. So nothing is queued, a
stalled reader delays nobody, and words that were struck meanwhile are never sent.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSCloseCode, web

from moderator.errors import UserError
from moderator.events import Event, Health, Partial
from moderator.journal import Journal
from moderator.server.feed import SECONDS_TO_SAY_GOODBYE, one_way_socket
from moderator.store import without_turns

EVENTS_AT_A_TIME = 100


@dataclass(eq=False)
class _Reader:
    socket: web.WebSocketResponse
    position: int
    behind: asyncio.Event = field(default_factory=asyncio.Event)
    partial: Partial | None = None
    health: Health | None = None


class EventSockets:
    def __init__(self, journal: Journal, running: Callable[[], bool]) -> None:
        self._journal, self._running = journal, running
        self._senders: dict[_Reader, asyncio.Task[None]] = {}

    def notice(self, _: Event | None = None) -> None:
        for reader in self._senders:
            reader.behind.set()

    async def serve(self, request: web.Request, after: int) -> web.WebSocketResponse:
        reader = _Reader(await one_way_socket(request), after)
        self._senders[reader] = asyncio.create_task(self._keep_up(reader))
        try:
            async for _ in reader.socket:
                pass
        finally:
            self._senders.pop(reader).cancel()
        return reader.socket

    async def close(self) -> None:
        """For a meeting that has stopped: its readers get a moment to take the rest."""
        if senders := list(self._senders.values()):
            await asyncio.wait(senders, timeout=SECONDS_TO_SAY_GOODBYE)

    async def _keep_up(self, reader: _Reader) -> None:
        with suppress(ConnectionError):
            try:
                while await self._send_stored(reader) or self._running():
                    await self._send_passing(reader)
                    await reader.behind.wait()
                ended = self._journal.meeting.ended
            except UserError:  # The meeting was deleted under a slow reader.
                ended = False
            await reader.socket.close(code=WSCloseCode.OK if ended else WSCloseCode.GOING_AWAY)

    async def _send_stored(self, reader: _Reader) -> bool:
        """Whether there were any, in which case there may be more."""
        reader.behind.clear()
        rows = self._journal.store.rows(reader.position, EVENTS_AT_A_TIME)
        for reader.position, stored in rows:
            if event := without_turns(stored, self._journal.meeting.struck):
                await reader.socket.send_json(event.model_dump(mode="json") | {"position": reader.position})
        if rows:
            reader.behind.set()
            await asyncio.sleep(0)
        return bool(rows)

    async def _send_passing(self, reader: _Reader) -> None:
        """Only the latest of each, and only to a reader who has caught up."""
        meeting = self._journal.meeting
        if reader.behind.is_set():
            return
        withdrawn = reader.partial and reader.partial.model_copy(update={"text": "", "at": meeting.now})
        partial = None if meeting.partial is reader.partial else meeting.partial or withdrawn
        health = None if meeting.health is reader.health else meeting.health
        reader.partial, reader.health = meeting.partial, meeting.health
        for event in filter(None, (partial, health)):
            await reader.socket.send_str(event.model_dump_json())
