"""Keeps open pages up to date over WebSockets.

Nothing is queued. An event only marks each viewer as behind, and a viewer that is ready is sent the
difference between what it has and what is true now. So a stalled page costs nothing and delays nobody.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSCloseCode, web

from moderator.events import Event, Passing, Turn
from moderator.journal import Journal
from moderator.outputs.formats import render
from moderator.outputs.options import Format
from moderator.server import views
from moderator.server.views import Parts

SECONDS_BETWEEN_UPDATES = 0.1
SECONDS_TO_SAY_GOODBYE = 1.0
HEARTBEAT_SECONDS = 30.0


@dataclass(eq=False)
class _Viewer:
    socket: web.WebSocketResponse
    chair: bool
    behind: asyncio.Event = field(default_factory=asyncio.Event)
    parts: Parts = field(default_factory=dict)
    turns: dict[int, Turn] = field(default_factory=dict)


class Feed:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._senders: dict[_Viewer, asyncio.Task[None]] = {}
        self._settled: Parts | None = None
        self._closing = False

    def notice(self, event: Event) -> None:
        if not isinstance(event, Passing):
            self._settled = None
        self._wake_viewers()

    async def serve(self, request: web.Request, *, chair: bool) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=1024)
        await socket.prepare(request)
        viewer = _Viewer(socket, chair)
        viewer.behind.set()
        self._senders[viewer] = asyncio.create_task(self._keep_up(viewer))
        try:
            # Pages have nothing to say here, but reading is what answers pings and sees the close.
            async for _ in socket:
                pass
        finally:
            self._senders.pop(viewer).cancel()
        return socket

    async def close(self) -> None:
        """Give each page the final state, if it takes that promptly."""
        self._closing = True
        self._wake_viewers()
        if senders := list(self._senders.values()):
            await asyncio.wait(senders, timeout=SECONDS_TO_SAY_GOODBYE)

    def _wake_viewers(self) -> None:
        for viewer in self._senders:
            viewer.behind.set()

    async def _keep_up(self, viewer: _Viewer) -> None:
        with suppress(ConnectionError):
            while True:
                await viewer.behind.wait()
                viewer.behind.clear()
                last = self._closing
                if update := self._update_for(viewer):
                    await viewer.socket.send_json(update)
                if last:
                    await viewer.socket.close(code=WSCloseCode.GOING_AWAY)
                    return
                await asyncio.sleep(SECONDS_BETWEEN_UPDATES)

    def _update_for(self, viewer: _Viewer) -> Parts:
        meeting = self._journal.meeting
        parts = self._chair_parts() if viewer.chair else views.room_parts(meeting)
        if self._closing:
            # The chair's page outlives the process, and can still hand over the minutes.
            parts["goodbye"] = {"email": render(meeting, Format.EMAIL).decode()} if viewer.chair else {}
        first = not viewer.parts
        update = {name: part for name, part in parts.items() if viewer.parts.get(name, ...) != part}
        viewer.parts = parts
        if viewer.chair and (first or viewer.turns != meeting.turns):
            update["turns"] = {
                "whole": first,
                "gone": sorted(viewer.turns.keys() - meeting.turns.keys()),
                "put": [
                    turn.model_dump(exclude={"type", "at"})
                    for turn in meeting.turns.values()
                    if (had := viewer.turns.get(turn.id)) is not turn and had != turn
                ],
            }
        if viewer.chair:
            viewer.turns = dict(meeting.turns)
        return update

    def _chair_parts(self) -> Parts:
        meeting = self._journal.meeting
        self._settled = self._settled or views.settled_parts(meeting)
        return self._settled | views.changing_parts(meeting, self._journal.live)
