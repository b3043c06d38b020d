"""The sentence encoder for a meeting's language, and the space that its vectors are compared in."""

from functools import cache
from pathlib import Path

import numpy as np

from moderator.agenda.passages import Passage
from moderator.agenda.space import Floats, ForeignSpace, Heard, Space, unit
from moderator.inference.sentences import ENGLISH, MULTILINGUAL, sentence_encoder


class Ear:
    """The multilingual encoder's vectors are mapped onto the English one's, so one set of networks serves."""

    def __init__(self, folder: Path, english: bool = True) -> None:
        self.folder = folder
        self.space = (Space if english else ForeignSpace).load(folder / "space.npz")
        self._encoder = sentence_encoder(ENGLISH if english else MULTILINGUAL)
        self._bridge = None if english else _bridge(folder)

    def vector(self, text: str) -> Floats:
        vector = self._encoder.vector(text)
        return vector if self._bridge is None else unit(vector @ self._bridge[:-1] + self._bridge[-1])

    def hear(self, passage: Passage) -> Heard:
        return self.space.hear(passage, self.vector(passage.text))


@cache
def _bridge(folder: Path) -> Floats:
    bridge: Floats = np.load(folder / "bridge.npy").astype(np.float32)
    return bridge
