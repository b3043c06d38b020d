"""Turning a BERT-style checkpoint into the int8 ONNX encoder that `SentenceEncoder` runs."""

import shutil
from pathlib import Path

import torch
from transformers import AutoModel

from moderator.inference.export_graphs import to_int8, trace


class _States(torch.nn.Module):
    """Texts are encoded singly, so there is no padding to mask."""

    def __init__(self, source: Path) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(source, attn_implementation="eager")

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        states: torch.Tensor = self.encoder(input_ids=input_ids).last_hidden_state
        return states


def export(source: Path, target: Path) -> None:
    (target / "onnx").mkdir()
    graph = target / "onnx/model_quantized.onnx"
    ids = torch.ones(1, 8, dtype=torch.int64)
    trace(_States(source), {"input_ids": ids}, ["last_hidden_state"], {"input_ids": {1: "tokens"}}, graph)
    to_int8(graph)
    shutil.copy(source / "tokenizer.json", target)
