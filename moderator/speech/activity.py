"""Who is talking in each frame, from pyannote's segmentation model on a sliding window.

The model tells up to three voices apart within a window, in no fixed order. Each window is turned to
agree with those before it, so a slot follows one voice for as long as that voice keeps being heard.
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from moderator.audio import RATE, Samples, silence
from moderator.inference.sessions import load_session, onnx_on_cuda
from moderator.speech.bands import Bands
from moderator.speech.models import SEGMENTATION

FRAME = 270
WINDOW_FRAMES = 589
KEPT_FRAMES = 1200
# The model's frames see 991 samples each, which reach this far before and after the frame itself.
_BEFORE, _AFTER = 360, 361
WINDOW_SAMPLES = _BEFORE + WINDOW_FRAMES * FRAME + _AFTER
# Its classes are nobody, each voice alone, and each pair. The last column is "anybody".
_CLASSES = np.array(
    [[0, 0, 0, 0], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 0, 1], [1, 0, 1, 1], [0, 1, 1, 1]],
    np.float32,
)
_ORDERS = [[*order, 3] for order in permutations(range(3))]
# A verdict is worth less at the window's edges, where the model has heard only one side of the frame.
_TRUST = np.minimum(np.minimum(np.arange(1, WINDOW_FRAMES + 1), np.arange(WINDOW_FRAMES, 0, -1)), 90)[:, None]
# Longer than any step, and than anyone holds one level.
_STEADY_FRAMES = 132


def _is_steady(sound: Samples) -> bool:
    """Silence, hiss and hum have no syllables, so there is nothing for the model to find."""
    power = np.square(sound).reshape(-1, 4 * FRAME).mean(axis=1)
    return bool(power.max() <= 2 * power.min())


def frames(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


class Activity:
    """The last 20 s of sound and of verdicts. Frames are numbered from the first sample given."""

    def __init__(self) -> None:
        cuda, folder = onnx_on_cuda(), SEGMENTATION.ensure()
        self._session = load_session(folder / ("fp32.onnx" if cuda else "int8.onnx"), cuda=cuda)
        self._bands = Bands(folder / "bands.npz", WINDOW_SAMPLES)
        self.end = self._judged_to = 0
        self._sound = silence(KEPT_FRAMES * FRAME + _AFTER)
        self._votes = np.zeros((KEPT_FRAMES, 4), np.float32)
        self._weights = np.zeros((KEPT_FRAMES, 1), np.float32)

    def advance(self, step: Samples) -> None:
        """Take in the next whole frames of sound."""
        count = len(step) // FRAME
        self.end += count
        self._sound = np.concatenate([self._sound[len(step) :], step])
        self._votes, self._weights = (
            np.pad(kept[count:], ((0, count), (0, 0))) for kept in (self._votes, self._weights)
        )
        if _is_steady(self._sound[-_STEADY_FRAMES * FRAME :]):
            return
        bands = self._bands.of(self._sound[-WINDOW_SAMPLES:], (self.end - self._judged_to) * FRAME)
        self._judged_to = self.end
        [given] = self._session.get_inputs()
        verdict = np.exp(self._session.run(None, {given.name: bands[None]})[0][0]) @ _CLASSES
        votes = self._votes[-WINDOW_FRAMES:]
        order = max(_ORDERS, key=lambda order: float((verdict[:, order] * votes).sum()))
        votes += _TRUST * verdict[:, order]
        self._weights[-WINDOW_FRAMES:] += _TRUST

    def voices(self, start: int, end: int) -> NDArray[np.bool_]:
        """For each frame, which of the three slots are talking."""
        span = slice(start - self.end + KEPT_FRAMES, end - self.end + KEPT_FRAMES)
        shares = self._votes[span] / np.maximum(self._weights[span], 1e-6)
        slots, anybody = shares[:, :3], shares[:, 3:]
        talking: NDArray[np.bool_] = (slots > 0.5) | (
            (anybody > 0.5) & (slots == slots.max(1, keepdims=True))
        )
        return talking

    def sound(self, start: int, end: int) -> Samples:
        """One row for each frame."""
        first = self.end - KEPT_FRAMES
        return self._sound[(start - first) * FRAME : (end - first) * FRAME].reshape(-1, FRAME)

    @staticmethod
    def seconds(frame: int) -> float:
        return max(0.0, (frame * FRAME - _AFTER) / RATE)
