"""The few sentences that one line of the minutes is written from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from moderator.notes.events import Section
from moderator.notes.sentences import Sentence
from moderator.notes.words import length, stems

MOST_CITED = 8
_POINTS_BACK = re.compile(r"\b(?:it|its|they|them|their|that|those|these|this|he|she|him|her|which)\b", re.I)


@dataclass(frozen=True)
class Evidence:
    """The line is about `focus`. `support`, such as a "yes" or a date, is always cited; `context` says what
    "it" and "that" are, and is cited when words are taken from it. `wording` is what follows the line's
    opening, where a rule has made it and no writer is needed."""

    section: Section
    focus: Sentence
    context: tuple[Sentence, ...] = ()
    support: tuple[Sentence, ...] = ()
    owner: str | None = None
    due: str | None = None
    wording: str | None = None

    @property
    def id(self) -> str:
        return "{}-{}.{}".format(self.section, *self.focus.key)

    @property
    def sentences(self) -> list[Sentence]:
        return in_order([*self.context, self.focus, *self.support])


def key_of(line_id: str) -> tuple[int, int] | None:
    """The key of the sentence that a line is about. A line that the chair added has none."""
    turn, _, position = line_id.partition("-")[2].partition(".")
    return (int(turn), int(position)) if turn.isdecimal() and position.isdecimal() else None


def gather(
    section: Section,
    sentences: Sequence[Sentence],
    index: int,
    support: Iterable[Sentence] = (),
    owner: str | None = None,
    due: str | None = None,
) -> Evidence:
    """Evidence about `sentences[index]`, with as much of what came before as fits and can be cited."""
    focus = sentences[index]
    kept: list[Sentence] = []
    for sentence in support:
        if sentence not in (focus, *kept) and len(turns_of([focus, *kept, sentence])) <= MOST_CITED:
            kept.append(sentence)
    context: list[Sentence] = []
    context_words = _context_words(section, focus)
    for sentence in reversed(sentences[max(0, index - 6) : index]):
        if context_words <= 0 or len(turns_of([focus, *kept, *context, sentence])) > MOST_CITED:
            break
        if length(sentence.gist) > 2 and sentence not in kept:
            context.insert(0, sentence)
            context_words -= length(sentence.gist)
    return Evidence(section, focus, tuple(context), tuple(kept), owner, due)


def leans_on_context(sentence: Sentence) -> bool:
    return bool(_POINTS_BACK.search(" ".join(sentence.gist.split()[:4])))


def has_pronoun_object(sentence: Sentence) -> bool:
    return bool(re.search(r"\b(?:it|them|that|those|these|one|him|her|this(?! \w))\b", sentence.gist, re.I))


def _context_words(section: Section, focus: Sentence) -> int:
    if section != "note":
        # Given context that it does not need, the writer may borrow the wrong thing from it.
        return 28 if has_pronoun_object(focus) or len(stems(focus.gist)) < 3 else 0
    return 12 if leans_on_context(focus) or length(focus.gist) < 14 else 0


def in_order(sentences: Iterable[Sentence]) -> list[Sentence]:
    return sorted(set(sentences), key=lambda sentence: sentence.key)


def turns_of(sentences: Iterable[Sentence]) -> list[int]:
    return sorted({turn for sentence in sentences for turn in sentence.turns})


def quote(sentences: Iterable[Sentence]) -> str:
    return " ".join(
        f"{speaker}: “{' '.join(sentence.gist for sentence in run).rstrip(',;:')}”"
        for speaker, run in groupby(in_order(sentences), key=lambda sentence: sentence.speaker)
    )
