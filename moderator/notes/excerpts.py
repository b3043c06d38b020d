"""Reading a stretch of a meeting, with the talk on either side of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from moderator.meeting import Meeting
from moderator.notes.buffer import is_english
from moderator.notes.sentences import Sentence, sentences_of

TURNS_AROUND = 12


@dataclass(frozen=True)
class Excerpt:
    """`sentences[inside]` begin in the turns that were asked for."""

    sentences: list[Sentence]
    inside: range


def excerpt(meeting: Meeting, turns: Sequence[int]) -> Excerpt:
    """From the first of `turns` to the last, as they stand now."""
    first, last = min(turns), max(turns)
    around = map(meeting.turns.get, range(first - TURNS_AROUND, last + TURNS_AROUND + 1))
    sentences = sentences_of(filter(None, around), is_english(meeting))
    before = sum(sentence.turns[0] < first for sentence in sentences)
    return Excerpt(sentences, range(before, sum(sentence.turns[0] <= last for sentence in sentences)))
