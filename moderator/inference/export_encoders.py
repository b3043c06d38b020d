"""Converts BERT-like checkpoints to int8 ONNX graphs that take one text, or one pair, at a time."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoModelForSequenceClassification

from moderator.inference.export_graphs import merged, to_int8, trace


class _OneText(torch.nn.Module):
    """Texts are encoded singly, so there is no padding to mask."""

    def __init__(self, model: Any, read: Callable[[Any], torch.Tensor]) -> None:
        super().__init__()
        self.model, self.read = model, read

    def forward(self, ids: torch.Tensor, types: torch.Tensor | None = None) -> torch.Tensor:
        return self.read(self.model(input_ids=ids, token_type_ids=types))


def export_classifier(source: Path, target: Path) -> None:
    model = AutoModelForSequenceClassification.from_pretrained(source, attn_implementation="eager")
    _export(_OneText(model, lambda output: output.logits), source, target)


def export_pooled(source: Path, target: Path, adapter: str, layers: str) -> None:
    model = AutoModel.from_pretrained(source, attn_implementation="eager", num_hidden_layers=int(layers))
    _export(_OneText(merged(model, adapter), lambda output: output.last_hidden_state.mean(1)), source, target)


def export_states(source: Path, target: Path) -> None:
    """Laid out like the ready-made graphs that `SentenceEncoder` also runs."""
    model = AutoModel.from_pretrained(source, attn_implementation="eager")
    encoder = _OneText(model, lambda output: output.last_hidden_state)
    _export(encoder, source, target, "onnx/model_quantized.onnx", ("input_ids",))


def _export(
    encoder: _OneText,
    source: Path,
    target: Path,
    graph: str = "model.onnx",
    names: Sequence[str] = ("ids", "types"),
) -> None:
    ids = torch.arange(5, 14)[None]
    inputs = dict(zip(names, (ids, torch.zeros_like(ids)), strict=False))
    (target / graph).parent.mkdir(exist_ok=True)
    trace(encoder, inputs, ["output"], {name: {1: "tokens"} for name in inputs}, target / graph)
    to_int8(target / graph)
    shutil.copy(source / "tokenizer.json", target)
