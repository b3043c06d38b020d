"""Choosing the sentences for a broad question, such as "What did Ana think of the plan?"."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from moderator.notes.clarity import clarity
from moderator.notes.evidence import MOST_CITED, turns_of
from moderator.notes.fluency import fluency
from moderator.notes.locate import Floats, Search
from moderator.notes.points import tidied
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import WEIGHTS
from moderator.notes.words import length, stems, words

CANDIDATES = 150
DIGEST_WORDS = 50
# Against the fitted weights, whose scores are the share of a sentence's words that a summary would use.
RERANKER_WEIGHT = 0.08
REPEAT_WEIGHT = 0.5
# A summary also draws on what others said, but someone who asks about a person wants that person's words.
SPEAKER_WEIGHT = 0.05
_PERSONAL = re.compile(r"\b(?:i|me|my|you|your)\b", re.I)
_WRITTEN = re.compile(r"\b(?:the|and|to|of)\b")


def digest(search: Search) -> list[Sentence]:
    """In the order spoken."""
    places, rows = candidates(search)
    if not places:
        return []
    answers = np.maximum(search.relevance[places] - search.relevance.max(), -12) / 12
    scores = rows @ _weights() + RERANKER_WEIGHT * answers
    named = _named(search.question, search.sentences)
    worth = {
        search.sentences[place]: float(score) + SPEAKER_WEIGHT * (search.sentences[place].speaker in named)
        for place, score in zip(places, scores, strict=True)
    }
    left = sorted(worth, key=lambda sentence: -worth[sentence])[:25]
    chosen: list[Sentence] = []
    said: set[str] = set()

    def gain(sentence: Sentence) -> float:
        repeated = len(said.intersection(stems(sentence.text))) / (length(sentence.text) + 4)
        return worth[sentence] - REPEAT_WEIGHT * repeated

    while left and sum(length(tidied(sentence.gist)) for sentence in chosen) < DIGEST_WORDS:
        left.remove(best := max(left, key=gain))
        if len(turns_of([*chosen, best])) <= MOST_CITED:
            chosen.append(best)
            said.update(stems(best.text))
    return sorted(chosen, key=lambda sentence: sentence.key)


def candidates(search: Search) -> tuple[list[int], Floats]:
    """The places of the sentences near the question's words, and a row of features for each."""
    near = search.nearness / max(1e-9, search.nearness.max())
    # A speck of talk that answers well may lie far from where the question's words are thickest.
    best = np.argsort(-search.relevance, kind="stable")[: 10 if search.reranked else 0]
    ranked = np.argsort(-near, kind="stable")[:CANDIDATES]
    places = [int(place) for place in np.union1d(ranked, best) if len(search.said[place]) >= 3]
    recurring: Counter[str] = Counter()
    for place in np.flatnonzero(near > 0.5).tolist():
        recurring.update(dict.fromkeys(search.said[place], near[place] ** 6))
    asked, named = set(stems(search.question)), _named(search.question, search.sentences)
    rows = []
    for place in places:
        sentence, content = search.sentences[place], search.said[place]
        text = tidied(sentence.gist) or sentence.gist
        size = length(text) + 4
        rows.append(
            [
                near[place],
                search.matches[place],
                search.matches[max(0, place - 6) : place].max(initial=0),
                sum(np.log1p(recurring[stem]) for stem in content) / size,
                len(asked.intersection(content)) / size,
                len(content) / size,
                sentence.speaker in named,
                len(_PERSONAL.findall(text)) / size,
                len(_WRITTEN.findall(text)) / size,
                fluency(text),
                clarity(text) ** 0.5,
                np.log(size) / 3,
            ]
        )
    return places, np.array(rows, float)


def _named(question: str, sentences: Sequence[Sentence]) -> set[str]:
    """The speakers whose names the question shares most of."""
    asked = set(words(re.sub(r"\ba\b", "", question)))
    shared = {
        name: len(asked.intersection(words(name)) - {"the", "of", "and"})
        for name in {s.speaker for s in sentences}
    }
    return {name for name, count in shared.items() if count == max(1, *shared.values())}


@cache
def _weights() -> Floats:
    weights: Floats = np.load(WEIGHTS / "digest.npy")
    return weights
