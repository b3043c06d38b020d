"""WebSockets that only listen. Nothing is queued for them, so one that stalls delays nobody."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web

from moderator.server.limits import HEARTBEAT_SECONDS

SECONDS_TO_SAY_GOODBYE = 1.0

KeepUp = Callable[[web.WebSocketResponse, asyncio.Event], Awaitable[None]]
"""Sends one socket what it lacks, whenever the event says that it is behind."""


class Audience:
    def __init__(self) -> None:
        self._senders: dict[asyncio.Event, asyncio.Task[None]] = {}

    async def serve(self, request: web.Request, keep_up: KeepUp) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=1024)
        await socket.prepare(request)

        async def send() -> None:
            with suppress(ConnectionError):
                await keep_up(socket, behind)

        behind = asyncio.Event()
        behind.set()
        self._senders[behind] = asyncio.create_task(send())
        try:
            # The peer has nothing to say, but reading answers its pings and sees its close.
            async for _ in socket:
                pass
        finally:
            self._senders.pop(behind).cancel()
        return socket

    def wake(self) -> None:
        for behind in self._senders:
            behind.set()

    async def see_off(self) -> None:
        """Gives each a moment to take the rest."""
        self.wake()
        if senders := list(self._senders.values()):
            await asyncio.wait(senders, timeout=SECONDS_TO_SAY_GOODBYE)
