"""The paper's annotations of a finished dialogue, and the tagged text that a writer is trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from moderator.annotator.dialogue import KEYWORDS_MARK, Dialogue, Utterance
from moderator.annotator.language_model import Floats, LanguageModel, Reading

BLOCK = 10
LEAST_LIKENESS = 0.95
# Dialogues of more turns than this get the paper's ratios for AMI, and others those for SAMSum.
LONGEST_CHAT = 30


@dataclass(frozen=True)
class Ratios:
    """The shares of words that are keywords, and of turns that open a topic or add nothing."""

    keywords: float
    boundaries: float
    redundant: float = 0.15


CHAT, MEETING = Ratios(0.15, 0.15), Ratios(0.04, 0.05)


def tagged(source: str, model: LanguageModel) -> str:
    """`source` with [TS] between topics, [RD] on redundant turns, and its keywords at the end."""
    dialogue = Dialogue.parse(source)
    turns, texts = dialogue.turns, [turn.text for turn in dialogue.turns]
    if not turns:
        return source
    ratios = MEETING if len(turns) > LONGEST_CHAT else CHAT
    readings = [model.read(previous, text) for previous, text in pairwise(["", *texts])]
    opening = boundaries(readings, ratios.boundaries)
    repeats: set[int] = set()
    if int(ratios.redundant * len(turns)):
        blocks = [model.states(texts[first : first + BLOCK]) for first in range(0, len(texts), BLOCK)]
        repeats = redundant(np.concatenate(blocks), ratios.redundant)
    items = [
        f"{'[TS] |' + dialogue.separator if place in opening else ''}"
        f"{speaker}: {'[RD] ' if place in repeats else ''}{text}"
        for place, (speaker, text) in enumerate(turns)
    ]
    talk = f" |{dialogue.separator}".join(items).replace("|\n[TS] |\n", "| [TS] |\n")
    picked = " ".join(keywords(turns, readings, ratios.keywords))
    return f"{dialogue.head}{dialogue.separator}{talk}{KEYWORDS_MARK} {picked}"


def keywords(turns: Sequence[Utterance], readings: Sequence[Reading], ratio: float) -> list[str]:
    """The speakers, the first turn's words, and in text order the other words that were predicted worst."""
    speakers = list(dict.fromkeys(turn.speaker for turn in turns))
    names = {word for speaker in speakers for word in speaker.split()}
    candidates = [
        (word, loss)
        for reading in readings[1:]
        for word, loss in zip(reading.words[1:], reading.losses[1:], strict=True)
        if word not in names
    ]
    worst = _highest([loss for _, loss in candidates], int(ratio * len(candidates)))
    return [*speakers, *readings[0].words, *(candidates[place][0] for place in sorted(worst))]


def boundaries(readings: Sequence[Reading], ratio: float) -> set[int]:
    """The turns that open a topic: those predicted worst, and never one of the first two."""
    losses = [reading.loss for reading in readings[2:]]
    return {place + 2 for place in _highest(losses, int(ratio * len(readings)))}


def redundant(states: Floats, ratio: float) -> set[int]:
    """The turns that leave the model's state as it was.

    The paper's fixed threshold suits only DialoGPT-large, so here it rises until `ratio` of the turns are
    that like the one before.
    """
    neighbours = sorted((states[1:] * states[:-1]).sum(axis=1), reverse=True)[: int(ratio * len(states))]
    if not neighbours:
        return set()
    threshold, found = max(LEAST_LIKENESS, neighbours[-1]), set()
    for last in range(1, len(states)):
        earlier = last - 1
        while earlier >= 0 and (states[last] * states[earlier]).sum() >= threshold:
            found.add(earlier + 1)
            earlier -= 1
    return found


def _highest(values: Sequence[float], count: int) -> list[int]:
    return sorted(range(len(values)), key=lambda place: -values[place])[:count]
