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
SHORTLIST = 32


def _heads(states: Tensor, attention: Any) -> Tensor:
    """[1, length, width] to [head, length, HEAD_WIDTH]."""
    return states.reshape(-1, attention.num_heads, HEAD_WIDTH).transpose(0, 1)


def _keys_and_values(attention: Any, states: Tensor) -> list[Tensor]:
    return [_heads(project(states), attention) for project in (attention.k_proj, attention.v_proj)]


def _attend(attention: Any, states: Tensor, keys: Tensor, values: Tensor, weights: Tensor) -> Tensor:
    """`keys` come transposed, and `weights` are added to the scores."""
    scores = _heads(attention.q_proj(states) * HEAD_WIDTH**-0.5, attention) @ keys + weights
    mixed = (scores.softmax(-1) @ values).transpose(0, 1).reshape(1, -1, attention.embed_dim)
    change: Tensor = attention.out_proj(mixed)
    return change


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
        states = _stem(self.encoder, mel)
        length = states.shape[1]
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
    """The likeliest tokens to follow each new one, and their log-probabilities.

    All beams share one cache of every token given so far, and `mask` shows a token only its own forebears.
    The vocabulary is over half of the weights, so a rough copy picks a shortlist to be scored exactly.
    """

    def __init__(self, whisper: Any) -> None:
        super().__init__()
        self.decoder = whisper.decoder
        vocabulary = self.decoder.embed_tokens.weight
        self.vocabulary = torch.nn.Parameter(vocabulary.half())
        self.rough_vocabulary = torch.nn.Parameter((vocabulary - vocabulary.mean(0)).T.clone())

    def forward(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, weights: Tensor, *caches: Tensor
    ) -> tuple[Tensor, ...]:
        heard, past = caches[: len(caches) // 2], caches[len(caches) // 2 :]
        states = (self.vocabulary[tokens].float() + self.decoder.embed_positions.weight[positions])[None]
        present: list[Tensor] = []
        for index, layer in enumerate(self.decoder.layers):
            normed = layer.self_attn_layer_norm(states)
            for part in _keys_and_values(layer.self_attn, normed):
                present.append(torch.cat([past[len(present)], part], dim=1))
            states = states + _attend(layer.self_attn, normed, present[-2].transpose(1, 2), present[-1], mask)
            normed = layer.encoder_attn_layer_norm(states)
            states = states + _attend(
                layer.encoder_attn, normed, heard[2 * index], heard[2 * index + 1], weights
            )
            states = states + _feed_forward(layer, states)
        states = self.decoder.layer_norm(states)[0]
        rough_odds, shortlist = (states @ self.rough_vocabulary).log_softmax(-1).topk(SHORTLIST)
        logits = (self.vocabulary[shortlist].float() * states[:, None]).sum(-1)
        return shortlist, logits.log_softmax(-1) + rough_odds.logsumexp(-1, keepdim=True), *present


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
