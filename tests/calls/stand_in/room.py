"""One meeting of a stand-in platform: its pages, its lobby and its chat. A test plays the people in it."""

import asyncio
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web

from tests.calls.stand_in.janus import Janus
from tests.calls.stand_in.media import PEOPLE, Bridged, Forwarded, MixedTwice, source_id
from tests.plugins.hosting import until

PAGES = Path(__file__).parent / "pages"
SECRET = "Zq7secretXw"
LINKS = {
    "teams": f"https://teams.microsoft.com/meet/2345678901234?p={SECRET}",
    "zoom": f"https://example.zoom.us/j/81234567890?pwd={SECRET}",
    "meet": "https://meet.google.com/abc-defg-hij",
}
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; frame-src 'self';"
    " require-trusted-types-for 'script'; trusted-types 'none'"
)
_MEDIA = {"teams": MixedTwice, "zoom": Bridged, "meet": Forwarded}


class Room:
    """`at_first` and `on_request` are the screen, and its text, shown on loading and after Join."""

    def __init__(self, network, platform, people, at_first=None, on_request=("lobby",), passcode=None):
        self.link = LINKS[platform]
        self.platform = platform
        self.people = list(people)
        self.at_first = at_first
        self.on_request = on_request
        self.passcode = passcode
        self.guests_may_chat = True
        self.addresses, self.requests, self.chat, self.events = [], [], [], []
        self.janus = Janus(network.janus_socket)
        self.media = _MEDIA[platform](network, self.janus, tuple(people))
        self._page = None
        self._handle = None

    @property
    def posts(self):
        return [message["text"] for message in self.chat if message["sender"] not in self.people]

    @property
    def shown(self):
        return self.events.count("shown")

    async def posted(self, words):
        return await until(lambda: next((post for post in self.posts if words in post), None))

    async def say(self, sender, text, sent=None):
        time = (sent or datetime.now(UTC)).isoformat()
        self.chat.append({"id": len(self.chat), "sender": sender, "text": text, "time": time})
        await self._send(chat=self.chat)

    async def show(self, screen, text=None, wait=False):
        shown = self.shown
        await self._send(screen=screen, text=text)
        await until(lambda: not wait or self.shown > shown)

    async def admit(self):
        await self.show("call")
        await self.list_people()
        await self._send(chat=self.chat)

    async def connect(self):
        """Gives the page the room's sound."""
        connections = self.events.count("connected")
        self._handle, offer = await self.media.offer()
        await self._send(offer=offer)
        await until(lambda: self.events.count("connected") > connections)

    async def drop(self):
        await self.janus.ask("detach", handle_id=self._handle)
        await self._send(drop=True)

    async def list_people(self):
        people = [{"name": name, "source": source_id(self.people, name)} for name in self.people]
        await self._send(people=[*people, {"name": self.requests[-1]["name"], "source": 1}])

    async def play(self, speech):
        playing, shown = asyncio.create_task(self.media.play(speech)), []
        while not playing.done() or shown:
            if shown != self.media.speaking:
                await self._send(speaking=(shown := self.media.speaking))
            await asyncio.sleep(0.1)

    async def serve_file(self, request):
        name = request.match_info["name"]
        if "." not in name or not (PAGES / name).is_file():
            if name == "favicon.ico" or request.headers.get("Sec-Fetch-Dest") not in ("document", "iframe"):
                raise web.HTTPNotFound
            if request.headers["Sec-Fetch-Dest"] == "iframe":
                return web.Response(text="A puzzle")
            self.addresses.append(f"https://{request.host}{request.raw_path}")
            name = "zoom-frame.html" if self.platform == "zoom" else f"{self.platform}.html"
        return web.FileResponse(PAGES / name, headers={"Content-Security-Policy": POLICY})

    async def serve_socket(self, request):
        self._page = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await self.show(*self.at_first or ("start",))
        async for frame in socket:
            match frame.json():
                case {"join": asked}:
                    self.requests.append(asked)
                    if self.passcode not in (None, asked.get("passcode")):
                        await self.show("notice", "Passcode wrong")
                    else:
                        await (self.admit() if self.on_request == ("call",) else self.show(*self.on_request))
                case {"answer": sdp}:
                    await self.media.answer(self._handle, sdp)
                case {"say": text} if self.guests_may_chat:
                    await self.say(self.requests[-1]["name"], text)
                case {"event": event}:
                    self.events.append(event)
        return socket

    async def _send(self, **message):
        if self._page is not None:
            with suppress(ConnectionError):
                await self._page.send_json(message)


@asynccontextmanager
async def open_room(network, platform, people=PEOPLE, sound=False, **behaviour):
    room = Room(network, platform, people, **behaviour)
    app = web.Application()
    app.add_routes([web.get("/socket", room.serve_socket), web.get("/{name:.*}", room.serve_file)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.SockSite(runner, network.web.dup(), ssl_context=network.tls).start()
    try:
        if sound:
            await room.media.start()
        yield room
    finally:
        await room.media.stop()
        await runner.cleanup()
        await room.janus.close()
