"""Whether a sentence is well formed, judged by its small words and endings, so that jargon does not count."""

import re
import zlib
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from moderator.notes.tagger import WEIGHTS
from moderator.notes.words import FUNCTION_WORDS

BUCKETS = 1 << 17
LONGEST_GRAM = 3
_TOKEN = re.compile(r"[^\W_]+(?:[.-][^\W_]+)*|'\w+|[^\w\s]")
_ENDING = re.compile(r"(?:ing|ed|ly|ion|ment|ity|ble|al|ive|er|(?<!s)s)$")


def fluency(text: str) -> float:
    """From 0 to 1: how much more like edited prose it is than like talk that restarts and trails off."""
    model, places = _model(), shapes(text)
    score = model["weight"][places].sum(dtype=float) / np.sqrt(len(places)) + model["bias"]
    return float(1 / (1 + np.exp(-score)))


def is_common_word(word: str) -> bool:
    """Whether it is usually written without a capital."""
    return not _common_words().isdisjoint({word.lower(), word.lower().removesuffix("s")})


def shapes(text: str) -> NDArray[np.int64]:
    tokens = ["<", *map(_shape, _TOKEN.findall(text)), ">"]
    runs = (
        " ".join(tokens[start : start + size])
        for size in range(1, LONGEST_GRAM + 1)
        for start in range(len(tokens) - size + 1)
    )
    return hashed(runs, BUCKETS)


def hashed(features: Iterable[str], buckets: int) -> NDArray[np.int64]:
    return np.unique(np.array([zlib.crc32(feature.encode()) % buckets for feature in features], np.int64))


def _shape(token: str) -> str:
    if token.lower() in FUNCTION_WORDS or not token[0].isalnum():
        return token.lower()
    if token[0].isdigit():
        return "9"
    return f"-{ending[0]}" if len(token) > 4 and (ending := _ENDING.search(token)) else "-"


@cache
def _model() -> dict[str, NDArray[np.float16]]:
    return dict(np.load(WEIGHTS / "fluency.npz"))


@cache
def _common_words() -> frozenset[str]:
    return FUNCTION_WORDS.union(_model()["common"].tobytes().decode().split())
