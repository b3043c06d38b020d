"""The trained classifier: what each sentence does, and then, from its neighbours, what came of it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moderator.inference.text_encoders import adapted_encoder, softmax, text_encoder
from moderator.notes.due import due_in
from moderator.notes.events import Section
from moderator.notes.moves import Move
from moderator.notes.sentences import Sentence
from moderator.notes.words import stems
from moderator.paths import bundled

Floats = NDArray[np.float32]

WEIGHTS = bundled("models/decisions")
OUTCOMES: tuple[Section | None, ...] = (None, "decision", "action", "question")
LOOK_BACK = 2
LOOK_AHEAD = 5


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._encoder = text_encoder(adapted_encoder(folder))
        self._head = dict(np.load(folder / "moves.npz"))
        self.scores = lru_cache(maxsize=4096)(self._scores)

    def moves(self, sentence: Sentence) -> Floats:
        """How likely each `Move` is."""
        return softmax(self.scores(sentence.text)[: len(Move)])

    def move(self, sentence: Sentence) -> Move:
        return Move(int(self.moves(sentence).argmax()))

    def salience(self, sentence: Sentence) -> float:
        """How likely a note taker would be to keep it."""
        return float(1 / (1 + np.exp(-self.scores(sentence.text)[len(Move)])))

    def outcomes(self, sentences: Sequence[Sentence]) -> Floats:
        """For each sentence, how likely it is to be each of `OUTCOMES`."""
        layers = _outcome_layers(self._folder)
        features = in_context(sentences, np.stack([self.scores(sentence.text) for sentence in sentences]))
        hidden = np.maximum(0, features @ layers["hidden"] + layers["hidden_bias"])
        return softmax(hidden @ layers["output"] + layers["output_bias"])

    def _scores(self, text: str) -> Floats:
        scores: Floats = self._head["weight"] @ self._encoder(text) + self._head["bias"]
        return scores


@cache
def tagger(folder: Path = WEIGHTS) -> Tagger:
    return Tagger(folder)


@cache
def _outcome_layers(folder: Path) -> dict[str, Floats]:
    return dict(np.load(folder / "outcomes.npz"))


def in_context(sentences: Sequence[Sentence], scores: Floats) -> Floats:
    """Each sentence's moves beside those made around it, by the same person and by others."""
    moves = softmax(scores[:, : len(Move)])
    rows = []
    for index, sentence in enumerate(sentences):
        before = range(max(0, index - LOOK_BACK), index)
        after = range(index + 1, min(len(sentences), index + 1 + LOOK_AHEAD))
        others = [later for later in after if sentences[later].speaker != sentence.speaker]
        own = [later for later in after if later not in others]
        groups = [[index], list(before[-1:]), list(before), others[:1], others[:2], others, own[:1], own]
        content = len(stems(sentence.text))
        facts = [
            np.tanh(scores[index, len(Move)] / 2),
            due_in(sentence.text) is not None,
            content == 0,
            min(content, 20) / 20,
            (others[0] - index) / LOOK_AHEAD if others else 1.2,
        ]
        rows.append(np.concatenate([*(moves[group].max(axis=0, initial=0) for group in groups), facts]))
    return np.array(rows, dtype=np.float32)
