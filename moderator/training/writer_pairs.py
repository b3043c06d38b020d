"""What the writer learns from: evidence, and the line of the minutes that it supports."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from moderator.notes.events import Section
from moderator.notes.evidence import Evidence, gather
from moderator.notes.moves import Move
from moderator.notes.prompt import Prompt
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.words import REPORTING_STEMS, length, stems
from moderator.training.corpus_meetings import linked_meetings, training_records, turns_of_record
from moderator.training.passages import Passage

# Human minutes often say more than their evidence does, and a writer trained on those learns to invent.
LEAST_SUPPORT = 0.75
# Every AMI team designs a remote control, which a writer would otherwise take every meeting to be about.
_AMI_PRODUCT = re.compile(r"\b(?:remote control|remote|controller)(s?)\b", re.I)
_OTHER_PRODUCTS = (
    "kettle",
    "scanner",
    "helmet",
    "kiosk",
    "printer",
    "trolley",
    "lamp",
    "tablet",
    "pump",
    "tent",
)


@dataclass(frozen=True)
class Pair:
    source: str
    target: str


def passage_pairs(passage: Passage) -> Iterator[Pair]:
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
            yield from _supported(evidence, label.line)


def corpus_pairs(data: Path, random: Random) -> list[Pair]:
    """From the train splits of AMI, ICSI and QMSum, with the AMI teams' product swapped for others."""
    pairs = [pair for record in linked_meetings(data) for pair in _linked_pairs(record)]
    pairs += [pair for record in training_records(data, "qmsum") for pair in _answer_pairs(record)]
    products = (rf"{random.choice(_OTHER_PRODUCTS)}\1" for _ in pairs)
    return [
        Pair(_AMI_PRODUCT.sub(product, pair.source), _AMI_PRODUCT.sub(product, pair.target))
        for pair, product in zip(pairs, products, strict=True)
    ]


def _linked_pairs(record: dict[str, Any]) -> Iterator[Pair]:
    sentences = sentences_of(turns_of_record(record))
    for line in record["summary"]["decisions"]:
        linked = [i for i, sentence in enumerate(sentences) if set(sentence.turns) & set(line["evidence"])]
        text = f"The group agreed that {line['text'][0].lower()}{line['text'][1:]}"
        if not re.search(r"\b(?:decide|agree)", line["text"]):
            yield from _best_pair("decision", sentences, linked, text)


def _answer_pairs(record: dict[str, Any]) -> Iterator[Pair]:
    """Those sentences of QMSum's answers which report what one person said."""
    sentences = sentences_of(turns_of_record(record))
    for query in record["specific_query_list"]:
        span = {turn for a, b in query["relevant_text_span"] for turn in range(int(a), int(b) + 1)}
        inside = [index for index, sentence in enumerate(sentences) if sentence.turns[0] in span]
        for line in re.split(r"(?<=\.)\s+(?=[A-Z])", query["answer"]):
            for speaker in sorted({sentences[index].speaker for index in inside}):
                subject = rf"(?:\w+, )?(?:The )?(?:{re.escape(speaker)}|{re.escape(speaker.split()[0])})"
                if report := re.fullmatch(
                    rf"{subject} (?:also |then )?((?:\w+ed|said|thought) .*)", line, re.I
                ):
                    own = [index for index in inside if sentences[index].speaker == speaker]
                    yield from _best_pair("note", sentences, own, f"{speaker} {report[1]}")


def _best_pair(
    section: Section, sentences: Sequence[Sentence], among: list[int], line: str
) -> Iterator[Pair]:
    wanted = set(stems(line))
    if among and 7 <= length(line) <= 32:
        best = max(among, key=lambda index: len(wanted.intersection(stems(sentences[index].text))))
        yield from _supported(gather(section, sentences, best), line)


def _supported(evidence: Evidence, line: str) -> Iterator[Pair]:
    prompt = Prompt(evidence)
    target = prompt.masked(line)
    claimed = set(stems(target.removeprefix(prompt.opening))) - REPORTING_STEMS
    found = claimed.intersection(stems(prompt.text))
    if target.startswith(prompt.opening) and claimed and len(found) >= LEAST_SUPPORT * len(claimed):
        yield Pair(prompt.text, target)
