"""Sound as the whole program handles it: mono float32 at 16 kHz."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]


def silence(count: int) -> Samples:
    return np.zeros(count, np.float32)


def loudness(samples: Samples) -> float:
    """From 0, at -60 dB of full scale or less, to 1."""
    power = float(np.mean(np.square(samples))) if len(samples) else 0.0
    return float(np.clip(1 + np.log10(power + 1e-12) / 6, 0, 1))


def to_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def from_pcm(data: bytes) -> Samples:
    return np.frombuffer(data, "<i2", count=len(data) // 2).astype(np.float32) / np.float32(32767)
