"""Converts a Whisper checkpoint for faster-whisper, and cuts out the layer that tells voices apart."""

from pathlib import Path

import torch
from ctranslate2.converters import TransformersConverter
from transformers import WhisperModel


class FirstLayer(torch.nn.Module):
    """Log-mel features to the mean and deviation of the first encoder layer's input and output."""

    def __init__(self, whisper: WhisperModel) -> None:
        super().__init__()
        encoder = whisper.encoder
        self.conv1, self.conv2, self.layer = encoder.conv1, encoder.conv2, encoder.layers[0]
        self.positions = encoder.embed_positions.weight

    def forward(self, mel: torch.Tensor) -> torch.Tensor:
        gelu = torch.nn.functional.gelu
        stem = gelu(self.conv2(gelu(self.conv1(mel)))).transpose(1, 2)
        positions = self.positions[: stem.shape[1]]
        states = torch.cat([stem, self.layer(stem + positions, None) - positions], dim=2)
        return torch.cat([states.mean(dim=1), states.std(dim=1)], dim=1)


def convert(source: Path, target: Path) -> None:
    converter = TransformersConverter(str(source), copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(str(target), quantization="float16", force=True)


def convert_with_voice_layer(source: Path, target: Path) -> None:
    convert(source, target)
    torch.onnx.export(
        FirstLayer(WhisperModel.from_pretrained(source, attn_implementation="eager")).eval(),
        (torch.zeros(1, 80, 200),),
        target / "first_layer.onnx",
        input_names=["mel"],
        dynamic_axes={"mel": {0: "batch", 2: "frames"}},
        dynamo=False,
    )
