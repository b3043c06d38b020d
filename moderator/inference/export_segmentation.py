"""Splits the segmentation model after its filter bank, and makes its LSTMs int8 for the CPU."""

import shutil
from pathlib import Path

import numpy as np
import onnx

from moderator.inference.export_graphs import to_int8

_POOLED_BANDS = "/sincnet/pool1d.0/MaxPool_output_0"
_FILTER_BANK = ("/sincnet/conv1d.0/Concat_2_output_0", "sincnet.wav_norm1d.weight", "sincnet.wav_norm1d.bias")


def convert(source: Path, target: Path) -> None:
    model = onnx.load(shutil.copy(source / "onnx/model.onnx", target / "whole.onnx"))
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    filters, gain, bias = (weights[name].squeeze() for name in _FILTER_BANK)
    np.savez(target / "bands.npz", filters=filters, gain=gain, bias=bias)
    rest = onnx.utils.Extractor(onnx.shape_inference.infer_shapes(model)).extract_model(
        [_POOLED_BANDS], ["logits"]
    )
    for name in ("fp32.onnx", "int8.onnx"):
        onnx.save(rest, target / name)
    to_int8(target / "int8.onnx", op_types_to_quantize=["LSTM"])
