"""Choosing the sentences that are worth a note."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from moderator.notes.clarity import clarity
from moderator.notes.fluency import fluency
from moderator.notes.likeness import varied_best, vectors
from moderator.notes.moves import Move
from moderator.notes.points import point_of
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import tagger
from moderator.notes.words import length, stems

WORDS_TO_A_NOTE = 75
# A brisk item can make several points in few words.
LEAST_ALLOWED = 3
SHORTLIST = 3
MOST_READ = 500
# Below this a sentence is not even a running note; below SENDABLE it is noted only for want of a better.
LEAST_WORTH = 0.05
SENDABLE = 0.5
_NOTEWORTHY = {
    Move.SAY: 1.0,
    Move.DONE: 1.0,
    Move.OPEN: 0.9,
    Move.PROPOSE: 0.9,
    Move.DECIDE: 0.9,
    Move.ASSIGN: 0.6,
    Move.REJECT: 0.5,
    Move.MUSE: 0.4,
    Move.COMMIT: 0.4,
}
# What a reader wants first: what is proposed and why, what is wrong, who stands where, and what comes next.
_MAIN_POINT = re.compile(
    r"\b(?:(?:problem|issue|idea|goal|aim|plan|proposal|motivation|reason|purpose|concern|benefit|advantage"
    r"|risk|result|conclusion|deadline|status|priority|option|solution|suggestion|recommendation"
    r"|preference)s?(?: [\w.'-]+){0,5} (?:is|are|was|would be)|propos(?:e|es|ed|ing)|recommend|suggest"
    r"|prefer|in favou?r|(?:I|we)(?:'m|'re| am| are| would|'d)?(?: \w+)? (?:support|oppose|against|concerned"
    r"|worried|rather|found|need|should|plan|expect|want to)|in short|to (?:recap|summari[sz]e)|bottom line"
    r"|main|biggest)\b",
    re.I,
)
_FIGURE = re.compile(
    r"\d|\b(?:percent|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|hundred|thousand|million|(?:Mon|Tues|Wednes|Thurs|Fri)day|weeks?|months?|because)\b"
)
_AMOUNT = re.compile(
    r"[$£€]\d|\d ?%|(?<=\w )(?:per ?cent|thousand|million|billion|pounds|dollars|euros)\b|\d,\d{3}\b", re.I
)
_ILLUSTRATION = re.compile(
    r"\b(?:my (?:\w+ )?(?:mum|mom|dad|wife|husband|son|daughter|sister|brother|friend|neighbou?r|dog|cat"
    r"|kid)s?|for (?:example|instance)|let's say|imagine|suppose|in th(?:is|at) case)\b",
    re.I,
)


def noteworthy(
    sentences: Sequence[Sentence], count: int, english: bool, topic: str = "", known: Sequence[str] = ()
) -> dict[Sentence, float]:
    """Up to `count`, with their worth, that are clear, bear on the talk and `topic`, and are not `known`."""
    # Whole meetings are skimmed too, so the models read only the most promising sentences.
    sentences = sorted(sentences, key=lambda sentence: -_fullness(sentence))[:MOST_READ]
    named = frozenset(stems(topic))
    promise = {
        sentence: _promise(sentence, named) if english else _fullness(sentence) for sentence in sentences
    }
    best = sorted(promise, key=lambda sentence: -promise[sentence])[: SHORTLIST * count + 2]
    rated = {sentence: promise[sentence] * (_informs(sentence) if english else 1) for sentence in best}
    shortlist = sorted((sentence for sentence in best if rated[sentence] >= LEAST_WORTH), key=lambda s: s.key)
    if not shortlist:
        return {}
    rows = vectors([point_of(each.gist) if english else each.gist for each in shortlist], english)
    others = (rows @ rows.sum(axis=0) - 1) / max(1, len(rows) - 1)
    bearing = 0.7 + 0.7 * others + (0.5 * rows @ vectors([topic], english)[0] if topic else 0.15)
    worth = np.array([rated[sentence] for sentence in shortlist], np.float32) * bearing
    if known:
        worth *= 1 - 2.5 * ((rows @ vectors(known, english).T).max(axis=1, initial=0.6) - 0.6)
    count = min(count, max(1, int((worth >= 0.6 * SENDABLE).sum())))
    return {shortlist[place]: round(float(worth[place]), 3) for place in varied_best(rows, worth, count)}


def gives_an_amount(text: str) -> bool:
    """A sum of money or a share, which is what someone who was absent asks for first."""
    return bool(_AMOUNT.search(text))


def _fullness(sentence: Sentence) -> float:
    """From 0 to 1: enough content to say something, in few enough words to say one thing."""
    content = len(set(stems(sentence.gist)))
    return 0.0 if content < 2 else min(1.0, content / 8) * math.exp(-max(0, length(sentence.gist) - 30) / 25)


def _promise(sentence: Sentence, named: frozenset[str]) -> float:
    if len(stems(point := point_of(sentence.gist))) < 2:
        return 0.0
    telling = 0.7 + 0.45 * bool(_MAIN_POINT.search(point)) + 0.3 * bool(_FIGURE.search(point))
    telling += 0.3 * gives_an_amount(point) + 0.2 * (not named.isdisjoint(stems(point)))
    # What was cut from the middle of a run-on sentence has lost its subject.
    cut = sentence.text[0].islower() and sentence.position > 0 and point[:12] == sentence.gist[:12]
    return (
        clarity(point)
        * (0.3 + 0.85 * fluency(point))
        * telling
        * (0.5 if cut or _ILLUSTRATION.search(sentence.text) else 1)
    )


def _informs(sentence: Sentence) -> float:
    moves = tagger().moves(sentence)
    informs = sum(float(moves[move]) * weight for move, weight in _NOTEWORTHY.items())
    return informs * (0.3 + 0.9 * tagger().salience(sentence))


def portions(sentences: Sequence[Sentence]) -> Iterator[tuple[Sequence[Sentence], int]]:
    """The talk in even parts, so that notes cover all of it, and how many notes each part may get."""
    words = sum(length(sentence.text) for sentence in sentences)
    parts = math.ceil(words / (6 * WORDS_TO_A_NOTE))
    for part in range(parts):
        portion = sentences[part * len(sentences) // parts : (part + 1) * len(sentences) // parts]
        yield portion, max(LEAST_ALLOWED, math.ceil(words / parts / WORDS_TO_A_NOTE))
