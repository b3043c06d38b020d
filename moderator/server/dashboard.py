"""Serves one meeting's dashboard and room view, on the caller's event loop."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from moderator.journal import Journal
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.server.chair import ChairRequests
from moderator.server.feed import Feed
from moderator.server.guard import CHAIR_API, ROOM_API, guard
from moderator.server.refusals import explain_refusals
from moderator.server.site import file_routes, serving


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
    chair = ChairRequests(journal, settings, asyncio.Lock())

    async def admit_chair(_: web.Request) -> web.Response:
        return web.json_response({"room": f"/room#{room_token}"})

    async def admit_room(_: web.Request) -> web.Response:
        return web.json_response({})

    tokens = {CHAIR_API: chair_token, ROOM_API: room_token}
    app = web.Application(middlewares=[guard(host, tokens), explain_refusals])
    app.add_routes(
        [
            *file_routes({"/": "chair.html", "/room": "room.html"}),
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
    async with serving(app, host, port) as base:
        journal.listeners.append(feed.notice)
        try:
            yield Links(chair=f"{base}/#{chair_token}", room=f"{base}/room#{room_token}")
        finally:
            await feed.close()
            journal.listeners.remove(feed.notice)
