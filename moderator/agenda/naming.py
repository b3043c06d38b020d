"""Naming a stretch of talk by its key phrases."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from moderator.agenda.ear import Ear
from moderator.agenda.space import Heard, stem, stems_of, unit, words_of

CANDIDATES = 16
LEAST_RARITY = 0.4
LONGEST_PHRASE = 40
# What follows one of these is likely to be a noun.
_NOUN_MARKERS = frozenset(
    re.findall(r"\w+", "the a an my our your his her their this new about of for on with")
)


def key_phrases(ear: Ear, talk: Sequence[Heard], speakers: Iterable[str]) -> list[str]:
    """At most two, with no word in common. Speakers' names are never among them."""
    names = {word for speaker in speakers for word in stems_of(speaker)}
    counts: Counter[str] = Counter()
    times_said: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for heard in talk:
        for phrase, weight in _phrases(heard, names):
            spelling.setdefault(phrase.lower(), phrase)
            counts[phrase.lower()] += weight
            times_said[phrase.lower()] += 1
    # Two words that met only once are as likely to be a noun and its verb as a name for something.
    counts = Counter(
        {phrase: n for phrase, n in counts.items() if " " not in phrase or times_said[phrase] > 1}
    )
    centre = unit(np.sum([heard.subject for heard in talk], axis=0))

    def merit(phrase: str) -> float:
        likeness = float(ear.space.title_subjects(ear.vector(phrase)) @ centre)
        return likeness + 0.06 * math.log(counts[phrase])

    chosen: list[str] = []
    for phrase in sorted((phrase for phrase, _ in counts.most_common(CANDIDATES)), key=merit, reverse=True):
        if not set(stems_of(phrase)) & set(stems_of(" ".join(chosen))):
            chosen.append(spelling[phrase])
    return chosen[:2]


def _phrases(heard: Heard, names: set[str]) -> Iterator[tuple[str, int]]:
    """Telling words and pairs of them, each with a weight that favours rare nouns."""
    for clause in re.split(r"[.,;:?!。，？！]", heard.passage.text):
        words = words_of(clause)
        if words and words[0].istitle():
            words[0] = words[0].lower()
        rarity = [
            0.0 if stem(word) in names or re.search(r"['’]|^\d+$", word) else heard.words.get(stem(word), 0.0)
            for word in words
        ]
        for first in range(len(words)):
            marked = first > 0 and words[first - 1].lower() in _NOUN_MARKERS
            for last in range(first + 1, min(first + 1 + marked, len(words)) + 1):
                phrase = " ".join(words[first:last])
                if min(rarity[first:last]) >= LEAST_RARITY and len(phrase) <= LONGEST_PHRASE:
                    yield phrase, round(10 * max(rarity[first:last]) * (2 if marked else 1))
