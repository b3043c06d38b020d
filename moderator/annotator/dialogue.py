"""A writer's input taken apart: what it is asked for, and who said what."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

KEYWORDS_MARK = " #KEY#"
# A summariser's input has a turn to a row. A line writer's is one row, and its names are single words.
_ROW_LABEL = re.compile(r"\n([^:\n]+): ")
_INLINE_LABEL = re.compile(r" ([A-Z][a-z]+): ")


class Utterance(NamedTuple):
    speaker: str
    text: str


@dataclass(frozen=True)
class Dialogue:
    head: str
    turns: tuple[Utterance, ...]
    separator: str = "\n"

    @classmethod
    def parse(cls, source: str) -> Self:
        """Keywords that close a tagged input are left off."""
        turns = tuple(Utterance(speaker, source[start:end]) for speaker, start, end in spans_of(source))
        head = _label(source).split(source, maxsplit=1)[0]
        return cls(head, turns, "\n" if "\n" in source else " ")

    def __str__(self) -> str:
        return self.separator.join([self.head, *(f"{speaker}: {text}" for speaker, text in self.turns)])


def spans_of(source: str) -> list[tuple[str, int, int]]:
    """Each turn's speaker, and where its words start and end in `source`."""
    talk = source.partition(KEYWORDS_MARK)[0]
    labels = [*_label(talk).finditer(talk), None]
    return [
        (label[1], label.end(), following.start() if following else len(talk))
        for label, following in pairwise(labels)
        if label
    ]


def _label(source: str) -> re.Pattern[str]:
    return _ROW_LABEL if "\n" in source else _INLINE_LABEL
