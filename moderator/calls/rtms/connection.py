"""One of a stream's sockets, and the rules for opening it again."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from moderator.calls.rtms.protocol import PASSING, Kind, Message

HANDSHAKE_SECONDS = 10.0
DEAD_SECONDS = 65.0
# Keep-alives come every 10 s, so a socket that lives is heard from within this.
PROOF_SECONDS = 15.0
# Zoom's news of a broken socket can come this long after we have replaced it.
LATE_NEWS_SECONDS = 30.0
BACKOFF_SECONDS = (0.5, 3.0, 6.0, 12.0, 24.0, 30.0)
WINDOW_SECONDS = 60.0

# At debug level the library would log every frame: the signature, the sound and the chat.
_QUIET = logging.getLogger(f"{__name__}.frames")
_QUIET.setLevel(logging.WARNING)


class RefusedError(Exception):
    def __init__(self, status: object) -> None:
        super().__init__(f"status {status}")
        self.status = status


class Connection:
    def __init__(self) -> None:
        self.is_open = False
        self.openings = 0
        self._socket: ClientConnection | None = None
        self._opened = 0.0
        self._silence: asyncio.Timeout | None = None
        self._hurry = asyncio.Event()
        self._closed = False
        self._hanging_up: asyncio.Task[None] | None = None

    async def keep(
        self,
        request: Callable[[], tuple[str, Message]],
        serve: Callable[[Message, AsyncIterator[Message]], Awaitable[None]],
    ) -> None:
        """Connects with `request`'s address and handshake, and gives `serve` the answer and the messages.

        Does so again whenever the socket is lost. Returns once closed; raises RefusedError, or
        TimeoutError when Zoom will no longer be waiting for us.
        """
        lost, failures = time.monotonic(), 0
        while not self._closed:
            self._hurry.clear()
            try:
                await self._attempt(*request(), serve)
            except RefusedError as refusal:
                if refusal.status not in PASSING:
                    raise
            except OSError, WebSocketException:
                pass
            finally:
                was_open, self.is_open, self._socket = self.is_open, False, None
            if was_open or self._hurry.is_set():
                lost, failures = time.monotonic(), 0
            if (left := lost + WINDOW_SECONDS - time.monotonic()) <= 0:
                raise TimeoutError
            with suppress(TimeoutError):
                wait = min(left, BACKOFF_SECONDS[min(failures, len(BACKOFF_SECONDS) - 1)])
                await asyncio.wait_for(self._hurry.wait(), wait)
            failures += 1
            if self._hurry.is_set():
                lost, failures = time.monotonic(), 0

    async def send(self, message: Message) -> None:
        # A lost socket is dealt with where it is read.
        with suppress(ConnectionClosed):
            if self._socket:
                await self._socket.send(json.dumps(message))

    def renew(self) -> None:
        """Connect again now. What has already arrived is still read."""
        self._hurry.set()
        self.drop()

    def doubt(self) -> None:
        """Zoom says that this socket broke. If it means the one before, renewing would start a circle."""
        if not (self.is_open and self.openings > 1 and time.monotonic() - self._opened < LATE_NEWS_SECONDS):
            self.renew()
        elif self._silence and not self._silence.expired():
            self._silence.reschedule(asyncio.get_running_loop().time() + PROOF_SECONDS)

    def close(self) -> None:
        self._closed = True
        self.renew()

    def drop(self) -> None:
        """Connect again after the usual wait."""
        if self._socket:
            self._hanging_up = asyncio.create_task(self._socket.close())

    async def _attempt(
        self,
        address: str,
        handshake: Message,
        serve: Callable[[Message, AsyncIterator[Message]], Awaitable[None]],
    ) -> None:
        async with connect(
            address,
            proxy=True if address.startswith("wss") else None,
            open_timeout=HANDSHAKE_SECONDS,
            ping_interval=None,
            close_timeout=2,
            compression=None,
            logger=_QUIET,
        ) as self._socket:
            if self._hurry.is_set():
                return
            await self.send(handshake)
            messages = self._messages(self._socket)
            async with asyncio.timeout(HANDSHAKE_SECONDS):
                async for answer in messages:
                    if answer.get("msg_type") in (handshake["msg_type"] + 1, Kind.ERROR):
                        break
                else:
                    return
            if answer.get("status_code") != 0:
                raise RefusedError(answer.get("status_code"))
            self.is_open, self._opened = True, time.monotonic()
            self.openings += 1
            await serve(answer, messages)

    async def _messages(self, socket: ClientConnection) -> AsyncIterator[Message]:
        """All but the keep-alives, which it answers, until the socket closes or falls silent."""
        while True:
            try:
                async with asyncio.timeout(DEAD_SECONDS) as self._silence:
                    message = json.loads(await socket.recv())
            except ConnectionClosed, TimeoutError:
                return
            except ValueError:
                continue
            finally:
                self._silence = None
            if not isinstance(message, dict):
                continue
            if message.get("msg_type") == Kind.KEEP_ALIVE:
                echoed = {key: message[key] for key in ("sequence", "timestamp") if key in message}
                await self.send({"msg_type": Kind.KEEP_ALIVE_REPLY, **echoed})
            else:
                yield message
