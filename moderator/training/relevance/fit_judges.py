"""Training the networks that hear drift, hear a change of topic, and grade a window."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from moderator.agenda.grading import DISCUSSED_SECONDS, window_features
from moderator.agenda.networks import HINDSIGHT
from moderator.agenda.space import Floats
from moderator.training.relevance.descent import Descent
from moderator.training.relevance.examples import Example, batches, padded
from moderator.training.relevance.fit_tracker import WINDOW_PASSAGES, Tracked
from moderator.training.relevance.labelled import ASIDE, TANGENT
from moderator.training.relevance.networks import Grader, Listener

BATCH = 16


def fit_drift(
    examples: Sequence[Example], tracked: Sequence[Tracked], epochs: int, chance: random.Random
) -> Listener:
    truths = [(each.labels == TANGENT).astype(np.float32) for each in examples]
    return _fit_listener("drift", [each.overview for each in tracked], truths, epochs, chance)


def fit_topics(examples: Sequence[Example], epochs: int, chance: random.Random) -> Listener:
    """Whether a passage is the first of a topic, with no agenda to go by."""
    truths = []
    for example in examples:
        counted = np.flatnonzero((example.labels >= 0) | (example.labels == TANGENT))
        truths.append(np.zeros(len(example.labels), dtype=np.float32))
        truths[-1][counted[1:]] = np.diff(example.labels[counted]) != 0
    return _fit_listener("topics", [each.talk for each in examples], truths, epochs, chance, members=1)


def fit_grader(examples: Sequence[Example], tracked: Sequence[Tracked], epochs: int) -> Grader:
    windows = [window for pair in zip(examples, tracked, strict=True) for window in _windows(*pair)]
    features, truths = (torch.from_numpy(np.concatenate(column)) for column in zip(*windows, strict=True))
    grader, size = Grader(features), 256
    descent = Descent("relevance", grader, epochs, -(-len(truths) // size), rate=0.005)
    for _ in range(epochs):
        for batch in torch.randperm(len(truths)).chunk(-(-len(truths) // size)):
            descent.step(binary_cross_entropy_with_logits(grader(features[batch]), truths[batch]))
    return grader.eval()


def _fit_listener(
    name: str,
    features: list[Floats],
    truths: list[Floats],
    epochs: int,
    chance: random.Random,
    members: int = 3,
) -> Listener:
    listener = Listener(torch.from_numpy(np.concatenate(features[::3])), members)
    # Column n of a row is the truth about the passage n before it.
    aged = [
        np.stack([np.pad(each, (age, 0))[: len(each)] for age in range(HINDSIGHT)], axis=1) for each in truths
    ]
    descent = Descent(name, listener, epochs, -(-len(features) // BATCH), rate=0.005)
    for _ in range(epochs):
        for batch in batches([(len(each), 0) for each in truths], BATCH, chance):
            logits, _ = listener(padded([features[position] for position in batch]))
            wanted = padded([aged[position] for position in batch], -1).expand_as(logits)
            descent.step(binary_cross_entropy_with_logits(logits[wanted >= 0], wanted[wanted >= 0]))
    return listener.eval()


def _windows(example: Example, tracked: Tracked) -> Iterator[tuple[Floats, Floats]]:
    """Each window's features and truth, a row an item. In a meeting, tangents count for no item."""
    seconds = example.seconds * ~np.isin(example.labels, (TANGENT, ASIDE))
    items = np.arange(example.matches.shape[1])
    for first in range(0, len(seconds), WINDOW_PASSAGES):
        window = slice(first, first + WINDOW_PASSAGES)
        spent = seconds[window] @ (example.labels[window, None] == items)
        features = window_features(seconds[window], tracked.revised[window, 1:], example.matches[window])
        yield features, (spent > DISCUSSED_SECONDS).astype(np.float32)
