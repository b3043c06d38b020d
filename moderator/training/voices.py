"""Trains the built-in voice model's head, from a folder of recordings with a subfolder for each speaker."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rich.progress import track
from scipy.signal import butter, fftconvolve, lfilter, resample_poly, sosfilt

from moderator.audio import RATE, Samples
from moderator.errors import UserError
from moderator.sources.recording import Recording
from moderator.speech.voices import Vectors, WhisperStatistics

# Played faster or slower, a voice is another voice. That makes five speakers of each.
SPEEDS = (0.86, 0.93, 1.0, 1.07, 1.15)
DIMENSIONS = 160
SHRINKAGE = 0.1


def train(folder: Path, target: Path, seed: int = 0) -> None:
    mean, projection = fit(list(speaker_statistics(folder, np.random.default_rng(seed))))
    np.savez_compressed(target, mean=mean, projection=projection.astype(np.float16))


def speaker_statistics(folder: Path, random: np.random.Generator) -> Iterator[Vectors]:
    speakers = sorted({file.parent for file in folder.glob("*/*") if file.suffix != ".txt"})
    if len(speakers) < 2:
        raise UserError(f"{folder} needs a subfolder of recordings for each of at least two speakers.")
    statistics = WhisperStatistics()
    for speaker in track(speakers, "Listening"):
        files = sorted(file for file in speaker.iterdir() if file.suffix != ".txt")
        sound = np.concatenate([chunk for file in files for chunk in Recording(file)])
        for speed in SPEEDS:
            voice = resample_poly(sound, 100, round(100 * speed))
            # Each voice keeps one room, as in a meeting, where the room helps to tell callers apart.
            voice = _in_a_room(voice, random)
            yield np.concatenate([statistics(_piece(voice, random)[None]) for _ in range(80)])


def fit(speakers: list[Vectors]) -> tuple[Vectors, Vectors]:
    """Shrink what varies within a speaker, then keep the directions in which speakers still differ."""
    rows = np.concatenate(speakers).astype(np.float64)
    mean = rows.mean(axis=0)
    within = np.concatenate([speaker - speaker.mean(axis=0) for speaker in speakers]).astype(np.float64)
    scale = within.std(axis=0) + 1e-4
    covariance = (1 - SHRINKAGE) * np.cov((within / scale).T) + SHRINKAGE * np.eye(len(scale))
    variances, axes = np.linalg.eigh(covariance)
    whiten = axes / np.sqrt(variances) / scale[:, None]
    _, directions = np.linalg.eigh(np.cov(((rows - mean) @ whiten).T))
    return mean.astype(np.float32), (whiten @ directions[:, -DIMENSIONS:]).astype(np.float32)


def _in_a_room(voice: Samples, random: np.random.Generator) -> Samples:
    if random.random() < 0.5:
        decay = np.exp(-np.arange(RATE // 3) / (RATE * random.uniform(0.02, 0.07)))
        response = random.normal(size=len(decay)) * decay * random.uniform(0.005, 0.04)
        response[0] = 1
        voice = fftconvolve(voice, response)[: len(voice)]
    if random.random() < 0.2:
        voice = sosfilt(butter(6, (250, 3600), "bandpass", fs=RATE, output="sos"), voice)
    return voice


def _piece(voice: Samples, random: np.random.Generator) -> Samples:
    """One to three seconds, under noise of a random colour and level, and a little tilted in tone."""
    length = int(random.uniform(1, 3) * RATE)
    start = random.integers(len(voice) - length)
    piece = lfilter([1, random.uniform(-0.3, 0.3)], [1], voice[start : start + length])
    noise = lfilter([1], [1, -random.uniform(0, 0.99)], random.normal(size=length))
    noisy: Samples = piece + noise / noise.std() * voice[::50].std() * 10 ** (-random.uniform(12, 50) / 20)
    return noisy.astype(np.float32)
