"""Hearing that a line has only words which were said, but one of them in another's place.

An entailment model seldom notices that. This is a logistic layer, fitted to ConFiT's negatives.
"""

import json
from collections import Counter
from functools import cache

from moderator.notes.words import FUNCTION_WORDS, REPORTING_STEMS, stem, stems, words
from moderator.paths import bundled

WEIGHTS = bundled("models/writer") / "swaps.json"


def has_swapped_word(claim: str, said: str) -> bool:
    *weights, bias = _weights()
    return (
        bias + sum(weight * sign for weight, sign in zip(weights, swap_signs(claim, said), strict=True)) > 0
    )


def swap_signs(claim: str, said: str) -> list[int]:
    """Counts of content words: used more often than said, kept from every neighbour that they had, or
    standing where another word was said, judging by both neighbours, the two before or the two after."""
    written, spoken = (["", "", *map(stem, words(text)), "", ""] for text in (claim, said))
    telling = [place for place, word in enumerate(words(claim), 2) if word not in FUNCTION_WORDS]
    telling = [place for place in telling if written[place] not in REPORTING_STEMS]
    content, spoken_content = set(stems(said)), Counter(spoken)

    def found_at(place: int, *offsets: int) -> set[str]:
        """The words said that have the neighbours at `offsets` which this one has in the line."""
        others = range(2, len(spoken) - 2)
        return {spoken[at] for at in others if all(spoken[at + by] == written[place + by] for by in offsets)}

    def displaces(place: int, *offsets: int) -> bool:
        return written[place] not in (found := found_at(place, *offsets)) and bool(found & content)

    return [
        (Counter(written[place] for place in telling) - spoken_content).total(),
        sum(written[place] not in found_at(place, -1) | found_at(place, 1) for place in telling),
        *(sum(displaces(place, *pair) for place in telling) for pair in ((-1, 1), (-2, -1), (1, 2))),
    ]


@cache
def _weights() -> list[float]:
    return list(json.loads(WEIGHTS.read_bytes()))
