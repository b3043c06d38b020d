"""Turning a BERT-style checkpoint into the int8 ONNX encoder that `SentenceEncoder` runs."""

import shutil
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel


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
    full = target / "onnx/model.onnx"
    torch.onnx.export(
        _States(source).eval(),
        (torch.ones(1, 8, dtype=torch.int64),),
        full,
        input_names=["input_ids"],
        output_names=["last_hidden_state"],
        dynamic_axes={"input_ids": {1: "tokens"}, "last_hidden_state": {1: "tokens"}},
        dynamo=False,
    )
    # Seven-bit weights cannot overflow on processors without VNNI.
    quantize_dynamic(
        full,
        target / "onnx/model_quantized.onnx",
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
    )
    full.unlink()
    shutil.copy(source / "tokenizer.json", target)
