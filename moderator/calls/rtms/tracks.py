"""Zoom's audio messages as named tracks, with every stretch of speech in them once."""

import base64
import math
import time
import zlib
from bisect import bisect_right, insort
from dataclasses import dataclass

from moderator.audio import RATE, from_pcm, silence
from moderator.calls.rtms.protocol import Message
from moderator.outputs.text import one_line
from moderator.recent import Recent
from moderator.sources.pushed import PushedSound

# Longer than it takes to notice a dead socket, connect again and hear the replay.
REPLAY_SECONDS = 200.0
_SHARED_CONTENT = 2


@dataclass
class _Supply:
    stream: str
    end: float


class Tracks:
    def __init__(self, sound: PushedSound) -> None:
        self._sound = sound
        self._heard = Recent(REPLAY_SECONDS)
        self._supplies: dict[str, _Supply] = {}
        self._names: dict[object, str] = {}
        self._active: list[tuple[float, str]] = []
        # The least delay seen, which turns Zoom's stamps into times on our own clock.
        self._delay = math.inf
        self._pauses: list[tuple[float, float]] = []

    def name(self, user: Message) -> str | None:
        if name := one_line(user.get("user_name") or "")[:100]:
            self._names[user.get("user_id")] = name
        return self._names.get(user.get("user_id"))

    def takes_floor(self, event: Message) -> None:
        if name := self.name(event):
            insort(self._active, (event["timestamp"] / 1000, name))

    def record(self, on: bool) -> None:
        paused = bool(self._pauses) and self._pauses[-1][1] == math.inf
        if paused and on:
            self._pauses[-1] = (self._pauses[-1][0], time.monotonic())
        elif not paused and not on:
            self._pauses.append((time.monotonic(), math.inf))

    def hear(self, stream: str, content: Message) -> None:
        data, at = base64.b64decode(content["data"]), int(content["timestamp"]) / 1000
        user, shared = content.get("user_id"), content.get("source") == _SHARED_CONTENT
        track = f"{user}{' shared' if shared else ''}"
        if not self._heard.is_new((track, at, zlib.crc32(data))):
            return
        samples = from_pcm(data)
        supply = self._supplies.get(track)
        if supply and supply.stream != stream:
            # Two streams carry this call. One gives only what the other has not.
            doubled = max(0, round((supply.end - at) * RATE))
            samples, at = samples[doubled:], at + doubled / RATE
        if not len(samples):
            return
        seconds = len(samples) / RATE
        self._supplies[track] = _Supply(stream, at + seconds)
        self._delay = min(self._delay, time.monotonic() - at)
        # A replay can bring, after a pause, what was said during it.
        if any(start <= at + self._delay < end for start, end in self._pauses):
            samples = silence(len(samples))
        name = self.name(content) if user else None
        self._sound.push(samples, track, f"Shared by {name}" if name and shared else name, at)
        if not user and (position := bisect_right(self._active, at, key=lambda change: change[0])):
            self._sound.speaking(self._active[position - 1][1], seconds)
