"""Long talk as a summariser sees it, in a meeting and in training alike."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Literal

from moderator.annotator.dialogue import Dialogue, Utterance
from moderator.inference.writers import Card
from moderator.notes.sentences import Sentence
from moderator.notes.words import length, stems

Wanted = Literal["notes", "overview"]

# Tags, names and punctuation need room too.
WORDS_TO_A_TOKEN = 0.62
BUFFER_LINES = 4
SUMMARY_TOKENS = 128


def summary_prompt(
    wanted: Wanted, sentences: Sequence[Sentence], card: Card, so_far: Sequence[str] = ()
) -> str:
    background = so_far[-BUFFER_LINES:] if card.buffer else ()
    head = " ".join(f"{wanted}: {' '.join(background)}".split()) if card.prompted else ""
    return str(Dialogue(head, tuple(utterances(sentences))))


def utterances(sentences: Sequence[Sentence]) -> list[Utterance]:
    return [
        Utterance(" ".join(speaker.replace(":", " ").split()), " ".join(sentence.gist for sentence in run))
        for speaker, run in groupby(sentences, key=lambda sentence: sentence.speaker)
    ]


def fitted(sentences: Sequence[Sentence], tokens: int, first: Collection[int] = ()) -> list[Sentence]:
    """All that fits in `tokens`, in order: sentences of the turns in `first`, then those that say most."""

    def worth(sentence: Sentence) -> tuple[bool, int]:
        return sentence.turns[0] in first, len(set(stems(sentence.text)))

    room, kept = tokens * WORDS_TO_A_TOKEN, []
    for sentence in sorted(sentences, key=worth, reverse=True):
        if (size := length(f"{sentence.speaker} {sentence.gist}")) <= room:
            room -= size
            kept.append(sentence)
    return sorted(kept, key=lambda sentence: sentence.key)


def split_summary(text: str) -> list[str]:
    return [
        part
        for part in re.split(r"(?<=[.?!])(?<!\b[DM]r\.)(?<!\bMs\.) (?=[^a-z])", " ".join(text.split()))
        if part
    ]
