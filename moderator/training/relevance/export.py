"""Writing the networks as ONNX graphs that take one passage, or one window, at a time."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from moderator.agenda.matching import SUBJECT_LEAD
from moderator.training.relevance.networks import Grader, Listener, Tracker, first_belief


class _TrackerStep(nn.Module):
    def __init__(self, tracker: Tracker) -> None:
        super().__init__()
        self.tracker = tracker

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        keenness, talk, matches, subjects, belief, used, profiles = (each[None] for each in inputs)
        tracker, real = self.tracker, torch.ones_like(used)
        history = tracker.history(belief, used, profiles, subjects, real)
        evidence, manner = tracker.evidence(talk, matches)
        keen = keenness * tracker.scale_matches(matches)[..., SUBJECT_LEAD, None]
        moves = tracker.moves(
            torch.cat([evidence[..., :1] + keen, evidence[..., 1:]], -1), manner, history, real
        )
        paths = belief[..., None] * moves + 1e-30
        origins = paths / paths.sum(dim=-2, keepdim=True)
        belief = tracker.advance(belief, moves)
        remembered = tracker.remember(belief, used, profiles, subjects)
        return tuple(
            each[0] for each in (tracker.overview(talk, matches, history, real), origins, belief, *remembered)
        )


class _ListenerStep(nn.Module):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self.listener = listener

    def forward(self, features: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        logits, memory = self.listener(features[None, None], memory)
        return torch.sigmoid(logits.mean(dim=0))[0, 0], memory


def export_tracker(tracker: Tracker, dimensions: int, path: Path) -> None:
    items = 3
    inputs = {
        "keenness": torch.zeros(1),
        "talk": tracker.scale_talk.mean,
        "matches": tracker.scale_matches.mean.repeat(items, 1),
        "subjects": torch.zeros(2, dimensions),
        "belief": first_belief(1, items)[0],
        "used": torch.zeros(items),
        "profiles": torch.zeros(items, dimensions),
    }
    axes = {name: {0: "items"} for name in ("matches", "used", "profiles")} | {"belief": {1: "states"}}
    _export(_TrackerStep(tracker), inputs, axes, path)


def export_listener(listener: Listener, path: Path) -> None:
    _export(
        _ListenerStep(listener),
        {"features": listener.scale.mean, "memory": torch.zeros(listener.shape)},
        {},
        path,
    )


def export_grader(grader: Grader, path: Path) -> None:
    inputs = {"features": grader.scale.mean.repeat(3, 1)}
    _export(nn.Sequential(grader, nn.Sigmoid()), inputs, {"features": {0: "items"}}, path)


def _export(
    network: nn.Module, inputs: dict[str, Tensor], axes: dict[str, dict[int, str]], path: Path
) -> None:
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but needs no further package, and keeps a GRU as one node.
        warnings.simplefilter("ignore")
        examples = tuple(each.clone() for each in inputs.values())
        torch.onnx.export(
            network.eval(), examples, path, input_names=list(inputs), dynamic_axes=axes, dynamo=False
        )
