"""Cuts a stream of sound into utterances of one speaker, at pauses and where another takes over."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from moderator.audio import RATE, Samples, silence
from moderator.speech.activity import FRAME, Activity, frames

# How much sound comes between two looks by the model: least when a turn may be ending, and most when nothing
# that it could find would be wanted sooner.
SHORT_STEP, STEP, LONG_STEP = frames(0.37), frames(0.74), frames(1.1)
LONGEST = frames(14.9)
SHORTEST = frames(0.2)
MARGIN = frames(0.25)
TAKEOVER = frames(0.4)
SCRAP = frames(1.0)
LOOKAHEAD = frames(0.45)
# The pause that ends an utterance, by its length so far. Whisper does better on long ones, so short ones
# wait for a real stop.
_LENGTHS, _PAUSES = (5, 8, 10.5), (1.0, 0.6, 0.1)
# A short pause that comes to light later than this is no place to cut: the turn would be late.
STALE = frames(1.5)
# Within this many frames of each other, two utterances shared several of the model's windows.
NEARBY = frames(5)


@dataclass(frozen=True)
class Utterance:
    """`same_voice` and `other_voices` hold the numbers of nearby utterances, as segmentation hears them."""

    number: int
    start: float
    end: float
    sound: Samples
    alone: Samples
    same_voice: int | None = None
    other_voices: tuple[int, ...] = ()


class Segmenter:
    """What it gives depends on the sound alone, not on how that is split into chunks."""

    def __init__(self, origin: float = 0.0) -> None:
        self._origin = origin
        self._activity = Activity()
        self._waiting: list[Samples] = []
        self._received = 0
        self._cursor = 0
        self._sound_used = 0
        self._count = 0
        self._step = STEP
        self._latest: dict[int, tuple[int, int]] = {}

    @property
    def now(self) -> float:
        return self._origin + min(self._activity.end * FRAME, self._received) / RATE

    def feed(self, samples: Samples) -> Iterator[list[Utterance]]:
        """The utterances that each whole step of sound brings to an end."""
        self._waiting.append(samples)
        self._received += len(samples)
        while self._received - self._activity.end * FRAME >= self._step * FRAME:
            step, *self._waiting = np.split(np.concatenate(self._waiting), [self._step * FRAME])
            self._activity.advance(step)
            self._step = LONG_STEP
            yield list(self._settled(closing=False))

    def close(self) -> list[Utterance]:
        rest = np.concatenate([*self._waiting, silence(STEP * FRAME)])
        self._activity.advance(rest[: len(rest) // FRAME * FRAME])
        return list(self._settled(closing=True))

    def in_progress(self) -> tuple[float, Samples] | None:
        """When the speech that has not ended yet began, and its sound so far."""
        heard = np.flatnonzero(self._activity.voices(self._cursor, self._activity.end).any(axis=1))
        if len(heard) < SHORTEST:
            return None
        first = self._cursor + int(heard[0])
        sound = self._activity.sound(max(first - MARGIN, self._sound_used), self._activity.end)
        return self._time(first), np.concatenate([sound.ravel(), *self._waiting])

    def _settled(self, closing: bool) -> Iterator[Utterance]:
        while True:
            voices = self._activity.voices(self._cursor, self._activity.end)
            heard = np.flatnonzero(voices.any(axis=1))
            if not len(heard):
                # Later windows may yet find speech near the edge.
                self._cursor = max(self._cursor, self._activity.end - frames(2))
                return
            first = self._cursor + int(heard[0])
            voices = voices[heard[0] :]
            slot, length = self._next(first, voices, closing)
            if length is None:
                self._step = _next_look(voices[:, slot])
                return
            self._cursor = first + length
            if voices[:length].any(axis=1).sum() >= SHORTEST:
                yield self._utterance(first, voices, length, slot)

    def _next(self, first: int, voices: NDArray[np.bool_], closing: bool) -> tuple[int, int | None]:
        """The slot that has the floor, and its utterance's length if that has ended."""
        lead = 0
        while True:
            slot = int(voices[lead : lead + frames(0.6)].sum(axis=0).argmax())
            length = self._length(first, voices, lead + np.flatnonzero(voices[lead:, slot]), closing)
            # A scrap that runs straight into other speech is most often its opening, in the wrong slot.
            if length is None or length >= SCRAP or not voices[length : length + MARGIN].any():
                return slot, length
            lead = length

    def _length(
        self, first: int, voices: NDArray[np.bool_], talking: NDArray[np.intp], closing: bool
    ) -> int | None:
        resumes = np.append(talking[1:], len(voices))
        gaps = resumes > talking + 1
        for stop, resume in zip((talking[gaps] + 1).tolist(), resumes[gaps].tolist(), strict=True):
            if stop > LONGEST or (len(voices) - stop < LOOKAHEAD and not closing):
                break
            pause = _ending_pause(stop)
            if len(voices) - stop > STALE and resume < len(voices):
                pause = 2 * STALE
            if resume - stop >= pause or voices[stop:resume].any(axis=1).sum() >= TAKEOVER:
                return int(stop)
        if len(voices) > LONGEST - STEP:
            return self._quietest(first, min(len(voices), LONGEST))
        return int(talking[-1]) + 1 if closing else None

    def _quietest(self, first: int, length: int) -> int:
        """The best place to cut someone who does not pause: near the end, so that the turn is not late."""
        search = frames(0.8)
        power = np.square(self._activity.sound(first + length - search, first + length)).mean(axis=1)
        return length - search + 3 + int(np.convolve(power, np.ones(7), "valid").argmin())

    def _utterance(self, first: int, voices: NDArray[np.bool_], length: int, slot: int) -> Utterance:
        last = first + length
        following = np.flatnonzero(voices[length : length + 2 * MARGIN].any(axis=1))
        tail = int(following[0]) // 2 if len(following) else min(MARGIN, len(voices) - length)
        sound = self._activity.sound(max(first - MARGIN, self._sound_used), last + tail)
        self._sound_used = last + tail
        alone = voices[:length, slot] & (voices[:length].sum(axis=1) == 1)

        # Someone who cut in began before the last utterance ended.
        earliest = max(last - LONGEST, self._latest.get(slot, (0, 0))[1], first - frames(3))
        quiet = np.flatnonzero(~self._activity.voices(earliest, first)[:, slot])
        onset = earliest + (int(quiet[-1]) + 1 if len(quiet) else 0)

        nearby = {other: number for other, (number, end) in self._latest.items() if first - end < NEARBY}
        self._count += 1
        self._latest[slot] = (self._count, last)
        return Utterance(
            number=self._count,
            start=self._time(onset),
            end=self._time(last),
            sound=sound.ravel(),
            alone=self._activity.sound(first, last)[alone].ravel(),
            same_voice=nearby.pop(slot, None),
            other_voices=tuple(nearby.values()),
        )

    def _time(self, frame: int) -> float:
        return round(min(self._origin + self._activity.seconds(frame), self.now), 2)


def _ending_pause(length: int) -> int:
    return frames(np.interp(length * FRAME / RATE, _LENGTHS, _PAUSES))


def _next_look(talking: NDArray[np.bool_]) -> int:
    """The frames until an utterance could be known to be over. `talking` is its speaker's activity."""
    stop = int(np.flatnonzero(talking)[-1]) + 1
    if (quiet := len(talking) - stop) > 0:
        return max(SHORT_STEP, _ending_pause(stop) - quiet + 3)
    return LONG_STEP if len(talking) < frames(_LENGTHS[1]) else STEP
