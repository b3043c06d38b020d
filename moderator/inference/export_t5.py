"""T5's layers, spelt out for export.

Traced through transformers they would freeze lengths into the graph, take one token a step, and overflow
half precision.
"""

from typing import Any

import torch
from torch import Tensor

from moderator.inference.checkpoints import T5_TOKENS
from moderator.inference.export_graphs import project


class _Stack(torch.nn.Module):
    def __init__(self, stack: Any) -> None:
        super().__init__()
        self.stack = stack
        self.heads, self.width = stack.config.num_heads, stack.config.d_kv
        attention = stack.block[0].layer[0].SelfAttention
        buckets = attention._relative_position_bucket(
            torch.arange(-T5_TOKENS, T5_TOKENS),
            bidirectional=not stack.config.is_decoder,
            num_buckets=attention.relative_attention_num_buckets,
            max_distance=attention.relative_attention_max_distance,
        )
        self.bias_by_distance = attention.relative_attention_bias.weight.detach()[buckets].float().T.clone()
        if stack.config.is_decoder:
            self.bias_by_distance[:, T5_TOKENS + 1 :] = -1e9

    def bias(self, queries: Tensor, keys: Tensor) -> Tensor:
        bias: Tensor = self.bias_by_distance[:, keys[None] - queries[:, None] + T5_TOKENS]
        return bias

    def split(self, projection: Any, states: Tensor) -> Tensor:
        return project(projection, states).reshape(-1, self.heads, self.width).transpose(0, 1)

    def attend(
        self, attention: Any, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor | float
    ) -> Tensor:
        """`keys` come transposed."""
        weights = (self.split(attention.q, states) @ keys + bias).softmax(dim=-1)
        return project(attention.o, (weights @ values).transpose(0, 1).reshape(-1, self.heads * self.width))


class Encoder(_Stack):
    def __init__(self, model: Any) -> None:
        super().__init__(model.encoder)
        self.readers = torch.nn.ModuleList(block.layer[1].EncDecAttention for block in model.decoder.block)

    def forward(self, tokens: Tensor) -> list[Tensor]:
        positions = torch.arange(tokens.shape[0])
        states, bias = self.stack.embed_tokens(tokens).float(), self.bias(positions, positions)
        for block in self.stack.block:
            attention, normed = block.layer[0].SelfAttention, _normed(block.layer[0].layer_norm, states)
            keys, values = self.split(attention.k, normed).transpose(1, 2), self.split(attention.v, normed)
            states = _feed_forward(
                block.layer[1], states + self.attend(attention, normed, keys, values, bias)
            )
        states = _normed(self.stack.final_layer_norm, states)
        return [
            part
            for reader in self.readers
            for part in (self.split(reader.k, states).transpose(1, 2), self.split(reader.v, states))
        ]


class DecoderStep(_Stack):
    def __init__(self, model: Any) -> None:
        super().__init__(model.decoder)
        self.vocabulary = model.lm_head
        self.scale = model.model_dim**-0.5 if model.config.scale_decoder_outputs else 1.0

    def forward(self, tokens: Tensor, kept: Tensor, *caches: Tensor) -> list[Tensor]:
        """Only the first `kept` positions of the cache count: the rest were guesses that proved wrong."""
        source, past = caches[: len(caches) // 2], caches[len(caches) // 2 :]
        positions = torch.arange(kept[0] + tokens.shape[0])  # type: ignore[call-overload]
        states, bias = self.stack.embed_tokens(tokens).float(), self.bias(positions[kept[0] :], positions)
        present = []
        for number, block in enumerate(self.stack.block):
            own, cross, forward = block.layer
            normed = _normed(own.layer_norm, states)
            keys = torch.cat([past[2 * number][:, : kept[0]], self.split(own.SelfAttention.k, normed)], dim=1)
            values = torch.cat(
                [past[2 * number + 1][:, : kept[0]], self.split(own.SelfAttention.v, normed)], dim=1
            )
            present += [keys, values]
            states = states + self.attend(own.SelfAttention, normed, keys.transpose(1, 2), values, bias)
            normed, read_keys, read_values = (
                _normed(cross.layer_norm, states),
                *source[2 * number : 2 * number + 2],
            )
            states = states + self.attend(cross.EncDecAttention, normed, read_keys, read_values, 0.0)
            states = _feed_forward(forward, states)
        logits = project(self.vocabulary, _normed(self.stack.final_layer_norm, states) * self.scale)
        return [logits.argmax(dim=-1), *present]


def _normed(norm: Any, states: Tensor) -> Tensor:
    scale = torch.rsqrt((states * states).mean(dim=-1, keepdim=True) + norm.variance_epsilon)
    normed: Tensor = norm.weight.float() * (states * scale)
    return normed


def _feed_forward(layer: Any, states: Tensor) -> Tensor:
    dense, normed = layer.DenseReluDense, _normed(layer.layer_norm, states)
    if hasattr(dense, "wi"):
        hidden = project(dense.wi, normed).relu()
    else:
        hidden = torch.nn.functional.gelu(project(dense.wi_0, normed), approximate="tanh") * project(
            dense.wi_1, normed
        )
    return states + project(dense.wo, hidden)
