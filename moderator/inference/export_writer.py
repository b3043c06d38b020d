"""Converts a T5, BART or LED checkpoint to two ONNX graphs: an encoder, and a decoder step with a cache."""

import json
from pathlib import Path

import torch

from moderator.inference import export_bart, export_t5
from moderator.inference.adapters import is_adapter
from moderator.inference.checkpoints import base_of, first_tokens, load_checkpoint, most_tokens
from moderator.inference.export_graphs import merged, to_blockwise_int8, trace
from moderator.inference.writers import CARD, GRAPHS, card_of, is_checkpoint


def convert(fetched: Path, target: Path, precision: str, writer: str) -> None:
    """For `Model.convert`. `fetched` holds the adapter's base, or nothing."""
    export_writer(writer, target, precision, str(fetched) if is_checkpoint(fetched) else None)


def export_writer(writer: str, target: Path, precision: str, base: str | None = None) -> None:
    """`writer` is a repository, or an adapter's or a checkpoint's folder. `precision`: int8, fp16 or fp32."""
    card = card_of(writer)
    if not Path(writer).is_dir():
        card = card.model_copy(update={"task": "summaries", "prompted": False})
    model, tokenizer = load_checkpoint(base or base_of(writer))
    model = (merged(model, writer) if is_adapter(Path(writer)) else model).requires_grad_(False)
    if precision == "fp16":
        for name, module in model.named_modules():
            # T5's feed-forward sums overflow half precision.
            if isinstance(module, torch.nn.Linear | torch.nn.Embedding) and not name.endswith(".wo"):
                module.half()
    target.mkdir(parents=True, exist_ok=True)
    config, tokens = model.config, torch.arange(3, 8)
    layers = export_t5 if config.model_type == "t5" else export_bart
    encoder, step = layers.Encoder(model), layers.DecoderStep(model)
    read = {f"source{part}": cache for part, cache in enumerate(encoder(tokens))}
    trace(encoder, {"tokens": tokens}, list(read), {"tokens": {0: "source"}}, target / "encoder.onnx")

    past = {f"past{part}": torch.zeros(step.heads, 4, step.width) for part in range(len(read))}
    lengths = {"tokens": {0: "new"}} | {name: {1: "past"} for name in past}
    lengths |= {name: {2 - part % 2: "source"} for part, name in enumerate(read)}
    inputs = {"tokens": tokens[:2], "kept": torch.tensor([3])} | read | past
    outputs = ["next", *(f"present{part}" for part in range(len(read)))]
    trace(step, inputs, outputs, lengths, target / "decoder.onnx")

    if precision == "int8":
        to_blockwise_int8(target / "encoder.onnx")
        to_blockwise_int8(target / "decoder.onnx")
    tokenizer.backend_tokenizer.save(str(target / "tokenizer.json"))
    (target / CARD).write_text(card.model_dump_json(indent=1), encoding="utf-8")
    shape = {"layers": len(read) // 2, "heads": step.heads, "width": step.width}
    ends = {"start": config.decoder_start_token_id, "first": first_tokens(config), "end": config.eos_token_id}
    # Written last, since it marks the folder as whole.
    (target / GRAPHS).write_text(
        json.dumps(shape | ends | {"most_tokens": card.tokens or most_tokens(config)})
    )
