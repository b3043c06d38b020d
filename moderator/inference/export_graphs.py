"""Tracing a PyTorch module into an ONNX file. Only conversion imports this."""

import logging
import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

# The quantisers report every node, and give advice that does not apply to traced graphs.
logging.getLogger().setLevel(logging.WARNING)
logging.getLogger().addFilter(lambda record: "pre-processing before quantization" not in str(record.msg))
logging.getLogger("onnxruntime").setLevel(logging.ERROR)


def trace(
    module: torch.nn.Module,
    inputs: dict[str, torch.Tensor],
    outputs: Sequence[str],
    lengths: dict[str, dict[int, str]],
    path: Path,
) -> None:
    """`lengths` names the axes of the inputs that vary."""
    # The tracer warns that it is deprecated, and of lengths that it might freeze, which the tests rule out.
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=lengths,
            opset_version=20,
            dynamo=False,
        )


def project(linear: Any, states: torch.Tensor) -> torch.Tensor:
    """A linear layer in its own precision, between states in single precision."""
    projected: torch.Tensor = (states.to(linear.weight.dtype) @ linear.weight.T).float()
    return projected if linear.bias is None else projected + linear.bias.float()


def to_int8(path: Path, **options: Any) -> None:
    # Seven bits, since with eight the sums overflow on processors without VNNI.
    quantize_dynamic(path, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8, **options)


def to_blockwise(path: Path, bits: int = 8, keep: Sequence[str] = ()) -> None:
    """With a scale for each block of values, as a few huge activations would swamp a scale for the whole."""
    quantizer = MatMulNBitsQuantizer(
        onnx.load(path), bits, block_size=128, is_symmetric=True, accuracy_level=4, nodes_to_exclude=keep
    )
    quantizer.process()
    onnx.save(quantizer.model.model, path)


def map_weights(path: Path) -> None:
    """Weights in a file of their own are mapped rather than parsed, which halves the time to load them."""
    onnx.save(onnx.load(path), path, save_as_external_data=True, location=f"{path.name}.data")
    # onnx makes that file private, and one user's models may be run by another.
    shutil.copymode(path, f"{path}.data")


def to_blockwise_int8(path: Path) -> None:
    """A text model, with its embeddings."""
    to_blockwise(path)
    to_int8(path, op_types_to_quantize=["Gather"])
    map_weights(path)


def merged(model: Any, adapter: str) -> Any:
    from peft import PeftModel

    # flan-t5's config says that its embeddings are tied, and peft warns on finding that they are not.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return PeftModel.from_pretrained(model, adapter).merge_and_unload()
