"""A stand-in for Zoom's RTMS servers and webhooks. It shares no code with the client that it tests."""

import asyncio
import base64
import hashlib
import hmac
import itertools
import json
import time
from collections import defaultdict
from contextlib import suppress

import aiohttp
from websockets import ConnectionClosed
from websockets.asyncio.server import serve

CLIENT, SECRET, TOKEN = "cid", "sec", "tok"
MEETING = "abc=="
PACKET_BYTES = 640
MEDIA = {1: "audio", 16: "chat"}
EVENTS = {"speaker": (2, 1000), "join": (3, 1001), "leave": (4, 1002), "interrupted": (7, 2)}
AUDIO_REFUSALS = {"content_type": (2, 19), "sample_rate": (1, 20), "channel": (1, 21), "codec": (1, 22)}
_stamps = itertools.count(int(time.time() * 1000))


def hex_hmac(key, message):
    return hmac.new(key.encode(), message, hashlib.sha256).hexdigest()


def signed(body, token=TOKEN, age=0):
    stamp = str(int(time.time() - age))
    signature = hex_hmac(token, f"v0:{stamp}:".encode() + body)
    return {"x-zm-request-timestamp": stamp, "x-zm-signature": f"v0={signature}"}


async def post_webhook(site, body, headers=None):
    async with (
        aiohttp.ClientSession() as session,
        session.post(f"{site}/zoom/webhook", data=body, headers=headers or signed(body)) as response,
    ):
        return response.status, await response.text()


