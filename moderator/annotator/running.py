"""The annotator for talk that is still going on: ranks over the dialogue become running quantiles."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from moderator.annotator.language_model import Floats, LanguageModel
from moderator.annotator.tags import LEAST_LIKENESS, MEETING, Ratios

REMEMBERED = 2000


@dataclass(frozen=True)
class Annotation:
    """`keywords` gives each its loss."""

    keywords: dict[str, float]
    redundant: bool
    opens_topic: bool


class _Top:
    """Whether a value is among the highest `ratio` of those lately seen."""

    def __init__(self, ratio: float) -> None:
        self._ratio = ratio
        self._seen: deque[float] = deque(maxlen=REMEMBERED)

    def admits(self, value: float) -> bool:
        self._seen.append(value)
        return sum(other >= value for other in self._seen) <= self._ratio * len(self._seen)


class RunningAnnotator:
    """One pass of the model a turn, so a turn's state has only the turn before it for context."""

    def __init__(self, model: LanguageModel, ratios: Ratios = MEETING) -> None:
        self._model = model
        self._words, self._turns = _Top(ratios.keywords), _Top(ratios.boundaries)
        self._likenesses = _Top(ratios.redundant)
        self._previous = ""
        self._state: Floats | None = None

    def hear(self, text: str) -> Annotation:
        reading = self._model.read(self._previous, text)
        likeness = 0.0 if self._state is None else float(np.dot(reading.state, self._state))
        self._previous, self._state = text, reading.state
        candidates = zip(reading.words[1:], reading.losses[1:], strict=True)
        return Annotation(
            keywords={word: loss for word, loss in candidates if self._words.admits(loss)},
            redundant=self._likenesses.admits(likeness) and likeness >= LEAST_LIKENESS,
            opens_topic=self._turns.admits(reading.loss),
        )
