"""Stand-ins for Attendee and Recall.ai, written from their published API references."""

import base64
import json
import time

from aiohttp import web

KEY = "a-key"


class Service:
    def __init__(self):
        self.bots, self.posted, self.left = [], [], 0
        self.stage, self.why, self.failures, self.bars_chat = "lobby", None, 0, False
        self.socket = None
        self.app = web.Application(middlewares=[self._guard])
        self.app.add_routes(self.routes())

    @web.middleware
    async def _guard(self, request, handler):
        if request.headers.get("Authorization") != f"Token {KEY}":
            raise web.HTTPUnauthorized
        if self.failures:
            self.failures -= 1
            raise web.HTTPBadGateway
        return await handler(request)

    async def create(self, request):
        self.bots.append(await request.json())
        return web.json_response({"id": "bot1"}, status=201)

    async def post(self, request):
        body = await request.json()
        if self.bars_chat or body["to"] != "everyone":
            raise web.HTTPBadRequest
        self.posted.append(body["message"])
        return web.Response()

    async def leave(self, _):
        self.left += 1
        return web.json_response({})


class Attendee(Service):
    name = "attendee"

    def __init__(self):
        super().__init__()
        self.chat = [self._message("!leave", "everyone", age=7 * 86_400)]

    def routes(self):
        bot = "/api/v1/bots/bot1"
        people = [{"uuid": "u0", "name": "Ben"}, {"uuid": "u1", "name": "Ana"}]
        return [
            web.post("/api/v1/bots", self.create),
            web.get(bot, self.state),
            web.get(f"{bot}/participants", self._paged(lambda: people)),
            web.get(f"{bot}/chat_messages", self._paged(lambda: self.chat)),
            web.post(f"{bot}/send_chat_message", self.post),
            web.post(f"{bot}/leave", self.leave),
        ]

    def socket_url(self, bot=0):
        return self.bots[bot]["websocket_settings"]["per_participant_audio"]["url"]

    def keeps_no_recording(self):
        return self.bots[0]["recording_settings"] == {"format": "none"}

    async def state(self, _):
        states = {"lobby": "waiting_room", "in": "joined_recording", "over": "ended", "failed": "fatal_error"}
        return web.json_response(
            {"state": states[self.stage], "events": [{"type": "x", "sub_type": self.why}]}
        )

    async def say(self, pcm, at):
        data = {"participant_uuid": "u1", "chunk": base64.b64encode(pcm).decode(), "sample_rate": 16000}
        await self.socket.send(json.dumps({"trigger": "realtime_audio.per_participant", "data": data}))

    async def type(self, text, to="everyone"):
        self.chat.append(self._message(text, to))

    def _message(self, text, to, age=0):
        stamp = int(1000 * (time.time() - age))
        sender = {"sender_name": "Ana", "sender_uuid": "u1"}
        return {"id": f"{text}{stamp}", "text": text, "to": to, "timestamp_ms": stamp, **sender}

    def _paged(self, listing):
        async def page(request):
            start = int(request.query.get("cursor", 0))
            more = str(request.url.update_query(cursor=start + 1)) if listing()[start + 1 :] else None
            return web.json_response({"next": more, "results": listing()[start : start + 1]})

        return page


class Recall(Service):
    name = "recall"

    def routes(self):
        bot = "/api/v1/bot/bot1/"
        return [
            web.post("/api/v1/bot/", self.create),
            web.get(bot, self.state),
            web.post(f"{bot}send_chat_message/", self.post),
            web.post(f"{bot}leave_call/", self.leave),
        ]

    def socket_url(self, bot=0):
        return self.bots[bot]["recording_config"]["realtime_endpoints"][0]["url"]

    def keeps_no_recording(self):
        return self.bots[0]["recording_config"]["retention"] is None

    async def state(self, _):
        codes = {"lobby": [], "in": ["in_call_recording"], "over": ["call_ended"], "failed": ["fatal"]}
        changes = [{"code": code, "sub_code": self.why} for code in ("in_waiting_room", *codes[self.stage])]
        done = [{"code": "done", "sub_code": None}] if self.stage in ("over", "failed") else []
        return web.json_response({"status_changes": changes + done})

    async def say(self, pcm, at):
        # Twice, as after a reconnection.
        for _ in range(2):
            await self._send("audio_separate_raw.data", at, buffer=base64.b64encode(pcm).decode())

    async def type(self, text, to="everyone"):
        await self._send(
            "participant_events.chat_message", time.time(), data={"text": f"<p>{text}</p>", "to": to}
        )

    async def _send(self, event, at, **fields):
        data = {"participant": {"id": 1, "name": "Ana"}, "timestamp": {"relative": at}, **fields}
        await self.socket.send(json.dumps({"event": event, "data": {"data": data, "bot": {"id": "bot1"}}}))
