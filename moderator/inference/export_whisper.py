"""Converts a Whisper checkpoint: for faster-whisper, or to our own int8 graphs for the CPU."""

import shutil
from pathlib import Path

import onnx
import torch
from ctranslate2.converters import TransformersConverter
from transformers import WhisperModel

from moderator.inference.export_graphs import map_weights, to_blockwise, to_int8, trace
from moderator.inference.whisper_graphs import Decoder, Encoder, FirstLayer


def for_faster_whisper(source: Path, target: Path) -> None:
    converter = TransformersConverter(str(source), copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(str(target), quantization="float16", force=True)


@torch.no_grad()
def to_onnx(source: Path, target: Path) -> None:
    whisper = WhisperModel.from_pretrained(source, attn_implementation="eager").float().eval()
    for name in ("tokenizer.json", "config.json"):
        shutil.copy(source / name, target)
    mel = torch.zeros(1, whisper.config.num_mel_bins, 200)
    trace(
        FirstLayer(whisper),
        {"mel": mel},
        ["pooled"],
        {"mel": {0: "batch", 2: "frames"}},
        target / "first_layer.onnx",
    )

    encoder, parts = Encoder(whisper), range(2 * whisper.config.decoder_layers)
    heard = ["weights", *(f"heard{part}" for part in parts)]
    trace(encoder, {"mel": mel}, heard, {"mel": {2: "frames"}}, target / "encoder.onnx")
    to_int8(target / "encoder.onnx", op_types_to_quantize=["MatMul"])

    past = torch.zeros(whisper.config.decoder_attention_heads, 3, 64)
    inputs = {
        "tokens": torch.tensor([0, 1]),
        "positions": torch.tensor([3, 3]),
        "mask": torch.zeros(2, 5),
        **dict(zip(heard, encoder(mel), strict=True)),
        **{f"past{part}": past.clone() for part in parts},
    }
    lengths = {"tokens": {0: "new"}, "positions": {0: "new"}, "mask": {0: "new", 1: "all"}}
    lengths |= {"weights": {0: "frames"}}
    lengths |= {f"heard{part}": {2 - part % 2: "frames"} for part in parts}
    lengths |= {f"past{part}": {1: "old"} for part in parts}
    outputs = ["shortlist", "odds", *(f"present{part}" for part in parts)]
    trace(Decoder(whisper), inputs, outputs, lengths, path := target / "decoder.onnx")
    graph = onnx.load(path).graph
    rough = {
        weights.name for weights in graph.initializer if weights.dims[-1:] == [whisper.config.vocab_size]
    }
    to_blockwise(path, bits=4, keep=[node.name for node in graph.node if rough.isdisjoint(node.input)])
    to_blockwise(path)
    map_weights(path)
