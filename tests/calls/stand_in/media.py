"""Participants who speak, as Opus over RTP into Janus, and the way that each platform carries them."""

import asyncio
import re
import secrets
import struct
import time
from dataclasses import dataclass

import av
import numpy as np

from moderator.audio import RATE

FRAME = RATE // 50
OPUS = 111
PEOPLE = ("Maya", "Tom", "Clara")


@dataclass
class Speech:
    """`turns` are (start, end, name)."""

    sound: np.ndarray
    turns: list

    def speakers_at(self, seconds):
        return [name for start, end, name in self.turns if start <= seconds < end]

    def only(self, turns):
        kept = np.zeros_like(self.sound)
        for start, end, _ in turns:
            kept[int(start * RATE) : int(end * RATE)] = self.sound[int(start * RATE) : int(end * RATE)]
        return kept


def encode(sound):
    """One packet for each 20 ms."""
    codec = av.CodecContext.create("libopus", "w")
    codec.sample_rate, codec.layout, codec.format, codec.bit_rate = RATE, "mono", "flt", 32_000
    codec.options = {"compression_level": "3"}
    frame = av.AudioFrame.from_ndarray(sound[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    return [bytes(packet) for packet in codec.encode(frame) + codec.encode(None)]


def source_id(people, name):
    return 1000 + people.index(name)


class Media:
    """Once started, it sends on every port all the time: silence, unless something is being played."""

    def __init__(self, network, janus, people):
        self._udp = network.udp
        self._janus = janus
        self._people = people
        self._ports = []
        self._room = secrets.randbelow(1 << 30) + 1
        self._silence = encode(np.zeros(RATE, np.float32))[-2]
        self._waiting = iter(())
        self._running = True
        self.speaking = []

    async def start(self):
        self._ports = await self._open()
        self._sender = asyncio.create_task(asyncio.to_thread(self._send))

    async def stop(self):
        if self._ports:
            self._running = False
            await self._sender

    async def play(self, speech):
        tracks = await asyncio.to_thread(self._tracks, speech)
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def frames():
            for index, packets in enumerate(zip(*tracks, strict=True)):
                yield speech.speakers_at(index * FRAME / RATE), packets
            loop.call_soon_threadsafe(done.set)

        self._waiting = frames()
        await done.wait()

    def _send(self):
        began, count = time.monotonic(), 0
        while self._running:
            self.speaking, packets = next(self._waiting, ([], [self._silence] * len(self._ports)))
            sources = self._sources()
            for ssrc, (port, packet) in enumerate(zip(self._ports, packets, strict=True), self._room):
                header = struct.pack("!BBHII", 0x80 | len(sources), OPUS, count % 65536, count * 960, ssrc)
                # Janus 1.1 cuts the sources out but leaves their count, so a second copy takes their place.
                listed = 2 * struct.pack(f"!{len(sources)}I", *sources)
                self._udp.sendto(header + listed + packet, ("127.0.0.1", port))
            count += 1
            time.sleep(max(0, began + count * FRAME / RATE - time.monotonic()))

    def _sources(self):
        return []


class Forwarded(Media):
    """As Meet: a few tracks, none of them tied to one person."""

    TRACKS = 2

    async def _open(self):
        media = [
            {"type": "audio", "mid": f"a{index}", "port": 0, "pt": OPUS, "codec": "opus"}
            for index in range(self.TRACKS)
        ]
        handle = await self._janus.attach("streaming")
        made = await self._janus.tell(handle, "create", type="rtp", id=self._room, media=media)
        return [stream["port"] for stream in made["stream"]["ports"]]

    def _tracks(self, speech):
        return [encode(speech.only(speech.turns[first :: self.TRACKS])) for first in range(self.TRACKS)]

    async def offer(self):
        handle = await self._janus.attach("streaming")
        return handle, (await self._janus.tell(handle, "watch", id=self._room))["jsep"]["sdp"]

    async def answer(self, handle, sdp):
        await self._janus.tell(handle, "start", {"type": "answer", "sdp": sdp})


class MixedTwice(Forwarded):
    """As Teams: one mix that lists its contributing sources, and a second track that repeats it late."""

    def _tracks(self, speech):
        mix, delay = encode(speech.sound), [self._silence] * 15
        return [mix + delay, delay + mix]

    def _sources(self):
        return [source_id(self._people, name) for name in self.speaking]

    async def offer(self):
        handle, sdp = await super().offer()
        # Janus would write header extensions over the list of sources.
        sdp = re.sub(r"a=extmap.*\n", "", sdp)
        return handle, re.sub(r"\bjanusa0\b", "mainAudio-1", sdp)


class Bridged(Media):
    """As Zoom: each participant is in a room of Janus's AudioBridge, which mixes them."""

    async def _open(self):
        handle = await self._janus.attach("audiobridge")
        await self._janus.tell(
            handle, "create", room=self._room, allow_rtp_participants=True, default_prebuffering=12
        )
        ports = []
        for name in self._people:
            handle = await self._janus.attach("audiobridge")
            rtp = {"ip": "127.0.0.1", "port": self._udp.getsockname()[1], "payload_type": OPUS}
            joined = await self._janus.tell(handle, "join", room=self._room, display=name, rtp=rtp, quality=1)
            ports.append(joined["rtp"]["port"])
        return ports

    def _tracks(self, speech):
        return [encode(speech.only([t for t in speech.turns if t[2] == name])) for name in self._people]

    async def offer(self):
        handle = await self._janus.attach("audiobridge")
        joined = await self._janus.tell(handle, "join", room=self._room, generate_offer=True, bitrate=32_000)
        return handle, joined["jsep"]["sdp"]

    async def answer(self, handle, sdp):
        await self._janus.tell(handle, "configure", {"type": "answer", "sdp": sdp})
