"""Turns as clean sentences, whether a turn holds three words or three minutes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from moderator.events import Turn
from moderator.notes.words import FUNCTION_WORDS, length

MOST_WORDS = 55
MOST_TURNS = 5
LONGEST_PAUSE = 3.0

_MARKUP = re.compile(r"\[[^\]]*\](?:\([^)]*\))?|\{\w+\}|`|\*\*")
_HESITATION = re.compile(
    r"(?:,\s*)?(?<![\w-])(?:[Uu]h-huh|[Mm]m-hmm|[Uu]+[hm]+|[Ee]rm?|[Hh]m+|Mm+)(?![\w-]),?"
)
_ASIDE = re.compile(
    r"(?:^|,)\s*(?:you know|I mean|like|sort of|kind of)\s*,|\bI mean\b(?<!what I mean),?", re.I
)
_STUTTER = re.compile(r"\b([^\W\d]+(?:['\s][^\W\d]+){0,4})(?:[,…—\s-]+\1\b(?!['-]))+", re.I)
_BROKEN_WORD = re.compile(r"(?<![\w'./-])(?<!\d )([b-hj-w]|th|wh|sh)\s(?=\1)|\b[a-z]+-\s(?!and |or |to )")
_NUMBER_WORD = re.compile(r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|\w+ty)$", re.I)
_OPENER = re.compile(
    r"^(?:(?:so|and|but|okay|ok|yeah|yep|oh|alright|all right|anyway|basically)\b[,.…]*\s+"
    r"|(?:well|right|yes|now|also|then|look|actually|fine|good|great|sure|cool|sorry),\s+)+",
    re.I,
)
_TRAILING_OFF = re.compile(r"(?:, (?:and|but|so|or|yeah)\b(?: (?:so|yeah|then))?)+[.…,]*$")
_BOUNDARY = re.compile(
    r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)(?<!\bSt\.)(?<!\bHon\.)(?<!\.\.\.)"
    r"\s+(?![a-z])|(?<=[。？！।])\s*"
    # One sentence may hand out two tasks.
    r"|(?<=,) (?=and [A-Z][a-z]+(?:'ll| will|(?:'s| is) going to) )"
)
_CLAUSE = re.compile(r"(?<=[,;:，、])\s*(?=(?:and|but|so|because)\b)|(?<=[;，])")


@dataclass(frozen=True)
class Sentence:
    speaker: str
    text: str
    turns: tuple[int, ...]
    position: int = 0
    start: float = 0.0
    end: float = 0.0

    @property
    def key(self) -> tuple[int, int]:
        """Its first turn, and its place in that turn."""
        return self.turns[0], self.position

    @property
    def gist(self) -> str:
        """Without the "Okay, so" that it opens with."""
        text = _TRAILING_OFF.sub(".", _OPENER.sub("", self.text) or self.text)
        return text[0].upper() + text[1:]


def sentences_of(turns: Iterable[Turn], english: bool = True) -> list[Sentence]:
    found: list[Sentence] = []
    latest: dict[str, int] = {}
    for turn in turns:
        pieces = _pieces(turn.text, english)
        pace = (turn.end - turn.start) / max(1, sum(map(len, pieces)))
        start = turn.start
        for position, text in enumerate(pieces):
            sentence = Sentence(turn.speaker, text, (turn.id,), position, start, start + pace * len(text))
            start = sentence.end
            last = latest.get(turn.speaker)
            if position == 0 and last is not None and _continues(found[last], sentence):
                found[last] = _joined(found[last], sentence)
            else:
                latest[turn.speaker] = len(found)
                found.append(sentence)
    return found


def cleaned(text: str) -> str:
    """English speech without its hesitations and restarts. No word is added or changed."""
    text = _HESITATION.sub(" ", text.replace("’", "'"))
    text = _BROKEN_WORD.sub("", _ASIDE.sub(" ", text))
    text = _STUTTER.sub(lambda again: again[0] if _NUMBER_WORD.match(again[1]) else again[1], text)
    return re.sub(r"\s+([,.?!])(?!\w)", r"\1", " ".join(text.split())).lstrip(",.?! ")


@lru_cache(maxsize=512)
def _pieces(text: str, english: bool) -> tuple[str, ...]:
    whole = _BOUNDARY.split(" ".join(_MARKUP.sub(" ", text).split()))
    pieces = (piece for sentence in whole for piece in _short(cleaned(sentence) if english else sentence))
    return tuple(piece for piece in pieces if re.search(r"\w", piece))


def _short(sentence: str) -> Iterator[str]:
    """A run-on sentence is cut between clauses, and failing that anywhere."""
    held = ""
    for clause in _CLAUSE.split(sentence) if length(sentence) > MOST_WORDS else [sentence]:
        if held and length(held) + length(clause) > MOST_WORDS * 2 // 3:
            yield held
            held = ""
        held = f"{held} {clause}".strip()
        while length(held) > MOST_WORDS:
            middle = len(held) * (MOST_WORDS * 2 // 3) // length(held)
            cut = held.rfind(" ", middle // 2, middle) + 1 or middle
            yield held[:cut].strip()
            held = held[cut:]
    yield held


def _continues(first: Sentence, second: Sentence) -> bool:
    unfinished = first.text.endswith("...") or first.text[-1] not in ".?!。？！।"
    return (
        (unfinished or (second.text[0].islower() and first.text[-1] == "."))
        and second.start - first.end <= LONGEST_PAUSE
        and length(first.text) + length(second.text) <= MOST_WORDS
        and len(first.turns) < MOST_TURNS
    )


def _joined(first: Sentence, second: Sentence) -> Sentence:
    word = re.split(r"\W", second.text)[0]
    rest = (
        second.text[0].lower() + second.text[1:]
        if word != "I" and word.lower() in FUNCTION_WORDS
        else second.text
    )
    # Captions put a full stop wherever a cue ends.
    text = f"{re.sub(r'[.]$', ',', first.text.removesuffix('...').removesuffix('…'))} {rest}"
    return replace(first, text=text, turns=first.turns + second.turns, end=second.end)
