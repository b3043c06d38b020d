"""TCR's four levels of relevance, for each item over a window."""

from pathlib import Path

import numpy as np

from moderator.agenda.matching import MEASURES
from moderator.agenda.space import Floats
from moderator.inference.sessions import load_session

WINDOW_SECONDS = 300.0
DISCUSSED_SECONDS = 30.0
# Under a half, since "discussed" is the rarer answer and its F1 peaks there.
DISCUSSED_CHANCE = 0.38
# The shares of a window's talk at which a discussed item is "mostly" and "very" relevant.
SHARES = (1 / 3, 2 / 3)


def window_features(seconds: Floats, beliefs: Floats, matches: Floats) -> Floats:
    """One row an item, from each passage's seconds in the window, belief [item] and matches [item, :]."""
    spent = seconds @ beliefs
    likeness = matches[:, :, MEASURES : 4 * MEASURES]
    columns = [
        np.log1p(spent),
        np.tanh(spent / DISCUSSED_SECONDS),
        spent / WINDOW_SECONDS,
        beliefs.max(axis=0),
        beliefs[0],
        beliefs[-1],
        np.full_like(spent, 1 / len(spent)),
        np.full_like(spent, spent.max() / WINDOW_SECONDS),
    ]
    return np.column_stack([*columns, likeness.mean(axis=0), likeness.max(axis=0)]).astype(np.float32)


def grade(folder: Path, seconds: Floats, beliefs: Floats, matches: Floats) -> list[int]:
    features = window_features(seconds, beliefs, matches)
    [chances] = load_session(folder / "relevance.onnx").run(None, {"features": features})
    possible = seconds.sum() > DISCUSSED_SECONDS
    return [
        level(spent, float(seconds.sum())) if possible and chance >= DISCUSSED_CHANCE else 0
        for chance, spent in zip(chances, seconds @ beliefs, strict=True)
    ]


def level(spent: float, talk: float) -> int:
    """For an item that was discussed."""
    return 1 + sum(bool(spent >= share * talk) for share in SHARES)
