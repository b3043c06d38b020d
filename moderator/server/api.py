"""The HTTP API of `moderator serve`."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import wraps
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from pydantic_core import to_json
from yarl import URL

from moderator.outputs.formats import render
from moderator.outputs.options import Format
from moderator.server import metrics, schemas
from moderator.server.access import MEETING, Role, meeting_token
from moderator.server.chair import CONTROLS, CatchUp, ChairRequests, Export, Question
from moderator.server.event_socket import EventReader
from moderator.server.hosted import Hosted
from moderator.server.listing import Catalogue, summary_of
from moderator.server.meetings import Meetings
from moderator.server.openapi import Endpoint, document
from moderator.server.schemas import Links, Summary
from moderator.server.shelf import folder_of
from moderator.server.starting import start_meeting
from moderator.store import Store


class Api:
    def __init__(self, meetings: Meetings, token: str) -> None:
        self._meetings, self._token = meetings, token
        self._catalogue = Catalogue(meetings.shelf)
        cited = list[schemas.Cited]
        # fmt: off
        self.endpoints = [
            Endpoint("GET", "/health", self.health, "200 while it takes requests, and 503 as it stops",
                     open=True),
            Endpoint("GET", "/metrics", self.metrics, "Prometheus metrics", reply="text/plain"),
            Endpoint("GET", "/api/openapi.json", self.openapi, "This document", reply="application/json"),
            Endpoint("GET", "/api/search", self.search, "Find what was said, in all meetings",
                     schemas.Search, reply=list[schemas.Found]),
            Endpoint("GET", "/api/meetings", self.list_meetings, "List running and stored meetings",
                     schemas.Page, reply=schemas.Listing),
            Endpoint("POST", "/api/meetings", self.start, "Start one from a link, a file or pushed audio",
                     body=schemas.Start, reply=Summary, status=201, takes_files=True),
            Endpoint("GET", MEETING, self.meeting, "A meeting's state and links", reply=Summary),
            Endpoint("DELETE", MEETING, self.delete, "Stop a meeting and delete it", status=204),
            Endpoint("POST", f"{MEETING}/end", self.end, "End a meeting", schemas.Waiting, reply=Summary),
            Endpoint("GET", f"{MEETING}/minutes", self.minutes, "The minutes, as they stand",
                     schemas.Minutes, reply="*/*"),
            Endpoint("POST", f"{MEETING}/export", self._chairs(ChairRequests.export),
                     "The minutes as a download, for the dashboard",
                     body=Export, reply="application/octet-stream"),
            Endpoint("POST", f"{MEETING}/control", self._chairs(ChairRequests.control),
                     "Do anything that the chair can", body=CONTROLS, reply=dict),
            Endpoint("POST", f"{MEETING}/ask", self._chairs(ChairRequests.ask), "Answer a question",
                     body=Question, reply=cited),
            Endpoint("POST", f"{MEETING}/catch-up", self._chairs(ChairRequests.catch_up),
                     "Recap the last minutes", body=CatchUp, reply=cited),
            Endpoint("GET", f"{MEETING}/events", self.events, "Events as JSON; stored ones have a `position`",
                     schemas.Cursor, status=101),
            Endpoint("GET", f"{MEETING}/audio", self.audio, "Push 16-bit little-endian mono PCM",
                     schemas.AudioFormat, status=101),
        ]
        # fmt: on

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.route(endpoint.method, endpoint.path, endpoint.handler) for endpoint in self.endpoints),
            # These are the dashboard's own, and change with it.
            web.get(f"{MEETING}/access", self.admit_chair),
            web.get(f"{MEETING}/feed", self.feed),
            web.get(f"{MEETING}/room/access", self.admit_room),
            web.get(f"{MEETING}/room/feed", self.feed),
        ]

    async def health(self, _: web.Request) -> web.Response:
        return (
            web.Response(text="stopping", status=503) if self._meetings.stopping else web.Response(text="ok")
        )

    async def metrics(self, _: web.Request) -> web.Response:
        return web.Response(
            body=generate_latest(metrics.REGISTRY), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def openapi(self, _: web.Request) -> web.Response:
        return _json(document(self.endpoints))

    async def search(self, request: web.Request) -> web.Response:
        found = await self._catalogue.search(_query(request, schemas.Search))
        for each in found:
            each.meeting = self._linked(request, each.meeting)
        return _json(found)

    async def list_meetings(self, request: web.Request) -> web.Response:
        listing = await self._catalogue.page(_query(request, schemas.Page), self._meetings.capacity)
        listing.meetings = [self._linked(request, summary) for summary in listing.meetings]
        return _json(listing)

    async def start(self, request: web.Request) -> web.Response:
        return _json(self._linked(request, summary_of(await start_meeting(request, self._meetings))), 201)

    async def meeting(self, request: web.Request) -> web.Response:
        return _json(self._linked(request, await self._catalogue.summary(request.match_info["id"])))

    async def delete(self, request: web.Request) -> web.Response:
        await self._meetings.delete(request.match_info["id"])
        return web.Response(status=204)

    async def end(self, request: web.Request) -> web.Response:
        wait = _query(request, schemas.Waiting).wait
        async with self._opened(request) as hosted:
            hosted.end()
            if wait:
                await hosted.finished()
            return _json(self._linked(request, summary_of(hosted)))

    async def minutes(self, request: web.Request) -> web.Response:
        wanted = _query(request, schemas.Minutes, include=request.query.getall("include", []))
        folder = await folder_of(request.match_info["id"])
        if wanted.wait and (hosted := self._meetings.shelf.open.get(folder.name)):
            await hosted.finished()
            # It may have been deleted meanwhile.
            await folder_of(folder.name)

        def read() -> bytes:
            with Store(folder) as store:
                return render(store.meeting(), wanted.format, wanted.include)

        name = f"minutes-{folder.name}{wanted.format.suffix}"
        return web.Response(
            body=await asyncio.to_thread(read),
            content_type=mimetypes.guess_type(name)[0] or "application/octet-stream",
            charset=None if wanted.format is Format.DOCX else "utf-8",
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )

    async def events(self, request: web.Request) -> web.StreamResponse:
        after = _query(request, schemas.Cursor).after
        async with self._opened(request) as hosted:
            reader = EventReader(hosted.journal, lambda: hosted.task is not None, after)
            with hosted.socket("event"):
                return await hosted.readers.serve(request, reader.keep_up)

    async def audio(self, request: web.Request) -> web.StreamResponse:
        format = _query(request, schemas.AudioFormat)
        async with self._opened(request) as hosted:
            if not hosted.audio or hosted.ending:
                raise web.HTTPConflict(text="This meeting is not taking audio.")
            with hosted.socket("audio"):
                return await hosted.audio.serve(request, format)

    async def feed(self, request: web.Request) -> web.StreamResponse:
        chair = not request.path.endswith("/room/feed")
        async with self._opened(request) as hosted:
            with hosted.socket("dashboard" if chair else "room view"):
                return await hosted.feed.serve(request, chair=chair)

    async def admit_chair(self, request: web.Request) -> web.Response:
        async with self._opened(request) as hosted:
            room = self._page(hosted.id, "room")
            return _json({"room": str(room), "served": True, "takes_audio": bool(hosted.audio)})

    async def admit_room(self, request: web.Request) -> web.Response:
        async with self._opened(request):
            return _json({})

    def _chairs(self, method: Callable[[ChairRequests, web.Request], Awaitable[web.Response]]) -> Handler:
        @wraps(method)
        async def handle(request: web.Request) -> web.Response:
            async with self._opened(request) as hosted:
                return await method(hosted.chair, request)

        return handle

    def _opened(self, request: web.Request) -> AbstractAsyncContextManager[Hosted]:
        return self._meetings.shelf.opened(request.match_info["id"])

    def _page(self, meeting_id: str, role: Role) -> URL:
        path = f"/meetings/{meeting_id}{'/room' * (role == 'room')}"
        return URL.build(path=path, fragment=meeting_token(self._token, meeting_id, role))

    def _linked(self, request: web.Request, summary: Summary) -> Summary:
        base = URL(self._meetings.settings.public_url or request.url).origin()
        sockets = (
            base.with_scheme("wss" if base.scheme == "https" else "ws") / "api" / "meetings" / summary.id
        )
        hosted = self._meetings.shelf.open.get(summary.id)
        events = sockets / "events" % {"token": meeting_token(self._token, summary.id, "chair")}
        audio = sockets / "audio" % {"token": meeting_token(self._token, summary.id, "audio")}
        links = Links(
            chair=str(base.join(self._page(summary.id, "chair"))),
            room=str(base.join(self._page(summary.id, "room"))),
            events=str(events),
            audio=str(audio) if hosted and hosted.audio else None,
        )
        return summary.model_copy(update={"links": links})


def _query[Query: BaseModel](request: web.Request, kind: type[Query], **lists: list[str]) -> Query:
    return kind.model_validate(
        {name: value for name, value in request.query.items() if name != "token"} | lists
    )


def _json(value: Any, status: int = 200) -> web.Response:
    return web.Response(body=to_json(value), status=status, content_type="application/json")
