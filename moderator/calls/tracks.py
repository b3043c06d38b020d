"""Chooses which of a page's audio tracks to hear, since some only repeat others."""

import base64
import math
import time

import numpy as np

from moderator.audio import Samples, silence
from moderator.calls.page import Chunk
from moderator.sources.floor import QUIET
from moderator.sources.resampler import Resampler

# A copy trails its original by far less than this.
SECONDS_PREFERRED = 3.0


class Tracks:
    """Prefers the platform's main mix, then other WebRTC tracks, then Web Audio, each while it has sound."""

    def __init__(self, main_track: str | None) -> None:
        self._main_track = main_track
        self._resamplers: dict[tuple[str, int], Resampler] = {}
        self._sounded: dict[int, float] = {}

    @property
    def last_sound(self) -> float:
        return max(self._sounded.values(), default=-math.inf)

    def choose(self, chunks: list[Chunk]) -> dict[str, Samples]:
        """Each track's sound by its key. A track that is passed over gives silence, to keep its place."""
        now = time.monotonic()
        ranked = [(self._rank(chunk), chunk.key, self._samples(chunk)) for chunk in chunks]
        for rank, _, samples in ranked:
            if len(samples) and np.std(samples) > QUIET:
                self._sounded[rank] = now
        sounding = [rank for rank, last in self._sounded.items() if now - last < SECONDS_PREFERRED]
        best = min(sounding or [rank for rank, _, _ in ranked], default=0)
        return {key: samples if rank == best else silence(len(samples)) for rank, key, samples in ranked}

    def _rank(self, chunk: Chunk) -> int:
        if chunk.route == "webaudio":
            return 2
        return 0 if self._main_track and chunk.id.startswith(self._main_track) else 1

    def _samples(self, chunk: Chunk) -> Samples:
        if (key := (chunk.key, chunk.rate)) not in self._resamplers:
            self._resamplers[key] = Resampler(chunk.rate)
        return self._resamplers[key].convert(base64.b64decode(chunk.pcm))
