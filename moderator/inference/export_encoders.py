"""Converts BERT-like checkpoints to int8 ONNX graphs that take one text, or one pair, at a time."""

import shutil
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoModelForSequenceClassification

from moderator.inference.export_graphs import merged, to_int8, trace


class _OneText(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
        output = self.model(input_ids=ids, token_type_ids=types)
        result: torch.Tensor = output.logits if "logits" in output else output.last_hidden_state.mean(dim=1)
        return result


def export_classifier(source: Path, target: Path) -> None:
    model = AutoModelForSequenceClassification.from_pretrained(source, attn_implementation="eager")
    _export(model, source, target)


def export_pooled(source: Path, target: Path, adapter: str, layers: str) -> None:
    model = AutoModel.from_pretrained(source, attn_implementation="eager", num_hidden_layers=int(layers))
    _export(merged(model, adapter), source, target)


def _export(model: Any, source: Path, target: Path) -> None:
    ids = torch.arange(5, 14)[None]
    inputs = {"ids": ids, "types": torch.zeros_like(ids)}
    trace(
        _OneText(model), inputs, ["output"], {name: {1: "tokens"} for name in inputs}, target / "model.onnx"
    )
    to_int8(target / "model.onnx")
    shutil.copy(source / "tokenizer.json", target)