class Zoom:
    """One stream. Each new audio socket is first sent all that was said before, heard already or not.

    `refusals` holds, for each socket, the statuses with which to answer its next handshakes.
    """

    def __init__(self, site=None, stream="stream1", least_version=1):
        self.site, self.stream, self.least_version = site, stream, least_version
        self.sockets, self.handshakes, self.refusals = {}, defaultdict(list), defaultdict(list)
        self.received, self.subscribed, self.ready = [], set(), set()
        self.packets, self.sent, self.clock = [], 0, int(time.time() * 1000)
        self.version, self.mixed, self.offers = 1, False, ("audio", "chat")
        self._sending = asyncio.Lock()

    async def __aenter__(self):
        await self.open_server()
        return self

    async def __aexit__(self, *_):
        self.server.close()
        await self.server.wait_closed()

    async def open_server(self):
        self.server = await serve(self._handle, "127.0.0.1", 0, close_timeout=0.1, ping_interval=None)
        self.url = f"ws://127.0.0.1:{self.server.sockets[0].getsockname()[1]}"

    def webhook_body(self, event, **fields):
        payload = {"meeting_uuid": MEETING, "rtms_stream_id": self.stream, **fields}
        return json.dumps({"event": event, "event_ts": next(_stamps), "payload": payload}).encode()

    def start_body(self, event="meeting.rtms_started"):
        return self.webhook_body(event, server_urls=f"{self.url}/signalling", meeting_id=81234567890)

    async def start(self):
        assert (await post_webhook(self.site, self.start_body()))[0] == 200

    async def webhook(self, name, **fields):
        assert (await post_webhook(self.site, self.webhook_body(f"meeting.{name}", **fields)))[0] == 200

    async def send(self, name, message):
        with suppress(ConnectionClosed, KeyError):
            await self.sockets[name].send(json.dumps(message))

    async def event(self, name, **fields):
        number = EVENTS[name][self.version - 1]
        if name == "interrupted" or number in self.subscribed:
            key = ("event_type", "event_code")[self.version - 1]
            event = {key: number, "timestamp": self.clock, **fields}
            await self.send("signalling", {"msg_type": 6, "event": event})

    async def say(self, pcm, user=7, name="Ana", **fields):
        for start in range(0, len(pcm), PACKET_BYTES):
            piece = pcm[start : start + PACKET_BYTES]
            who = {"user_id": 0, "user_name": ""} if self.mixed else {"user_id": user, "user_name": name}
            data = {"data": base64.b64encode(piece).decode(), "length": len(piece), "timestamp": self.clock}
            self.packets.append({"msg_type": 14, "content": who | data | fields})
            self.clock += len(piece) // 32
        await self.flush()

    async def type(self, text, user=7, name="Ana", **fields):
        content = {"data": text, "timestamp": next(_stamps), "sender": {"user_id": user, "user_name": name}}
        public = {"operation_type": 1, "chat_session": {"type": 1, "id": "all"}}
        await self.send("chat", {"msg_type": 18, "content": content | public | fields})

    async def flush(self):
        async with self._sending:
            while "audio" in self.ready and self.sent < len(self.packets):
                self.sent += 1
                await self.send("audio", self.packets[self.sent - 1])

    def cut(self, *names):
        """As the network would: with no close frame."""
        for name in names:
            self.forget(name).transport.abort()

    def forget(self, name):
        """The socket stays open, and nothing more comes on it."""
        self.ready.discard(name)
        return self.sockets.pop(name)

    async def _handle(self, socket):
        name = None
        with suppress(ConnectionClosed):
            async for frame in socket:
                self.received.append(message := json.loads(frame))
                if message["msg_type"] in (1, 3):
                    name = await self._shake_hands(socket, message)
                elif message["msg_type"] == 5:
                    key = ("event_type", "event_code")[self.version - 1]
                    self.subscribed |= {entry.get(key) for entry in message["events"] if entry["subscribe"]}
                elif message["msg_type"] == 7 and name == "signalling":
                    self.ready = set(self.sockets)
                    await self.send(name, {"msg_type": 8, "state": 1, "timestamp": self.clock})
                    started = {"msg_type": 9, "rtms_session_id": "session1", "state": 2}
                    await self.send(name, started | {"timestamp": self.clock})
                    await self.flush()
                elif message["msg_type"] == 21:
                    await self.send(name, {"msg_type": 22, "status_code": 0})
        if self.sockets.get(name) is socket:
            self.forget(name)

    async def _shake_hands(self, socket, request):
        name = "signalling" if request["msg_type"] == 1 else MEDIA.get(request["media_type"])
        self.handshakes[name].append(request)
        status = self._status(name, request)
        answer = {"msg_type": request["msg_type"] + 1, "protocol_version": request["protocol_version"]}
        answer |= {"sequence": request.get("sequence", 0), "status_code": status, "reason": ""}
        if status:
            await socket.send(json.dumps(answer))
            await socket.close()
            return None
        self.sockets[name], self.version = socket, request["protocol_version"]
        self.ready.discard(name)
        if name == "signalling":
            self.subscribed = set()
            other = "srt://127.0.0.1:9," if self.version == 2 else ""
            urls = {media: f"{other}{self.url}/{media}" for media in self.offers}
            answer["media_server"] = {"server_urls": urls}
        else:
            answer |= {"payload_encrypted": False, "media_params": request["media_params"]}
        if name == "audio":
            self.mixed = request["media_params"]["audio"]["data_opt"] == 1
            self.sent = 0
        # Zoom's own client sends binary frames, so its servers may too.
        await socket.send(json.dumps(answer).encode())
        return name

    def _status(self, name, request):
        if request["rtms_stream_id"] != self.stream:
            return 2
        if request["signature"] != hex_hmac(SECRET, f"{CLIENT},{MEETING},{self.stream}".encode()):
            return 3
        if request["protocol_version"] < self.least_version:
            return 49
        if name is None:
            return 14
        if self.refusals[name]:
            return self.refusals[name].pop(0)
        if name != "signalling" and "signalling" not in self.sockets:
            return 51
        if name != "signalling" and request["protocol_version"] != self.version:
            return 52
        if name in self.sockets:
            return 8 if name == "signalling" else 16
        wanted = request["media_params"]["audio"] if name == "audio" else None
        return next(
            (code for key, (good, code) in AUDIO_REFUSALS.items() if wanted and wanted[key] != good), 0
        )
