"""What a line writer learns from: evidence, and the line of the minutes that it supports."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from moderator.notes.evidence import Evidence, gather
from moderator.notes.moves import Move
from moderator.notes.prompt import Prompt, opening
from moderator.notes.sentences import Sentence
from moderator.notes.words import FUNCTION_WORDS, REPORTING_STEMS, length, stems
from moderator.training.passages import Passage
from moderator.training.references import Minuted, Reference

# Human minutes often say more than their evidence does, and a writer trained on those learns to invent.
LEAST_SUPPORT = 0.75
CORRECTION_WEIGHT = 3


@dataclass(frozen=True)
class Pair:
    source: str
    target: str
    # The first words of the target, which a line writer is given.
    opening: str = field(default="", compare=False)


def support(claim: str, source: str) -> float:
    """The share of the claim's content words that are in `source`."""
    claimed = set(stems(claim)) - REPORTING_STEMS
    return len(claimed.intersection(stems(source))) / max(1, len(claimed))


def passage_lines(passage: Passage) -> Iterator[tuple[Evidence, str]]:
    for index, label in enumerate(passage.labels):
        if label.section and label.line:
            answered = Move.REQUEST in label.moves
            owner = label.line.partition(" will ")[0] if label.section == "action" else None
            evidence = gather(
                label.section,
                passage.sentences,
                index,
                support=passage.sentences[index + 1 : index + 2] if answered else (),
                owner=None if label.line.startswith("Someone") else owner,
            )
            yield evidence, label.line


def passage_pairs(passage: Passage) -> Iterator[Pair]:
    for evidence, line in passage_lines(passage):
        yield from _supported(evidence, line)


def line_pairs(meeting: Minuted) -> Iterator[Pair]:
    for reference in meeting.references:
        if not reference.turns:
            continue
        sentences = meeting.sentences
        among = [index for index, each in enumerate(sentences) if not reference.turns.isdisjoint(each.turns)]
        for evidence, line in (_stored if meeting.stored else _mined)(reference, sentences, among):
            yield from [*_supported(evidence, line)] * (CORRECTION_WEIGHT if reference.corrected else 1)


def _mined(
    reference: Reference, sentences: Sequence[Sentence], among: list[int]
) -> Iterator[tuple[Evidence, str]]:
    """Decisions, and those sentences of a summary which report what one person said."""
    text = reference.text
    if reference.section == "decision":
        line = f"The group agreed that {text[:1].lower()}{text[1:]}"
        if among and 7 <= length(line) <= 32 and not re.search(r"\b(?:decide|agree)", text):
            yield gather("decision", sentences, _closest(line, sentences, among)), line
        return
    for speaker in sorted({sentences[index].speaker for index in among}):
        short = speaker if speaker.startswith("Speaker ") else speaker.strip().partition(" ")[0]
        subject = rf"(?:\w+, )?(?:The )?(?:{re.escape(speaker)}|{re.escape(short)})"
        verb = r"(?:\w+ed|said|thought|(?:ask|tell|say|think|suggest|want)s)"
        report = re.fullmatch(rf"{subject} (?:also |then )?({verb} .*)", text, re.I)
        if report and 7 <= length(line := f"{speaker} {report[1]}") <= 32:
            own = [index for index in among if sentences[index].speaker == speaker]
            yield gather("note", sentences, _closest(line, sentences, own)), line


def _stored(
    reference: Reference, sentences: Sequence[Sentence], among: list[int]
) -> Iterator[tuple[Evidence, str]]:
    """The chair's wording is put after the opening that the writer will be given."""
    # The overview repeats notes.
    if not among or (reference.section == "summary" and not reference.corrected):
        return
    text, section = reference.text, "note" if reference.section == "summary" else reference.section
    named = [index for index in among if sentences[index].key == reference.key]
    index = _closest(text, sentences, named or among)
    replies = [sentences[other] for other in among if sentences[other].key[0] > sentences[index].key[0]]
    evidence = gather(section, sentences, index, replies if section != "note" else (), reference.owner)
    if not text.startswith(opening(evidence)):
        link = {"note": " said that", "decision": " that", "question": ":"}.get(section, "")
        plain = section == "action" or text.partition(" ")[0].lower() in FUNCTION_WORDS
        text = f"{opening(evidence)}{link} {text[:1].lower() + text[1:] if plain else text}"
    yield evidence, text if text.endswith((".", "?", "!")) else f"{text}."


def _closest(line: str, sentences: Sequence[Sentence], among: list[int]) -> int:
    wanted = set(stems(line))
    return max(among, key=lambda index: len(wanted.intersection(stems(sentences[index].text))))


def _supported(evidence: Evidence, line: str) -> Iterator[Pair]:
    prompt = Prompt(evidence)
    target = prompt.masked(line)
    claim = target.removeprefix(prompt.opening)
    if target.startswith(prompt.opening) and support(claim, prompt.text) >= LEAST_SUPPORT:
        yield Pair(prompt.text, target, prompt.opening)
