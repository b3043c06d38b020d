"""The server's end of a WebSocket, and the sockets that only listen."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web

HEARTBEAT_SECONDS = 30.0
SECONDS_TO_SAY_GOODBYE = 1.0

KeepUp = Callable[[web.WebSocketResponse, asyncio.Event], Awaitable[None]]
"""Sends one socket what it lacks, whenever the event says that it is behind."""


async def accept_socket(request: web.Request, largest_message: int) -> web.WebSocketResponse:
    # aiohttp refuses a message of exactly its limit.
    socket = web.WebSocketResponse(
        heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=largest_message + 1
    )
    if not socket.can_prepare(request).ok:
        raise web.HTTPBadRequest(text="This is a WebSocket, so it needs a WebSocket client.")
    await socket.prepare(request)
    return socket


class Audience:
    """Nothing is queued for its sockets, so one that stalls delays nobody."""

    def __init__(self) -> None:
        self._senders: dict[asyncio.Event, asyncio.Task[None]] = {}

    async def serve(self, request: web.Request, keep_up: KeepUp) -> web.WebSocketResponse:
        socket = await accept_socket(request, largest_message=1024)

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
