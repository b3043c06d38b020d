"""DialogLM's window denoising (Zhong et al., 2022): restore a corrupted stretch from the talk around it."""

import math
import re
from collections.abc import Sequence
from random import Random

from moderator.annotator.dialogue import Utterance

MASK = "[MASK]"
LONGEST_WINDOW = 450
WINDOW_SHARE = 0.2
SPEAKER_CHANCE = 0.5
INFILLING_CHANCE = 0.1
MEAN_SPAN = 3


def denoising_example(turns: Sequence[Utterance], random: Random) -> tuple[str, str] | None:
    """The dialogue with one window corrupted, and that window clean; or None if no turn fits a window."""
    if not (window := choose_window(turns, random)):
        return None
    before, inside, after = turns[: window.start], turns[window.start : window.stop], turns[window.stop :]
    noisy = mask_speakers(inside, random)
    noisy = split_turn(noisy) if len(noisy) == 1 or random.random() < 0.5 else merge_turns(noisy, random)
    rows = permute([infill(_row(turn), random) for turn in noisy], random)
    source = " ".join([*map(_row, before), "[start]", *rows, "[end]", *map(_row, after)])
    return source, " ".join(map(_row, inside))


def choose_window(turns: Sequence[Utterance], random: Random) -> range:
    """Whole turns, from a random one that leaves a window's worth of words after it."""
    sizes = [len(_row(turn).split()) for turn in turns]
    room = min(LONGEST_WINDOW, int(WINDOW_SHARE * sum(sizes)))
    if not (starts := [first for first, size in enumerate(sizes) if size <= room <= sum(sizes[first:])]):
        return range(0)
    start = stop = random.choice(starts)
    while stop < len(sizes) and sum(sizes[start : stop + 1]) <= room:
        stop += 1
    return range(start, stop)


def mask_speakers(turns: Sequence[Utterance], random: Random) -> list[Utterance]:
    return [turn._replace(speaker=MASK) if random.random() < SPEAKER_CHANCE else turn for turn in turns]


def split_turn(turns: Sequence[Utterance]) -> list[Utterance]:
    """The longest turn becomes a turn for each sentence, and only the first keeps its speaker."""
    place = max(range(len(turns)), key=lambda place: len(turns[place].text.split()))
    first, *rest = re.split(r"(?<=[.?!])\s+", turns[place].text)
    pieces = [turns[place]._replace(text=first), *(Utterance(MASK, sentence) for sentence in rest)]
    return [*turns[:place], *pieces, *turns[place + 1 :]]


def merge_turns(turns: Sequence[Utterance], random: Random) -> list[Utterance]:
    start = random.randrange(len(turns) - 1)
    stop = start + max(2, _poisson(random))
    fused = turns[start]._replace(text=" ".join(turn.text for turn in turns[start:stop]))
    return [*turns[:start], fused, *turns[stop:]]


def infill(row: str, random: Random) -> str:
    """Spans of a turn become one mask each. A span may be empty, and may swallow the speaker."""
    words, kept, place = row.split(), [], 0
    while place < len(words):
        span = None
        if words[place] != MASK and random.random() < INFILLING_CHANCE:
            kept.append(MASK)
            span = _poisson(random)
        if not span:
            kept.append(words[place])
        place += span or 1
    return " ".join(kept)


def permute(rows: Sequence[str], random: Random) -> list[str]:
    return random.sample(rows, len(rows))


def _row(turn: Utterance) -> str:
    return f"{turn.speaker} : {turn.text}"


def _poisson(random: Random) -> int:
    count, product = 0, random.random()
    while product > math.exp(-MEAN_SPAN):
        count, product = count + 1, product * random.random()
    return count
