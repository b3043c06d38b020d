"""Choosing the sentences that are worth a note."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from moderator.notes.evidence import leans_on_context
from moderator.notes.likeness import varied_best, vectors
from moderator.notes.moves import Move
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import tagger
from moderator.notes.words import length, stems

WORDS_TO_A_NOTE = 160
SHORTLIST = 5
LEAST_WORTH = 0.08
_NOTEWORTHY = {
    Move.SAY: 1.0,
    Move.DONE: 0.9,
    Move.OPEN: 0.8,
    Move.PROPOSE: 0.7,
    Move.REJECT: 0.4,
    Move.ASK: 0.3,
}


def noteworthy(
    sentences: Sequence[Sentence], count: int, english: bool, topic: str = "", known: Sequence[str] = ()
) -> list[Sentence]:
    """Up to `count` sentences that matter, are central to the talk and its `topic`, and are not `known`."""
    # Whole meetings are skimmed too, so the tagger reads only the fuller sentences.
    fullest = sorted(sentences, key=lambda sentence: -_fullness(sentence))[: 4 * SHORTLIST * count]
    rated = {sentence: _worth(sentence) if english else _fullness(sentence) for sentence in fullest}
    best = sorted(rated, key=lambda sentence: -rated[sentence])[: SHORTLIST * count]
    shortlist = sorted((sentence for sentence in best if rated[sentence] >= LEAST_WORTH), key=lambda s: s.key)
    if not shortlist:
        return []
    rows = vectors([sentence.gist for sentence in shortlist], english)
    worth = np.array([rated[sentence] for sentence in shortlist], np.float32) + 0.6 * rows @ rows.mean(axis=0)
    if topic:
        worth += 0.6 * rows @ vectors([topic], english)[0]
    if known:
        worth -= 1.5 * ((rows @ vectors(known, english).T).max(axis=1, initial=0.55) - 0.55)
    return [shortlist[position] for position in varied_best(rows, worth, count)]


def _fullness(sentence: Sentence) -> float:
    """From 0 to 1: enough content to say something, in few enough words to say one thing."""
    content = len(set(stems(sentence.gist)))
    return 0.0 if content < 2 else min(1.0, content / 8) * math.exp(-max(0, length(sentence.gist) - 32) / 50)


def _worth(sentence: Sentence) -> float:
    moves = tagger().moves(sentence)
    informs = sum(float(moves[move]) * weight for move, weight in _NOTEWORTHY.items())
    standing = 0.75 if leans_on_context(sentence) else 1.0
    return informs * standing * math.sqrt(tagger().salience(sentence) * _fullness(sentence))


def portions(sentences: Sequence[Sentence]) -> Iterator[tuple[Sequence[Sentence], int]]:
    """The talk in even parts, so that notes cover all of it, and how many notes each part gets."""
    words = sum(length(sentence.text) for sentence in sentences)
    parts = math.ceil(words / (3 * WORDS_TO_A_NOTE))
    for part in range(parts):
        portion = sentences[part * len(sentences) // parts : (part + 1) * len(sentences) // parts]
        yield portion, max(1, round(words / parts / WORDS_TO_A_NOTE))
