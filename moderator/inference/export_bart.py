"""BART's and LED's layers, spelt out for export.

Traced through transformers, LED's sliding window would be frozen at the length of the example.
"""

from typing import Any

import torch
from torch import Tensor

from moderator.inference.checkpoints import first_tokens
from moderator.inference.export_graphs import project

# Windowed attention takes its queries this many at a time, each block with the keys that any of them sees.
BLOCK = 128
_HIDDEN = -1e9


class _Stack(torch.nn.Module):
    def __init__(self, stack: Any, heads: int) -> None:
        super().__init__()
        self.stack, self.heads, self.width = stack, heads, stack.config.d_model // heads

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        words, places = self.stack.embed_tokens, self.stack.embed_positions
        states = words.weight[tokens].float() * getattr(words, "embed_scale", 1.0)
        states = states + places.weight[positions + getattr(places, "offset", 0)].float()
        normed: Tensor = self.stack.layernorm_embedding(states)
        return normed

    def split(self, projection: Any, states: Tensor) -> Tensor:
        return project(projection, states).reshape(-1, self.heads, self.width).transpose(0, 1)

    def mix(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        """`keys` come transposed."""
        mixed: Tensor = ((queries * self.width**-0.5) @ keys + bias).softmax(dim=-1) @ values
        return mixed

    def join(self, projection: Any, mixed: Tensor) -> Tensor:
        return project(projection, mixed.transpose(0, 1).reshape(-1, self.heads * self.width))


class Encoder(_Stack):
    def __init__(self, model: Any) -> None:
        super().__init__(model.get_encoder(), model.config.encoder_attention_heads)
        self.decoder = _Stack(model.get_decoder(), model.config.decoder_attention_heads)

    def forward(self, tokens: Tensor) -> list[Tensor]:
        states = self.embed(tokens, torch.arange(tokens.shape[0]))
        attend = self._windowed if self.stack.config.model_type == "led" else self._full
        for layer in self.stack.layers:
            states = _feed_forward(
                layer, layer.self_attn_layer_norm(states + attend(layer.self_attn, states))
            )
        split = self.decoder.split
        return [
            part
            for reader in (layer.encoder_attn for layer in self.decoder.stack.layers)
            for part in (split(reader.k_proj, states).transpose(1, 2), split(reader.v_proj, states))
        ]

    def _full(self, attention: Any, states: Tensor) -> Tensor:
        queries, keys, values = (
            self.split(each, states) for each in (attention.q_proj, attention.k_proj, attention.v_proj)
        )
        return self.join(attention.out_proj, self.mix(queries, keys.transpose(1, 2), values))

    def _windowed(self, attention: Any, states: Tensor) -> Tensor:
        """Each token sees its neighbours and the first token, which sees all through weights of its own."""
        own, length = attention.longformer_self_attn, states.shape[0]
        reach = own.one_sided_attn_window_size
        starts = torch.arange(0, length, BLOCK)[:, None]
        asking, near = starts + torch.arange(BLOCK), starts + torch.arange(-reach, BLOCK + reach)
        seen = ((near > 0) & (near < length))[:, None] & ((near[:, None] - asking[..., None]).abs() <= reach)
        bias = torch.nn.functional.pad(~seen * _HIDDEN, (1, 0))
        asked = torch.cat([starts * 0, near.clamp(min=0) % length], dim=1)
        local = self.mix(
            self.split(own.query, states)[:, asking % length],
            self.split(own.key, states)[:, asked].transpose(2, 3),
            self.split(own.value, states)[:, asked],
            bias,
        ).reshape(self.heads, -1, self.width)
        first = self.mix(
            self.split(own.query_global, states[:1]),
            self.split(own.key_global, states).transpose(1, 2),
            self.split(own.value_global, states),
        )
        return self.join(attention.output, torch.cat([first, local[:, 1:length]], dim=1))


class DecoderStep(_Stack):
    def __init__(self, model: Any) -> None:
        super().__init__(model.get_decoder(), model.config.decoder_attention_heads)
        self.vocabulary, self.vocabulary_bias = model.lm_head, model.final_logits_bias.clone()
        self.vocabulary_bias[:, first_tokens(model.config)] = _HIDDEN

    def forward(self, tokens: Tensor, kept: Tensor, *caches: Tensor) -> list[Tensor]:
        source, past = caches[: len(caches) // 2], caches[len(caches) // 2 :]
        positions = torch.arange(kept[0] + tokens.shape[0])  # type: ignore[call-overload]
        new = positions[kept[0] :]
        states, bias = self.embed(tokens, new), (positions[None] > new[:, None]) * _HIDDEN
        present = []
        for number, layer in enumerate(self.stack.layers):
            own, cross = layer.self_attn, layer.encoder_attn
            keys = torch.cat([past[2 * number][:, : kept[0]], self.split(own.k_proj, states)], dim=1)
            values = torch.cat([past[2 * number + 1][:, : kept[0]], self.split(own.v_proj, states)], dim=1)
            present += [keys, values]
            mixed = self.mix(self.split(own.q_proj, states), keys.transpose(1, 2), values, bias)
            states = layer.self_attn_layer_norm(states + self.join(own.out_proj, mixed))
            mixed = self.mix(self.split(cross.q_proj, states), source[2 * number], source[2 * number + 1])
            states = layer.encoder_attn_layer_norm(states + self.join(cross.out_proj, mixed))
            states = _feed_forward(layer, states)
        return [(project(self.vocabulary, states) + self.vocabulary_bias).argmax(dim=-1), *present]


def _feed_forward(layer: Any, states: Tensor) -> Tensor:
    hidden = layer.activation_fn(project(layer.fc1, states))
    normed: Tensor = layer.final_layer_norm(states + project(layer.fc2, hidden))
    return normed
