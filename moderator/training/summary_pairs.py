"""What a summariser learns from: a stretch of talk and its notes, or a whole meeting and its overview."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from moderator.inference.writers import Card
from moderator.notes.sentences import Sentence
from moderator.notes.summary_prompt import fitted, summary_prompt
from moderator.notes.words import length
from moderator.training.passages import Passage
from moderator.training.references import Minuted
from moderator.training.writer_pairs import CORRECTION_WEIGHT, LEAST_SUPPORT, Pair, support

# About what is said between one round of notes and the next.
STRETCH_WORDS = 220
MOST_NOTES = 3
MOST_OVERVIEW_LINES = 5


def summary_pairs(meeting: Minuted, card: Card, tokens: int) -> Iterator[Pair]:
    if meeting.references:
        yield from _running(meeting, card, tokens)
        yield from _whole(meeting, card, tokens)


def passage_summary(passage: Passage, card: Card) -> Iterator[Pair]:
    if notes := [label.line for label in passage.labels if label.line and label.section == "note"]:
        yield Pair(summary_prompt("notes", passage.sentences, card), " ".join(notes[:MOST_NOTES]))


def _running(meeting: Minuted, card: Card, tokens: int) -> Iterator[Pair]:
    """Each reference goes to the stretch that supports it best. Earlier ones are the summary so far."""
    stretches = [fitted(stretch, tokens) for stretch in _stretches(meeting.sentences)]
    talk = [summary_prompt("notes", stretch, card) for stretch in stretches]
    turns = [{turn for sentence in stretch for turn in sentence.turns} for stretch in stretches]
    placed = defaultdict(list)
    for reference in meeting.references:
        about = [place for place in range(len(stretches)) if turns[place] & reference.turns]
        if about and reference.section == "note":
            best, place = max((support(reference.text, talk[place]), place) for place in about)
            if best >= LEAST_SUPPORT:
                placed[place].append(reference)
    so_far: list[str] = []
    for place, references in sorted(placed.items()):
        notes = list(dict.fromkeys(reference.text for reference in references))[:MOST_NOTES]
        pair = Pair(summary_prompt("notes", stretches[place], card, so_far), " ".join(notes))
        yield from [pair] * (CORRECTION_WEIGHT if any(each.corrected for each in references) else 1)
        so_far += notes


def _whole(meeting: Minuted, card: Card, tokens: int) -> Iterator[Pair]:
    """Where the talk had to be cut, lines that are no longer supported go with it."""
    if not (lines := [each.text for each in meeting.references if each.section == "summary"]):
        return
    kept = fitted(meeting.sentences, tokens)
    source = summary_prompt("overview", kept, card)
    if len(kept) < len(meeting.sentences):
        lines = [line for line in lines if support(line, source) >= LEAST_SUPPORT]
    if kept and lines:
        yield Pair(source, " ".join(lines[:MOST_OVERVIEW_LINES]))


def _stretches(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    stretch: list[Sentence] = []
    words = 0
    for sentence in sentences:
        stretch.append(sentence)
        words += length(sentence.text)
        if words >= STRETCH_WORDS or sentence is sentences[-1]:
            yield stretch
            stretch, words = [], 0
