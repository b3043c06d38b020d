"""Choosing the sentences that are worth a note."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from moderator.notes.evidence import leans_on_context
from moderator.notes.likeness import varied_best, vectors
from moderator.notes.moves import Move
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import tagger
from moderator.notes.words import length, stems

WORDS_TO_A_NOTE = 180
SHORTLIST = 5
LEAST_WORTH = 0.06
_NOTEWORTHY = {
    Move.SAY: 1.0,
    Move.DONE: 0.9,
    Move.OPEN: 0.8,
    Move.PROPOSE: 0.7,
    Move.REJECT: 0.4,
    Move.ASK: 0.3,
}


_MUDDLED = re.compile(
    r"…|\.\.\.|—|^(?:If|To)\b|\blike[,.]|\b(?:yeah|okay|sorry|(?:kind|sort) of|I guess|I (?:don't know|dunno)"
    r"|whatever|stuff|or something|you know|those|that one|here"
    r"|I(?:'ll| will)|let's|(?:talk|chat) about|agenda|slides?|the chat|th(?:e|is) call)\b",
    re.I,
)
_SPECIFIC = re.compile(r"\d| [A-Z]\w|\b(?:percent|hundred|thousand|million|because|problem|concern)")


def noteworthy(
    sentences: Sequence[Sentence], count: int, english: bool, topic: str = "", known: Sequence[str] = ()
) -> list[Sentence]:
    """Up to `count` sentences that matter, are central to the talk and its `topic`, and are not `known`."""
    # Whole meetings are skimmed too, so the tagger reads only the fuller sentences.
    fullest = sorted(sentences, key=lambda sentence: -_fullness(sentence))[: 4 * SHORTLIST * count]
    rated = {sentence: _worth(sentence) if english else _fullness(sentence) for sentence in fullest}
    best = sorted(rated, key=lambda sentence: -rated[sentence])[: SHORTLIST * count]
    shortlist = sorted((sentence for sentence in best if rated[sentence] >= LEAST_WORTH), key=lambda s: s.key)
    count = min(count, max(1, sum(rated[sentence] >= 3 * LEAST_WORTH for sentence in shortlist)))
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
    return 0.0 if content < 2 else min(1.0, content / 8) * math.exp(-max(0, length(sentence.gist) - 30) / 25)


def _worth(sentence: Sentence) -> float:
    moves = tagger().moves(sentence)
    informs = sum(float(moves[move]) * weight for move, weight in _NOTEWORTHY.items())
    return informs * _clarity(sentence) * math.sqrt(tagger().salience(sentence) * _fullness(sentence))


def _clarity(sentence: Sentence) -> float:
    """How well it would read to someone who was not there. The writer garbles what is garbled already."""
    flaws = (
        len(_MUDDLED.findall(sentence.gist))
        + 2 * leans_on_context(sentence)
        + 0.4 * (len(sentence.turns) - 1)
    )
    flaws += 3 if sentence.text.endswith("?") else 1.5 * (sentence.text[-1] not in ".!")
    return float(0.75**flaws * (1.0 if _SPECIFIC.search(sentence.gist) else 0.85))


def portions(sentences: Sequence[Sentence], notes_so_far: int) -> Iterator[tuple[Sequence[Sentence], int]]:
    """The talk in even parts, so that notes cover all of it, and how many notes each part gets.

    Notes thin out as an item goes on, so that a long one does not swamp the minutes.
    """
    words = sum(length(sentence.text) for sentence in sentences)
    to_a_note = WORDS_TO_A_NOTE * min(1.4, 0.55 + 0.09 * notes_so_far)
    parts = math.ceil(words / (3 * to_a_note))
    for part in range(parts):
        portion = sentences[part * len(sentences) // parts : (part + 1) * len(sentences) // parts]
        yield portion, max(1, round(words / parts / to_a_note))
