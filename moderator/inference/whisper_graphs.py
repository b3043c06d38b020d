"""Whisper, rearranged so that it pays only for the seconds that hold speech. Only conversion imports this.

Whisper was trained on 30 s windows, and loops or stops early in a much shorter one. What it misses there is
the silence to attend to. The keys and values of that silence hardly depend on the speech before it, so they
are worked out once, pooled by the half second, and attended to after the real frames.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu

FRAMES, POOLED_FRAMES, HEAD_WIDTH = 1500, 25, 64
# Whisper's features put silence 80 dB under the loudest sound, which for ordinary speech comes to this.
SILENT_MEL = -0.7


def _heads(states: Tensor, attention: Any) -> Tensor:
    """[..., length, width] to [..., head, length, HEAD_WIDTH]."""
    return states.reshape(*states.shape[:-1], attention.num_heads, HEAD_WIDTH).transpose(-3, -2)


def _keys_and_values(attention: Any, states: Tensor) -> list[Tensor]:
    return [_heads(project(states), attention) for project in (attention.k_proj, attention.v_proj)]


def _attend(attention: Any, states: Tensor, keys: Tensor, values: Tensor, weights: Tensor) -> Tensor:
    """`keys` come transposed, and `weights` are added to the scores."""
    scores = _heads(attention.q_proj(states) * HEAD_WIDTH**-0.5, attention) @ keys + weights
    mixed: Tensor = attention.out_proj((scores.softmax(-1) @ values).transpose(-3, -2).reshape(states.shape))
    return mixed


def _feed_forward(layer: Any, states: Tensor) -> Tensor:
    hidden = gelu(layer.fc1(layer.final_layer_norm(states)))
    # int8 gives a whole tensor one scale, and a few frames here are far larger than the rest.
    scale = hidden.amax(-1, keepdim=True).clamp(min=0.2)
    change: Tensor = (hidden / scale) @ layer.fc2.weight.T * scale + layer.fc2.bias
    return change


def _stem(encoder: Any, mel: Tensor) -> Tensor:
    return gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2)


class Encoder(torch.nn.Module):
    """Log-mel features, a whole number of half seconds, to all that the decoder attends to."""

    def __init__(self, whisper: Any) -> None:
        super().__init__()
        self.encoder = whisper.encoder
        self.readers = torch.nn.ModuleList(layer.encoder_attn for layer in whisper.decoder.layers)
        count = 2 * (len(self.encoder.layers) + len(self.readers))
        self.silence = [torch.zeros(whisper.config.encoder_attention_heads, 0, HEAD_WIDTH)] * count
        _, silence = self._listen(torch.full((1, whisper.config.num_mel_bins, 2 * FRAMES), SILENT_MEL))
        self.silence = [torch.unflatten(part, 1, (-1, POOLED_FRAMES)).mean(2) for part in silence]

    def forward(self, mel: Tensor) -> tuple[Tensor, ...]:
        weights, parts = self._listen(mel)
        heard = parts[-2 * len(self.readers) :]
        return weights, *(part if index % 2 else part.transpose(1, 2) for index, part in enumerate(heard))

    def _listen(self, mel: Tensor) -> tuple[Tensor, list[Tensor]]:
        states = _stem(self.encoder, mel)[0]
        length = states.shape[0]
        states = states + self.encoder.embed_positions.weight[:length]
        silence = [part[:, length // POOLED_FRAMES :] for part in self.silence]
        weights = torch.cat(
            [torch.zeros(length), torch.full((silence[0].shape[1],), math.log(POOLED_FRAMES))]
        )
        parts: list[Tensor] = []

        def remember(attention: Any, normed: Tensor) -> None:
            for part in _keys_and_values(attention, normed):
                parts.append(torch.cat([part, silence[len(parts)]], dim=1))

        for layer in self.encoder.layers:
            remember(layer.self_attn, normed := layer.self_attn_layer_norm(states))
            states = states + _attend(layer.self_attn, normed, parts[-2].transpose(1, 2), parts[-1], weights)
            states = states + _feed_forward(layer, states)
        states = self.encoder.layer_norm(states)
        for reader in self.readers:
            remember(reader, states)
        return weights, parts


class Decoder(torch.nn.Module):
    """New tokens for each beam, after the first `kept` of its parent's. All beams share what was heard."""

    def __init__(self, whisper: Any) -> None:
        super().__init__()
        self.decoder = whisper.decoder
        self.vocabulary = torch.nn.Parameter(self.decoder.embed_tokens.weight.T.clone())

    def forward(
        self, tokens: Tensor, parents: Tensor, kept: Tensor, weights: Tensor, *caches: Tensor
    ) -> tuple[Tensor, ...]:
        heard, past = caches[: len(caches) // 2], caches[len(caches) // 2 :]
        everywhere = torch.arange(kept[0] + tokens.shape[1])  # type: ignore[call-overload]
        here = everywhere[kept[0] :]
        causal = torch.where(everywhere > here[:, None], -torch.inf, 0.0)
        states = self.decoder.embed_tokens(tokens) + self.decoder.embed_positions.weight[here]
        present: list[Tensor] = []
        for index, layer in enumerate(self.decoder.layers):
            normed = layer.self_attn_layer_norm(states)
            for part in _keys_and_values(layer.self_attn, normed):
                present.append(torch.cat([past[len(present)][parents][:, :, : kept[0]], part], dim=2))
            states = states + _attend(
                layer.self_attn, normed, present[-2].transpose(2, 3), present[-1], causal
            )
            rows = layer.encoder_attn_layer_norm(states).flatten(0, 1)
            read = _attend(layer.encoder_attn, rows, heard[2 * index], heard[2 * index + 1], weights)
            states = states + read.reshape(states.shape)
            states = states + _feed_forward(layer, states)
        return self.decoder.layer_norm(states) @ self.vocabulary, *present


class FirstLayer(torch.nn.Module):
    """Log-mel features to the mean and deviation of the first encoder layer's input and output."""

    def __init__(self, whisper: Any) -> None:
        super().__init__()
        self.encoder = whisper.encoder

    def forward(self, mel: Tensor) -> Tensor:
        stem = _stem(self.encoder, mel)
        positions = self.encoder.embed_positions.weight[: stem.shape[1]]
        states = torch.cat([stem, self.encoder.layers[0](stem + positions, None) - positions], dim=2)
        return torch.cat([states.mean(dim=1), states.std(dim=1)], dim=1)
