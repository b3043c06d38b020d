"""Episodes as arrays, through the very feature code that a meeting runs."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from moderator.agenda.matching import Matcher
from moderator.agenda.novelty import Novelty
from moderator.agenda.space import Floats, Space, unit
from moderator.inference.sentences import sentence_encoder
from moderator.training.relevance.library import Episode


@dataclass(frozen=True)
class Example:
    """One row a passage."""

    kind: str
    talk: Floats
    matches: Floats
    subjects: Floats
    seconds: Floats
    labels: NDArray[np.int64]


def example_of(episode: Episode, space: Space) -> Example:
    novelty, matcher = Novelty(space), Matcher(space, sentence_encoder().vector, episode.items)
    return Example(
        kind=episode.kind,
        talk=np.stack([novelty.features(heard) for heard in episode.heard]),
        matches=np.stack([matcher.features(heard) for heard in episode.heard]),
        subjects=np.stack([heard.subject for heard in episode.heard]),
        seconds=np.array([each.passage.end - each.passage.start for each in episode.heard], dtype=np.float32),
        labels=np.array(episode.labels),
    )


def with_stretches(subjects: Floats) -> Floats:
    """[passage, 2, :]: each subject beside that of the last three passages, as the tracker is given them."""
    padded = np.pad(subjects, ((2, 0), (0, 0)))
    return np.stack([subjects, unit(padded[2:] + padded[1:-1] + padded[:-2])], axis=1)


def batches(sizes: Sequence[tuple[int, int]], most: int, chance: random.Random) -> Iterator[list[int]]:
    """Positions of examples of like (passages, items), so that little of a batch is padding."""

    def likeness(position: int) -> tuple[bool, float]:
        passages, items = sizes[position]
        return items > 10, passages * chance.uniform(0.8, 1.25)

    order = sorted(range(len(sizes)), key=likeness)
    groups = [order[first : first + most] for first in range(0, len(order), most)]
    yield from chance.sample(groups, len(groups))


def padded(arrays: Sequence[NDArray[np.generic]], fill: float = 0) -> torch.Tensor:
    shape = np.max([array.shape for array in arrays], axis=0)
    batch = np.full((len(arrays), *shape), fill, dtype=arrays[0].dtype)
    for row, array in enumerate(arrays):
        batch[row][tuple(slice(size) for size in array.shape)] = array
    return torch.from_numpy(batch)
