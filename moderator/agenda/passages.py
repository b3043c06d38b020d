"""Cutting talk into passages of even length, whether it comes as two-word cues or as speeches."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from moderator.events import Turn

PASSAGE_WORDS = 28
LONGEST_SENTENCE = 36
# Talk on either side of a longer pause does not share a passage.
PAUSE_SECONDS = 20.0

# Scripts written without spaces count two characters as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_SPACE_IN_UNSPACED = re.compile(rf"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")
SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])")
_NOISE = re.compile(r"u+[hm]+|e+rm*|h?m+|m+hm+|uhhuh|huh|a+h+|o+h+|eh|yeah|yep|äh+m?|euh")


@dataclass(frozen=True)
class Passage:
    """About ten seconds of talk. `speakers` holds each speaker's share of its words."""

    start: float
    end: float
    text: str
    turns: tuple[int, ...]
    speakers: dict[str, float]

    def seconds_within(self, start: float, end: float) -> float:
        return max(0.0, min(end, self.end) - max(start, self.start))


@dataclass(frozen=True)
class _Sentence:
    turn: Turn
    start: float
    end: float
    words: list[str]


class PassageCutter:
    def __init__(self) -> None:
        self._pending: list[_Sentence] = []
        self._words = 0
        self._cut_until = 0.0

    def add(self, turn: Turn) -> Iterator[Passage]:
        if self._pending and turn.start - max(each.end for each in self._pending) > PAUSE_SECONDS:
            yield from self.flush()
        for sentence in _sentences(turn):
            self._pending.append(sentence)
            self._words += len(sentence.words)
            if self._words >= PASSAGE_WORDS:
                yield from self.flush()

    def flush(self) -> Iterator[Passage]:
        pending, words = self._pending, self._words
        self._pending, self._words = [], 0
        if not words:
            return
        spoken: Counter[str] = Counter()
        for sentence in pending:
            spoken[sentence.turn.speaker] += len(sentence.words)
        # Turns may overlap, but passages do not.
        start = max(self._cut_until, pending[0].start)
        self._cut_until = max(start, *(sentence.end for sentence in pending))
        yield Passage(
            start=start,
            end=self._cut_until,
            text=_SPACE_IN_UNSPACED.sub("", " ".join(word for each in pending for word in each.words)),
            turns=tuple(dict.fromkeys(sentence.turn.id for sentence in pending)),
            speakers={speaker: count / words for speaker, count in spoken.items()},
        )


def passages_of(turns: Iterable[Turn]) -> list[Passage]:
    cutter = PassageCutter()
    return [*(passage for turn in turns for passage in cutter.add(turn)), *cutter.flush()]


def _sentences(turn: Turn) -> Iterator[_Sentence]:
    """A turn's time is shared among its words evenly."""
    sentences = [words for text in SENTENCE_END.split(turn.text) if (words := _WORD.findall(text))]
    pace = (turn.end - turn.start) / max(1, sum(map(len, sentences)))
    start = turn.start
    for words in sentences:
        size = math.ceil(len(words) / math.ceil(len(words) / LONGEST_SENTENCE))
        for first in range(0, len(words), size):
            piece = words[first : first + size]
            end = min(turn.end, start + pace * len(piece))
            yield _Sentence(turn, start, end, _fluent(piece))
            start = end


def _fluent(words: list[str]) -> list[str]:
    """Without fillers and stutters, so that a verbatim transcript reads like a tidied one."""
    kept, previous = [], ""
    for word in words:
        bare = re.sub(r"\W", "", word).lower()
        if bare and bare != previous and not _NOISE.fullmatch(bare):
            kept.append(word)
            previous = bare
    return kept
