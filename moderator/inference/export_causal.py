"""Converts a causal language model to the int8 ONNX graph that the annotator runs."""

import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.pytorch_utils import Conv1D

from moderator.inference.export_graphs import project, to_blockwise_int8, trace


class _Scorer(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.body, self.vocabulary = model.base_model, model.get_output_embeddings()

    def forward(self, tokens: Tensor, first: Tensor) -> tuple[Tensor, Tensor]:
        """Only tokens from `first` on are scored, since the vocabulary costs as much as the layers."""
        positions = torch.arange(tokens.shape[0])
        # Left to make its own mask, transformers would freeze the length into the graph.
        mask = (positions[None] > positions[:, None])[None, None] * -1e9
        states = self.body(
            input_ids=tokens[None], position_ids=positions[None], attention_mask=mask, use_cache=False
        ).last_hidden_state[0]
        chances = project(self.vocabulary, states[first[0] - 1 : -1]).log_softmax(dim=-1)
        return -chances.gather(1, tokens[first[0] :, None])[:, 0], states


def export_causal(_: Path, target: Path, name: str) -> None:
    model = AutoModelForCausalLM.from_pretrained(name, attn_implementation="eager", dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name)
    for layer in (module for module in model.modules() if isinstance(module, Conv1D)):
        # GPT-2's own layers trace to Gemm nodes, which the quantiser passes over.
        layer.forward = lambda states, layer=layer: states @ layer.weight + layer.bias
    inputs = {"tokens": torch.arange(5, 14), "first": torch.tensor([3])}
    trace(_Scorer(model), inputs, ["losses", "states"], {"tokens": {0: "tokens"}}, target / "model.onnx")
    to_blockwise_int8(target / "model.onnx")
    tokenizer.backend_tokenizer.save(str(target / "tokenizer.json"))
    # DialoGPT's end token parts turns. A plain model's parts documents, so the last turn is ignored.
    converses = tokenizer.chat_template or "dialogpt" in name.lower()
    end = tokenizer.eos_token_id if converses else tokenizer.encode("\n", add_special_tokens=False)[-1]
    (target / "annotator.json").write_text(json.dumps({"end": end}), encoding="utf-8")
