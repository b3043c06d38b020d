"""A meeting's events over a WebSocket, from any point in its log.

Each reader has only a position, and is sent from the store what lies after it. So words that were struck
meanwhile are never sent.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import WSCloseCode, web

from moderator.errors import UserError
from moderator.events import Health, Partial
from moderator.journal import Journal
from moderator.store import without_turns

EVENTS_AT_A_TIME = 100


@dataclass
class EventReader:
    journal: Journal
    is_running: Callable[[], bool]
    position: int
    _partial: Partial | None = None
    _health: Health | None = None

    async def keep_up(self, socket: web.WebSocketResponse, behind: asyncio.Event) -> None:
        try:
            while True:
                behind.clear()
                if await self._send_stored(socket):
                    # A long log comes with no pause, and would keep other meetings waiting.
                    await asyncio.sleep(0)
                elif self.is_running():
                    await self._send_passing(socket)
                    await behind.wait()
                else:
                    break
            ended = self.journal.meeting.ended
        except UserError:  # The meeting was deleted under a slow reader.
            ended = False
        await socket.close(code=WSCloseCode.OK if ended else WSCloseCode.GOING_AWAY)

    async def _send_stored(self, socket: web.WebSocketResponse) -> bool:
        """Whether there were any, in which case there may be more."""
        rows = self.journal.store.rows(self.position, EVENTS_AT_A_TIME)
        for self.position, stored in rows:
            if event := without_turns(stored, self.journal.meeting.struck):
                await socket.send_json(event.model_dump(mode="json") | {"position": self.position})
        return bool(rows)

    async def _send_passing(self, socket: web.WebSocketResponse) -> None:
        """Only the latest of each."""
        meeting = self.journal.meeting
        withdrawn = self._partial and self._partial.model_copy(update={"text": "", "at": meeting.now})
        partial = None if meeting.partial is self._partial else meeting.partial or withdrawn
        health = None if meeting.health is self._health else meeting.health
        self._partial, self._health = meeting.partial, meeting.health
        for event in filter(None, (partial, health)):
            await socket.send_str(event.model_dump_json())
