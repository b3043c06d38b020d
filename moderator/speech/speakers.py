"""Gives each utterance a speaker, once and for good.

No threshold here is in the units of a voice model. Pieces of one utterance show how far apart the prints
of one voice lie, in this room and with this model, and every distance is measured in that spread.
"""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from moderator.audio import RATE
from moderator.speech.segmenter import Utterance
from moderator.speech.voices import PIECE_SECONDS, Vectors

# A voice is new beyond NEW_VOICE spreads from every known one, plus DOUBT for each that rests on a second
# of sound, half as much for two, and so on. Noisy prints raise the doubt.
NEW_VOICE = 0.4
DOUBT = 0.5
# Where the known voices lie far apart, a new one must be further off too, up to SURELY_NEW.
SHARE_OF_GAP = 0.35
SURELY_NEW = 1.0
# How far segmentation's "same voice" or "another voice" moves a distance.
HINT = 0.3
# Two known voices that come within this share of that limit are one person.
REUNITE = 0.85
# They seem this much further apart for each time, up to twice, that segmentation heard them as two.
HEARD_APART = 0.1
SECONDS_TO_FOUND = 1.0
# With --speakers, a new voice is this much easier to accept below that number, and harder beyond it.
EXPECTED, UNEXPECTED = 0.75, 1.8


class SpeakerTracker:
    def __init__(self, expected: int | None = None, first_number: int = 1) -> None:
        self._expected = expected
        self._first_number = first_number
        self._sums: list[Vectors] = []
        self._seconds: list[float] = []
        # One person can be several known voices, under one label.
        self._labels: list[int] = []
        self._heard_apart = np.zeros((0, 0), np.float32)
        self._noise: deque[float] = deque(maxlen=200)
        self._recent: deque[tuple[int, int]] = deque(maxlen=16)

    def label(self, utterance: Utterance, prints: Vectors | None, substantial: bool) -> str:
        """An utterance that is not `substantial`, such as "mm-hm", never makes or alters a speaker."""
        seconds = len(utterance.alone) / RATE
        hints = self._hints(utterance)
        if prints is None:
            # Too short to tell: go by segmentation, and then by who has said most.
            speaker = int(np.lexsort((np.negative(self._seconds), hints))[0]) if self._sums else 0
        else:
            self._calibrate(prints, seconds)
            voice = prints.mean(axis=0) / np.linalg.norm(prints.mean(axis=0))
            trusted = substantial and seconds >= SECONDS_TO_FOUND
            speaker = self._choose(voice, seconds, hints, may_be_new=trusted)
            # Before any calibration a match is a guess, and learning from it could blend two voices.
            if trusted and (self._noise or not self._sums):
                self._learn(speaker, voice, seconds, hints)
        self._recent.append((utterance.number, speaker))
        return f"Speaker {self._first_number + (self._labels[speaker] if self._labels else 0)}"

    def state(self) -> dict[str, Any]:
        return {
            "sums": self._sums,
            "seconds": self._seconds,
            "labels": self._labels,
            "apart": self._heard_apart,
            "noise": self._noise,
            "first": self._first_number,
        }

    def restore(self, saved: Mapping[str, Any]) -> None:
        self._sums, self._seconds = list(saved["sums"]), saved["seconds"].tolist()
        self._labels = saved["labels"].tolist()
        self._heard_apart = saved.get("apart", np.zeros((len(self._sums),) * 2, np.float32))
        self._noise.extend(saved["noise"].tolist())
        self._first_number = int(saved["first"])

    def _hints(self, utterance: Utterance) -> Vectors:
        hints = np.zeros(max(1, len(self._sums)), np.float32)
        for number, speaker in self._recent:
            hints[speaker] += (number in utterance.other_voices) - (number == utterance.same_voice)
        return hints[: len(self._sums)]

    def _calibrate(self, prints: Vectors, seconds: float) -> None:
        """Noise is the length of sound at which a print is half voice and half chance."""
        if (count := len(prints)) > 1:
            agreement = np.clip(((prints @ prints.T).sum() - count) / (count * (count - 1)), 0.05, 0.9999)
            self._noise.extend([float(seconds / count * (1 - agreement) / agreement)] * (count - 1))

    def _choose(self, voice: Vectors, seconds: float, hints: Vectors, may_be_new: bool) -> int:
        if not self._sums:
            return 0
        heard, cosines = np.array(self._seconds, np.float32), self._voices() @ voice
        if not self._noise:
            return int(cosines.argmax())
        distances = self._distances(cosines, seconds, heard) + HINT * hints
        doubt = DOUBT * np.sqrt(max(1.0, float(np.median(self._noise))))
        limits = self._limit() + doubt * (1 / seconds + 1 / heard)
        if self._expected:
            limits *= EXPECTED if len(set(self._labels)) < self._expected else UNEXPECTED
        return len(heard) if may_be_new and (distances > limits).all() else int(distances.argmin())

    def _voices(self) -> Vectors:
        unit: Vectors = np.array(self._sums) / np.linalg.norm(self._sums, axis=1, keepdims=True)
        return unit

    def _gaps(self) -> Vectors:
        """The distance between each two known voices."""
        heard, voices = np.array(self._seconds, np.float32), self._voices()
        return self._distances(voices @ voices.T, heard[:, None], heard)

    def _limit(self) -> float:
        labels = np.array(self._labels)
        apart = self._gaps()[labels[:, None] != labels]
        return (
            float(np.clip(SHARE_OF_GAP * np.median(apart), NEW_VOICE, SURELY_NEW))
            if len(apart)
            else NEW_VOICE
        )

    def _reunite(self, speaker: int) -> None:
        """A voice that was taken for two people goes on under the label it has had longer."""
        if not self._noise:
            return
        gaps = self._gaps()[speaker] + HEARD_APART * np.clip(self._heard_apart[speaker], 0, 2)
        close = np.flatnonzero(gaps < REUNITE * self._limit())
        twins = {self._labels[voice] for voice in (speaker, *close)}
        label = max(twins, key=lambda label: np.array(self._seconds)[np.array(self._labels) == label].sum())
        self._labels = [label if old in twins else old for old in self._labels]

    def _distances(self, cosines: Vectors, seconds: float | Vectors, other_seconds: Vectors) -> Vectors:
        """In spreads, and as they would be if both sides had been heard at length."""
        noise = float(np.median(self._noise))
        similarity = cosines * np.sqrt((1 + noise / seconds) * (1 + noise / other_seconds))
        distances: Vectors = (1 - similarity) * (noise + PIECE_SECONDS) / noise
        return distances

    def _learn(self, speaker: int, voice: Vectors, seconds: float, hints: Vectors) -> None:
        if speaker == len(self._sums):
            self._sums.append(np.zeros_like(voice))
            self._seconds.append(0.0)
            self._labels.append(speaker)
            self._heard_apart = np.pad(self._heard_apart, (0, 1))
        self._heard_apart[speaker, : len(hints)] += np.sign(hints)
        self._heard_apart[:, speaker] = self._heard_apart[speaker]
        self._sums[speaker] = self._sums[speaker] + seconds * voice
        self._seconds[speaker] += seconds
        self._reunite(speaker)
