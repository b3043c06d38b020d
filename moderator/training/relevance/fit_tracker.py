"""Training the tracker on what it believes at the time, and on what it believes with hindsight."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from moderator.agenda.space import Floats
from moderator.training.relevance.descent import Descent
from moderator.training.relevance.examples import Example, batches, padded, with_stretches
from moderator.training.relevance.labelled import ASIDE, BEFORE_OPENING, TANGENT
from moderator.training.relevance.networks import Tracker, first_belief

BATCH = 16
IGNORED = -1
WINDOW_PASSAGES = 22


@dataclass(frozen=True)
class Tracked:
    """Each passage's belief [state] at the time and at its window's end, and the agenda as drift sees it."""

    live: Floats
    revised: Floats
    overview: Floats


def fit_tracker(examples: Sequence[Example], epochs: int, chance: random.Random) -> Tracker:
    some = chance.sample(examples, min(len(examples), 200))
    tracker = Tracker(
        torch.from_numpy(np.concatenate([each.talk for each in some])),
        torch.from_numpy(np.concatenate([each.matches.reshape(-1, each.matches.shape[-1]) for each in some])),
    )
    sizes = [(len(each.labels), each.matches.shape[1]) for each in examples]
    descent = Descent("tracker", tracker, epochs, -(-len(examples) // BATCH), rate=0.015)
    for epoch in range(epochs):
        # Histories take half the time, and change slowly, so after the first each serves two epochs.
        if epoch == 0 or epoch % 2:
            groups, histories = list(batches(sizes, BATCH, chance)), dict[int, Tensor]()
        for number in chance.sample(range(len(groups)), len(groups)):
            chosen = [examples[position] for position in groups[number]]
            live, revised, histories[number] = _run(tracker, chosen, histories.get(number))
            states = padded([_states(each.labels) for each in chosen], IGNORED)
            known = states != IGNORED
            truth = states.clamp(min=0)[..., None]
            # The floor keeps a stretch that is labelled oddly from outweighing the rest.
            losses = -torch.log(live.gather(-1, truth) + 0.01) - torch.log(revised.gather(-1, truth) + 0.01)
            descent.step(losses[..., 0][known].sum() / known.sum().clamp(min=1))
    return tracker.eval()


@torch.no_grad()
def track(tracker: Tracker, examples: Sequence[Example]) -> list[Tracked]:
    tracked = {}
    for batch in batches(
        [(len(each.labels), each.matches.shape[1]) for each in examples], 32, random.Random(0)
    ):
        chosen = [examples[position] for position in batch]
        *beliefs, history = _run(tracker, chosen)
        talk, matches, real = _inputs(chosen)
        outputs = [*beliefs, tracker.overview(talk, matches, history, real[:, None])]
        for position, live, revised, overview in zip(batch, *(each.numpy() for each in outputs), strict=True):
            passages, items = examples[position].matches.shape[:2]
            tracked[position] = Tracked(
                live[:passages, : items + 1], revised[:passages, : items + 1], overview[:passages]
            )
    return [tracked[position] for position in range(len(examples))]


def _inputs(examples: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """Talk, matches, and which items are not padding."""
    real = padded([np.ones(each.matches.shape[1], dtype=np.float32) for each in examples])
    return padded([each.talk for each in examples]), padded([each.matches for each in examples]), real


def _run(
    tracker: Tracker, examples: Sequence[Example], history: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """Belief at the time, belief with hindsight, and the history that they rest on."""
    talk, matches, real = _inputs(examples)
    evidence, manner = tracker.evidence(talk, matches)
    if history is None:
        subjects = padded([with_stretches(each.subjects) for each in examples])
        history = _histories(tracker, evidence, manner, subjects, real)
    moves = tracker.moves(evidence, manner, history, real[:, None]).unbind(dim=1)
    beliefs = [first_belief(*real.shape)]
    for move in moves:
        beliefs.append(tracker.advance(beliefs[-1], move))
    live = torch.stack(beliefs[1:], dim=1)
    revised = live * _futures(moves, torch.tensor([len(each.labels) for each in examples]))
    return live.sum(dim=2), revised.sum(dim=2) / revised.sum(dim=(2, 3))[..., None], history


@torch.no_grad()
def _histories(tracker: Tracker, evidence: Tensor, manner: Tensor, subjects: Tensor, real: Tensor) -> Tensor:
    """What the tracker's own past beliefs tell it, taken as given so that all passages train at once."""
    belief, used = first_belief(*real.shape), torch.zeros_like(real)
    profiles = torch.zeros(*real.shape, subjects.shape[-1])
    histories = []
    for step, subject in enumerate(subjects.unbind(dim=1)):
        histories.append(tracker.history(belief, used, profiles, subject, real))
        belief = tracker.advance(
            belief, tracker.moves(evidence[:, step], manner[:, step], histories[-1], real)
        )
        used, profiles = tracker.remember(belief, used, profiles, subject)
    return torch.stack(histories, dim=1)


def _futures(moves: Sequence[Tensor], lengths: Tensor) -> Tensor:
    """The backward pass, cut where a relevance window would cut it."""
    ones = torch.ones_like(moves[0][..., 0])
    futures = [ones]
    for step in range(len(moves) - 1, 0, -1):
        future = (
            Tracker.advance(futures[-1], moves[step].transpose(-1, -2)) if step % WINDOW_PASSAGES else ones
        )
        futures.append(torch.where((step < lengths)[:, None, None], future, ones))
    return torch.stack(futures[::-1], dim=1)


def _states(labels: NDArray[np.int64]) -> NDArray[np.int64]:
    """The open item stays open through a tangent."""
    states = np.where(labels >= 0, labels + 1, np.where(labels == BEFORE_OPENING, 0, IGNORED))
    for position in np.flatnonzero(np.isin(labels, (TANGENT, ASIDE))):
        states[position] = states[position - 1] if position else IGNORED
    return states
