"""The chance that a passage opens a new topic, judged once a few more have followed it."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from moderator.agenda.ear import Ear
from moderator.agenda.networks import Listener
from moderator.agenda.novelty import Novelty
from moderator.agenda.space import Floats, Heard, unit
from moderator.errors import UserError
from moderator.paths import bundled

WEIGHTS = "boundaries.npy"
# A passage is judged when this many have followed it.
AHEAD = 4
# The lengths of the stretches before a passage that the talk from it on is compared with.
WIDTHS = (1, 2, 4, 8, 16)


class Signs:
    """What tells of a change of topic: the subject, the words, who has the floor, pauses and set phrases."""

    def __init__(self, ear: Ear) -> None:
        self._novelty = Novelty(ear.space)
        self._listener = Listener(ear.folder / "topics.onnx")
        self._talk: deque[Heard] = deque(maxlen=max(WIDTHS) + 1 + AHEAD)
        self._verdicts: deque[Floats] = deque(maxlen=1 + AHEAD)

    def hear(self, heard: Heard) -> Floats | None:
        """The signs for the passage AHEAD before this one, unless that is the first or there is none."""
        self._talk.append(heard)
        self._verdicts.append(self._listener.step(self._novelty.features(heard)))
        talk = list(self._talk)
        before, after = talk[: -1 - AHEAD], talk[-1 - AHEAD :]
        if not before:
            return None
        around = [before[-2:][0], before[-1], *after[:2]]
        return np.array(
            [
                *(sign for width in WIDTHS for sign in _contrast(before[-width:], after[:width])),
                *(sign for place in (1, 2, 3) for sign in _manner(around[place], around[place - 1])),
                *(math.log(self._verdicts[age][age] + 1e-4) for age in range(0, AHEAD + 1, 2)),
                math.log(len(before)),
            ],
            dtype=np.float32,
        )


class Boundaries:
    def __init__(self, ear: Ear) -> None:
        self._signs = Signs(ear)
        self._weights = _load(ear.folder)
        self._chances = deque([0.0] * 3, maxlen=3)

    def hear(self, heard: Heard) -> None:
        if (signs := self._signs.hear(heard)) is not None:
            logit = float(signs @ self._weights[:-1] + self._weights[-1])
            self._chances.append((1 + math.tanh(logit / 2)) / 2)

    @property
    def chance(self) -> float:
        """For the passage AHEAD + 1 before the latest. Which of three neighbours was the first is seldom
        clear, so the likeliest of them gets their sum."""
        return sum(self._chances) if self._chances[1] == max(self._chances) else 0.0


def _load(folder: Path) -> Floats:
    """A relevance model that has no weights of its own uses the shipped ones."""
    path = folder / WEIGHTS if (folder / WEIGHTS).exists() else bundled("models/relevance") / WEIGHTS
    try:
        weights: Floats = np.load(path)
    except (OSError, ValueError, EOFError) as error:
        raise UserError(f"{path} was not made by `moderator train topics`.") from error
    return weights


def _contrast(before: Sequence[Heard], after: Sequence[Heard]) -> list[float]:
    subjects = [unit(np.sum([heard.subject for heard in side], axis=0)) for side in (before, after)]
    said = {word for heard in before for word in heard.words}
    saying = {word: weight for heard in after for word, weight in heard.words.items()}
    shift: Counter[str] = Counter()
    for side, sign in ((before, 1), (after, -1)):
        for heard in side:
            shift.update({who: sign * share / len(side) for who, share in heard.passage.speakers.items()})
    return [
        float(subjects[0] @ subjects[1]),
        sum(weight for word, weight in saying.items() if word in said) / (1 + sum(saying.values())),
        sum(map(abs, shift.values())),
        *(
            sum(max(heard.passage.speakers.values()) for heard in side) / len(side)
            for side in (before, after)
        ),
    ]


def _manner(heard: Heard, previous: Heard) -> list[float]:
    """Pace and pause are bounded, so that a transcript's odd times cannot outweigh what is said."""
    passage = heard.passage
    pace = (passage.end - passage.start) / (1 + len(passage.text.split()))
    pause = passage.start - previous.passage.end
    timing = [math.log(min(max(pace, 0.2), 2)), math.log1p(min(max(pause, 0), 30))]
    return [heard.opens, *heard.kinds[1:], *heard.cues, *timing]
