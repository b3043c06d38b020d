"""Live sound at any rate, as the sound that the program hears."""

import av
import numpy as np

from moderator.audio import RATE, Samples, from_pcm, silence


class Resampler:
    """For one track, since it holds back the end of each piece until the next."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._resampler = av.AudioResampler("flt", "mono", RATE)

    def convert(self, pcm: bytes) -> Samples:
        """Takes 16-bit mono PCM."""
        if not pcm:
            return silence(0)
        frame = av.AudioFrame.from_ndarray(from_pcm(pcm)[None], "flt", "mono")
        frame.sample_rate = self._rate
        parts = [part.to_ndarray()[0] for part in self._resampler.resample(frame)]
        return np.concatenate([silence(0), *parts])
