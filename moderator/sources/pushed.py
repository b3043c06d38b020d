"""Live sound that is handed to us: a call's tracks, or audio sent to the server."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from moderator.audio import RATE, Samples, loudness, silence
from moderator.events import Notice
from moderator.sources.floor import Floor
from moderator.sources.spool import Spool

BLOCK = RATE // 20
# How long past due a track's next sound may be, before that track is taken to have fallen silent.
PATIENCE_SECONDS = 0.5
# Stamps wobble. A chunk stamped this near to the end of its track's last one simply follows it.
JITTER = RATE // 10
# No track may run further ahead of the mix, and a longer gap in the stamps is taken for a change of clock.
MOST_AHEAD = 30 * RATE


@dataclass
class _Track:
    end: int
    quiet_from: float
    """When to stop waiting for more, on the monotonic clock."""


class PushedSound:
    """Mixes any number of tracks. Sound that comes late is heard late, never dropped. Use it from any thread.

    `overhears` is for a microphone, which may be forgotten in a room: a long silence then pauses the meeting.
    """

    live = True
    paced = True

    def __init__(self, spool_folder: Path, overhears: bool = False) -> None:
        self._spool = Spool(spool_folder)
        self._floor = Floor()
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._failure: OSError | None = None
        self._tracks: dict[str, _Track] = {}
        self._unmixed = silence(0)
        self._mixed = round(self._spool.recovered_seconds * RATE)
        self._clock_offset: int | None = None
        self.overhears = overhears
        self.on_record = True
        self.level = 0.0
        self.patience = PATIENCE_SECONDS
        # Set while a sender reconnects that will repeat what was missed, so that no silence takes its place.
        self.held = False

    @property
    def heard(self) -> float:
        return self._mixed / RATE

    def push(
        self, samples: Samples, track: str = "", name: str | None = None, at: float | None = None
    ) -> None:
        """`name` is the participant whose own track this is. `at` is when the samples began, in seconds on a
        clock that all tracks share; without it they follow the track's last samples."""
        with self._lock:
            if self._stopped.is_set():
                return
            samples = samples if self.on_record else silence(len(samples))
            start = self._place(track, at)
            end = start + len(samples)
            self._unmixed = np.pad(self._unmixed, (0, max(0, end - self._mixed - len(self._unmixed))))
            self._unmixed[start - self._mixed : end - self._mixed] += samples
            self._tracks[track] = _Track(end, time.monotonic() + len(samples) / RATE + self.patience)
            if name:
                self._floor.hear(name, start / RATE, samples)
            self._release(len(self._unmixed) - MOST_AHEAD)

    def speaking(self, name: str, seconds: float, ago: float = 0.0) -> None:
        """The platform says that `name` spoke for `seconds`, ending `ago` before the newest sound."""
        with self._lock:
            if self.on_record:
                end = (self._mixed + len(self._unmixed)) / RATE - ago
                self._floor.mark(name, end - seconds, end)

    def talkers(self, start: float, end: float) -> dict[str, float]:
        with self._lock:
            return self._floor.shares(start, end)

    def start(self, tell: Callable[[Notice], None]) -> None:
        threading.Thread(target=self._mix, daemon=True).start()

    def read(self) -> Samples | None:
        return self._spool.get()

    def stop(self) -> None:
        self._stopped.set()

    def _place(self, track: str, at: float | None) -> int:
        follows = max(self._mixed, self._tracks[track].end) if track in self._tracks else self._mixed
        if at is None:
            return follows
        stamp, newest = round(at * RATE), self._mixed + len(self._unmixed)
        if self._clock_offset is None or stamp + self._clock_offset > newest + MOST_AHEAD:
            self._clock_offset = newest - stamp
        self._clock_offset = max(self._clock_offset, self._mixed - stamp)
        wanted = stamp + self._clock_offset
        return wanted if wanted > follows + JITTER else follows

    def _mix(self) -> None:
        while not self._stopped.wait(BLOCK / RATE):
            if self.held:
                continue
            with self._lock:
                now = time.monotonic()
                self._tracks = {
                    key: track
                    for key, track in self._tracks.items()
                    if track.end > self._mixed or now < track.quiet_from
                }
                flowing = [t.end for t in self._tracks.values() if now < t.quiet_from]
                # With nothing flowing, silence keeps the meeting's clock going.
                self._release(min(flowing) - self._mixed if flowing else max(BLOCK, len(self._unmixed)))
        with self._lock:
            self._release(len(self._unmixed))
        self._spool.close(self._failure)

    def _release(self, count: int) -> None:
        if count <= 0 or self._failure:
            return
        block, self._unmixed = self._unmixed[:count], self._unmixed[count:]
        block = np.pad(block, (0, count - len(block)))
        self._mixed += count
        self.level = loudness(block)
        try:
            self._spool.put(block)
        except OSError as error:
            self._failure = error
            self._stopped.set()
