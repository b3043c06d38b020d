"""How alike texts are, and which few stand best for many."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moderator.inference.sentences import sentence_encoder
from moderator.notes.words import stems

_BUCKETS = 2048


def vectors(texts: Sequence[str], english: bool = True) -> NDArray[np.float32]:
    """Unit rows: sentence vectors for English, and bags of word beginnings for any other language."""
    if english:
        return sentence_encoder().vectors(texts)
    rows = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(rows, texts, strict=True):
        for stem in stems(text):
            # In any language the long words tend to be the telling ones.
            row[zlib.crc32(stem[:6].encode()) % _BUCKETS] = min(len(stem), 8)
    unit: NDArray[np.float32] = rows / np.maximum(1e-6, np.linalg.norm(rows, axis=1, keepdims=True))
    return unit


def likeness(first: str, second: str) -> float:
    one, other = vectors([first, second])
    return float(one @ other)


def varied_best(rows: NDArray[np.float32], worth: NDArray[np.float32], count: int) -> list[int]:
    """The positions, in order, of `count` rows of high worth that do not repeat each other."""
    chosen: list[int] = []
    for _ in range(min(count, len(rows))):
        repeats = (rows @ rows[chosen].T).max(axis=1, initial=0.4) - 0.4
        gain = worth - 1.5 * repeats
        gain[chosen] = -np.inf
        chosen.append(int(gain.argmax()))
    return sorted(chosen)


def representative(texts: Sequence[str], count: int, english: bool = True) -> list[int]:
    if len(texts) <= count:
        return list(range(len(texts)))
    rows = vectors(texts, english)
    return varied_best(rows, rows @ rows.mean(axis=0), count)
