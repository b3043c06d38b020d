"""Takes the loudspeakers' sound out of the microphone's.

Subtraction never removes a voice in the room, as gating the microphone could. What it misses is mixed
with the sound it echoes, so that is heard once either way.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from moderator.audio import RATE, Samples, silence

HISTORY = 4 * RATE
LONGEST_DELAY = int(0.6 * RATE)
FRAME = 4096
# The room's response is modelled from a little before the loudest echo until about 100 ms after.
LEAD, TAPS = 128, 1792
LEAST_COHERENCE = 0.25


class EchoCanceller:
    def __init__(self) -> None:
        self._microphone = silence(HISTORY)
        self._speakers = silence(HISTORY + LONGEST_DELAY)
        self._since_fit = 0
        self._delay = 0
        self._response: Samples | None = None

    def clean(self, microphone: Samples, speakers: Samples) -> Samples:
        count = len(microphone)
        self._microphone = np.concatenate([self._microphone[count:], microphone])
        self._speakers = np.concatenate([self._speakers[count:], speakers])
        self._since_fit += count
        if self._since_fit >= RATE // 2 and self._speakers[-RATE:].std() > 1e-4:
            self._since_fit = 0
            self._fit()
        if self._response is None:
            return microphone
        echo = np.convolve(self._delayed(count + TAPS - 1), self._response, "valid")
        cleaned = (microphone - echo).astype(np.float32)
        # A response that has gone stale, as when headphones are plugged in, would add an echo.
        return cleaned if cleaned @ cleaned < microphone @ microphone else microphone

    def _delayed(self, count: int) -> Samples:
        end = len(self._speakers) - self._delay
        return self._speakers[end - count : end]

    def _fit(self) -> None:
        size = 2 * HISTORY
        cross = np.fft.rfft(self._microphone, size) * np.fft.rfft(self._speakers[-HISTORY:], size).conj()
        # Phase alone gives a sharp peak at the delay, whatever the voice's spectrum.
        peak = int(np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-12))[:LONGEST_DELAY]).argmax())
        self._delay = max(0, peak - LEAD)
        heard, played = (
            np.fft.rfft(sliding_window_view(sound, FRAME)[:: FRAME // 2] * np.hanning(FRAME))
            for sound in (self._microphone, self._delayed(HISTORY))
        )
        played_power = np.square(np.abs(played)).sum(axis=0)
        transfer = (heard * played.conj()).sum(axis=0) / (played_power + 1e-5 * played_power.mean() + 1e-12)
        explained = (np.square(np.abs(transfer)) * played_power).sum() / (
            np.square(np.abs(heard)).sum() + 1e-12
        )
        self._response = (
            np.fft.irfft(transfer)[:TAPS].astype(np.float32) if explained > LEAST_COHERENCE else None
        )
