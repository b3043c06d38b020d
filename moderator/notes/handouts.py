"""The tasks that are handed out as a meeting winds up.

They are often said in passing, or in pieces ("and marketing, the user survey"), so they are told by the
words around them and by how near the end is. That is known only once the meeting is over.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moderator.notes.evidence import Evidence, gather
from moderator.notes.fluency import hashed
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import WEIGHTS, Floats
from moderator.notes.tasks import action_at
from moderator.notes.words import stems, words

WINDING_UP = 900.0
BUCKETS = 1 << 16
NEIGHBOURS = 4
FEATURES = 2 * BUCKETS + 6
LIKELY = 0.5
_DIRECTS = re.compile(
    r"'ll\b|\b(?:will|gonna|going to|ha(?:s|ve) to|needs? to|should|please|work(?:ing)? on|you (?:two|can|to)"
    r"|(?:can|could) you|look (?:at|into)|think about)\b",
    re.I,
)

Sparse = tuple[NDArray[np.int64], Floats]


def handed_out(
    sentences: Sequence[Sentence], speakers: Collection[str], folder: Path = WEIGHTS
) -> Iterator[Evidence]:
    """`sentences` run to the meeting's end."""
    model = dict(np.load(folder / "handouts.npz"))
    scores = [
        float(model["weight"][places] @ values + model["bias"])
        for places, values in features(sentences, model["rarity"])
    ]
    likely = [index for index, score in enumerate(scores) if score > np.log(LIKELY / (1 - LIKELY))]
    whole = [
        index
        for index in likely
        if _DIRECTS.search(sentences[index].text) and len(stems(sentences[index].text)) >= 2
    ]
    # A piece belongs to the nearest whole sentence.
    for nearest, run in groupby(
        likely, key=lambda index: min(whole, key=lambda w: abs(w - index), default=-1)
    ):
        if nearest >= 0:
            pieces = [sentences[index] for index in run if abs(index - nearest) <= NEIGHBOURS]
            action = action_at(sentences, nearest, speakers)
            support = gather("action", sentences, nearest, pieces).support
            yield replace(action, context=(), support=support) if support else action


def grams(sentence: Sentence) -> NDArray[np.int64]:
    said = words(sentence.text)
    return hashed([*said, *map(" ".join, pairwise(said))], BUCKETS)


def features(sentences: Sequence[Sentence], rarity: NDArray[np.floating]) -> Iterator[Sparse]:
    """For each sentence: its words and word pairs, its neighbours', its fullness and its place."""
    own = [(places, _unit(rarity[places])) for places in map(grams, sentences)]
    end = max([1.0, *(sentence.end for sentence in sentences)])
    for index, sentence in enumerate(sentences):
        around = [*own[max(0, index - NEIGHBOURS) : index], *own[index + 1 : index + 1 + NEIGHBOURS]]
        places, values = map(np.concatenate, zip(*around or [own[index]], strict=True))
        near, which = np.unique(places, return_inverse=True)
        left, share, content = end - sentence.start, sentence.start / end, len(stems(sentence.text))
        facts = [
            np.exp(-left / 120),
            np.exp(-left / 400),
            share > 0.8,
            share > 0.9,
            min(content, 6) / 6,
            not content,
        ]
        yield (
            np.concatenate([own[index][0], BUCKETS + near, np.arange(2 * BUCKETS, FEATURES)]),
            np.concatenate([own[index][1], 0.7 * _unit(np.bincount(which, values)), 0.3 * np.array(facts)]),
        )


def _unit(values: NDArray[np.number]) -> Floats:
    return np.asarray(values / max(1e-6, float(np.linalg.norm(values.astype(np.float32)))), np.float32)
