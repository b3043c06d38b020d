"""Serves one meeting's dashboard and room view, on the caller's event loop."""

import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aiohttp import web
from yarl import URL

from moderator.errors import UserError
from moderator.journal import Journal
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.server.chair import ChairRequests, explain_refusals
from moderator.server.feed import Feed
from moderator.server.guard import CHAIR_API, ROOM_API, add_security_headers, guard

_STATIC = Path(__file__).parent / "static"
# Not left to `mimetypes`: the Windows registry often calls a script text/plain, which browsers refuse.
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGES = {"chair.html": "/", "room.html": "/room"}


@dataclass(frozen=True)
class Links:
    """Each holds its token in the fragment, which browsers send to no server."""

    chair: str
    room: str


@asynccontextmanager
async def serve_dashboard(
    journal: Journal, host: str = "127.0.0.1", port: int = 0, settings: WriterSettings = DEFAULT_SETTINGS
) -> AsyncIterator[Links]:
    chair_token, room_token = secrets.token_urlsafe(16), secrets.token_urlsafe(16)
    feed = Feed(journal)
    chair = ChairRequests(journal, settings)

    async def admit_chair(_: web.Request) -> web.Response:
        return web.json_response({"room": f"/room#{room_token}"})

    async def admit_room(_: web.Request) -> web.Response:
        return web.json_response({})

    tokens = {CHAIR_API: chair_token, ROOM_API: room_token}
    app = web.Application(middlewares=[guard(host, tokens), explain_refusals])
    app.on_response_prepare.append(add_security_headers)
    app.add_routes(
        [
            *map(_static_route, (file for file in _STATIC.iterdir() if file.suffix in _CONTENT_TYPES)),
            web.get(f"{ROOM_API}/access", admit_room),
            web.get(f"{ROOM_API}/feed", partial(feed.serve, chair=False)),
            web.get(f"{CHAIR_API}/access", admit_chair),
            web.get(f"{CHAIR_API}/feed", partial(feed.serve, chair=True)),
            web.post(f"{CHAIR_API}/control", chair.control),
            web.post(f"{CHAIR_API}/ask", chair.ask),
            web.post(f"{CHAIR_API}/catch-up", chair.catch_up),
            web.post(f"{CHAIR_API}/export", chair.export),
        ]
    )
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.25)
    await runner.setup()
    journal.listeners.append(feed.notice)
    try:
        base = await _listen(runner, host, port)
        yield Links(chair=f"{base}/#{chair_token}", room=f"{base}/room#{room_token}")
    finally:
        await feed.close()
        journal.listeners.remove(feed.notice)
        await runner.cleanup()


async def _listen(runner: web.AppRunner, host: str, port: int) -> URL:
    try:
        # One socket: given a name with two addresses, aiohttp would choose a different port for each.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise UserError(f"The dashboard cannot listen on {host} port {port}: {error}.") from error
    await web.SockSite(runner, listener).start()
    name = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
    return URL.build(scheme="http", host=name, port=listener.getsockname()[1])


def _static_route(file: Path) -> web.RouteDef:
    async def send(_: web.Request) -> web.FileResponse:
        content_type = f"{_CONTENT_TYPES[file.suffix]}; charset=utf-8"
        return web.FileResponse(file, headers={"Content-Type": content_type})

    return web.get(_PAGES.get(file.name, f"/static/{file.name}"), send)
