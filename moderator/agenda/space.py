"""What the networks hear: passages and agenda items as vectors and weighted words."""

import math
import re
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from moderator.agenda import cues
from moderator.agenda.passages import Passage
from moderator.errors import UserError

Floats = NDArray[np.float32]

WORK, SMALL_TALK, PROCEDURE = range(3)
# Words more frequent than this say nothing about a subject; unknown ones are taken to be this rare.
COMMON, RARE = 1e-3, 2e-6
PHRASE_BUCKETS = 2048


@dataclass(frozen=True)
class Heard:
    """A passage with its encoder `vector`, and that vector with manner of speech taken out: `subject`."""

    passage: Passage
    vector: Floats
    subject: Floats
    words: dict[str, float]
    kinds: Floats
    cues: tuple[bool, ...]
    # The logit that it is worded like the opening of a topic.
    opens: float


@dataclass(frozen=True)
class Space:
    talk_mean: Floats
    title_mean: Floats
    whitening: Floats
    # A softmax layer over WORK, SMALL_TALK and PROCEDURE; the last row is its bias.
    kinds: Floats
    # A logistic layer over `phrasing`, with its bias last.
    opener: Floats
    # Subjects that come up at work and outside it, and the names that agendas give them.
    subjects: Floats
    at_work: NDArray[np.bool_]
    names: NDArray[np.float16]
    named: NDArray[np.int64]
    stems: NDArray[np.str_]
    frequencies: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as arrays:
                return cls(**arrays)
        except (OSError, ValueError, TypeError) as error:
            raise UserError(f"{path} is missing, or was not made by `moderator train relevance`.") from error

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{name: getattr(self, name) for name in self.__dataclass_fields__})

    def hear(self, passage: Passage, vector: Floats) -> Heard:
        odds = np.exp(vector @ self.kinds[:-1] + self.kinds[-1])
        return Heard(
            passage=passage,
            vector=vector,
            subject=unit((vector - self.talk_mean) @ self.whitening),
            words=self.weighted_words(passage.text),
            kinds=odds / odds.sum(),
            cues=(steering := cues.steering(passage.text)),
            opens=float(self.phrasing(passage.text, vector, steering) @ self.opener[:-1] + self.opener[-1]),
        )

    def phrasing(self, text: str, vector: Floats, steering: tuple[bool, ...]) -> Floats:
        """How a passage is put: its everyday words and pairs of them, hashed, beside its vector and cues."""
        words = [word if self._rarity.get(word, 1.0) < 0.6 else "_" for word in stems_of(text)]
        phrases = np.zeros(PHRASE_BUCKETS, dtype=np.float32)
        for phrase in (*words, *map(" ".join, pairwise(words))):
            phrases[zlib.crc32(phrase.encode()) % PHRASE_BUCKETS] = 1
        return np.concatenate([phrases, 5 * vector, 3 * np.array(steering)], dtype=np.float32)

    def title_subjects(self, vectors: Floats) -> Floats:
        return unit((vectors - self.title_mean) @ self.whitening)

    def expanded_subjects(self, vectors: Floats) -> Floats:
        """A title like "Swag" also stands for what people say under titles like it."""
        likeness = np.zeros((len(vectors), len(self.subjects)), dtype=np.float32)
        np.maximum.at(likeness.T, self.named, self.names @ vectors.T)
        best = likeness.max(axis=1, keepdims=True)
        usual_talk = unit(np.exp(15 * (likeness - best)) @ self.subjects)
        return unit(self.title_subjects(vectors) + np.clip((best - 0.35) / 0.4, 0, 1) * usual_talk)

    def weighted_words(self, text: str) -> dict[str, float]:
        """Stems, each weighted by its rarity from 0 to 1. Common ones are left out."""
        return {word: weight for word in stems_of(text) if (weight := self._rarity.get(word, 1.0)) > 0}

    @cached_property
    def _rarity(self) -> dict[str, float]:
        weights = np.minimum(1, np.log(COMMON / self.frequencies) / math.log(COMMON / RARE))
        return dict(zip(self.stems.tolist(), weights.tolist(), strict=True))


class ForeignSpace(Space):
    """For languages whose word frequencies are not known. In most, long words are the rare ones."""

    def weighted_words(self, text: str) -> dict[str, float]:
        return {word: (len(word) - 3) / 5 for word in stems_of(text) if len(word) > 3}


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-6))
    return scaled


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]{2,}(?:['’][^\W_]+)?", text)


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in words_of(text)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Crude, but a recogniser's spelling defeats anything finer."""
    return re.sub(r"(?<=...)(?:['’]s|ies|ing|ed|es|e|(?<!s)s|y)$", "", word.lower().replace("’", "'"))[:7]
