"""Keeps open pages up to date: each is sent the difference between what it has and what is true now."""

import asyncio
import json
from functools import partial
from weakref import WeakKeyDictionary

from aiohttp import WSCloseCode, web

from moderator.events import Event, Passing, Turn
from moderator.journal import Journal
from moderator.outputs.formats import render
from moderator.outputs.options import Format
from moderator.server import views
from moderator.server.sockets import Audience
from moderator.server.views import Parts

SECONDS_BETWEEN_UPDATES = 0.1


class _Picture:
    """What a page should show at one moment. Viewers in step share it, and so share each update's cost."""

    def __init__(self, parts: Parts, turns: dict[int, Turn] | None) -> None:
        self._parts, self._turns = parts, turns
        self._updates: WeakKeyDictionary[_Picture, str] = WeakKeyDictionary()

    def update_from(self, old: _Picture) -> str:
        if old not in self._updates:
            update = self._changes_from(old)
            self._updates[old] = json.dumps(update) if update else ""
        return self._updates[old]

    def _changes_from(self, old: _Picture) -> Parts:
        update = {name: part for name, part in self._parts.items() if old._parts.get(name, ...) != part}
        if self._turns is not None and self._turns != old._turns:
            before = old._turns or {}
            update["turns"] = {
                "whole": old._turns is None,
                "gone": sorted(before.keys() - self._turns.keys()),
                "put": [
                    turn.model_dump(exclude={"type", "at"})
                    for turn in self._turns.values()
                    if (had := before.get(turn.id)) is not turn and had != turn
                ],
            }
        return update


_BLANK = _Picture({}, None)


class Feed:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._viewers = Audience()
        self._settled: Parts | None = None
        self._pictures: dict[bool, _Picture] = {}
        self._closing = self._goodbye = False

    def notice(self, event: Event) -> None:
        if not isinstance(event, Passing):
            self._settled = None
        self._pictures.clear()
        self._viewers.wake()

    async def serve(self, request: web.Request, *, chair: bool) -> web.WebSocketResponse:
        return await self._viewers.serve(request, partial(self._keep_up, chair))

    async def close(self, goodbye: bool = True) -> None:
        """Give each page the final state, if it takes that promptly. Without a goodbye it will reconnect."""
        self._closing, self._goodbye = True, goodbye
        self._pictures.clear()
        await self._viewers.see_off()

    async def _keep_up(self, chair: bool, socket: web.WebSocketResponse, behind: asyncio.Event) -> None:
        shown = _BLANK
        while await behind.wait():
            behind.clear()
            last = self._closing
            old, shown = shown, self._picture(chair)
            if update := shown.update_from(old):
                await socket.send_str(update)
            if last:
                await socket.close(code=WSCloseCode.GOING_AWAY)
                return
            # Until the same moment as every other viewer, so that they stay in step.
            now = asyncio.get_running_loop().time()
            await asyncio.sleep(SECONDS_BETWEEN_UPDATES - now % SECONDS_BETWEEN_UPDATES)

    def _picture(self, chair: bool) -> _Picture:
        if chair not in self._pictures:
            meeting = self._journal.meeting
            parts = self._chair_parts() if chair else views.room_parts(meeting)
            if self._goodbye:
                # The chair's page outlives the process, and can still hand over the minutes.
                parts["goodbye"] = {"email": render(meeting, Format.EMAIL).decode()} if chair else {}
            self._pictures[chair] = _Picture(parts, dict(meeting.turns) if chair else None)
        return self._pictures[chair]

    def _chair_parts(self) -> Parts:
        meeting = self._journal.meeting
        self._settled = self._settled or views.settled_parts(meeting)
        return self._settled | views.changing_parts(meeting, self._journal.live)
