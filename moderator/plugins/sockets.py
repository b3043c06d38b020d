"""A port on which a service opens WebSockets to us. Meetings share it, each under a path nobody can guess."""

import asyncio
import logging
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus

from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import Server, ServerConnection, serve

from moderator.errors import UserError

Receive = Callable[[str | bytes], None]

# Below this level the library logs the secret paths, and the sound.
_QUIET = logging.getLogger(f"{__name__}.frames")
_QUIET.setLevel(logging.CRITICAL)


class _Port:
    def __init__(self) -> None:
        self.receivers: dict[str, Receive] = {}
        self.server: Server | None = None
        self.changing = asyncio.Lock()

    def check(self, connection: ServerConnection, request: Request) -> Response | None:
        known = _token(request) in self.receivers
        return None if known else connection.respond(HTTPStatus.NOT_FOUND, "Not found.\n")

    async def handle(self, connection: ServerConnection) -> None:
        token = _token(connection.request)
        with suppress(ConnectionClosed, KeyError):
            async for data in connection:
                self.receivers[token](data)


def _token(request: Request | None) -> str:
    """A proxy may leave its own prefix on the path."""
    return request.path.rstrip("/").rpartition("/")[2] if request else ""


_ports: dict[tuple[object, ...], _Port] = defaultdict(_Port)


@asynccontextmanager
async def receiving(host: str, port: int, receive: Receive) -> AsyncIterator[str]:
    """Gives the path whose messages go to `receive`."""
    shared, token = _ports[asyncio.get_running_loop(), host, port], secrets.token_urlsafe(32)
    async with shared.changing:
        try:
            shared.server = shared.server or await serve(
                shared.handle, host, port, process_request=shared.check, close_timeout=1, logger=_QUIET
            )
        except OSError:
            raise UserError(f"port {port} of {host} is in use, or not this machine's") from None
        shared.receivers[token] = receive
    try:
        yield f"/{token}/"
    finally:
        del shared.receivers[token]
        if not shared.receivers and shared.server:
            shared.server.close()
            shared.server = None
