"""ConFiT's two losses (Tang et al., 2022), added to cross-entropy."""

from collections.abc import Sequence
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize, softplus

from moderator.annotator.dialogue import spans_of
from moderator.training.negatives import altered, corrupted, reworded
from moderator.training.writer_network import Network
from moderator.training.writer_pairs import Pair

CONTRAST_WEIGHT = 0.5
SPEAKER_WEIGHT = 0.01
TEMPERATURE = 0.1
NEGATIVES = 2
# Generating costs more than the rest of a step, so only some batches do.
GENERATING_SHARE = 0.25


def confit_loss(network: Network, batch: Sequence[Pair], random: Random) -> Tensor:
    wrong = _negatives(network, batch, random)
    inputs = network.encoded([pair.source for pair in batch], offsets=True)
    offsets, labels = inputs.pop("offset_mapping"), network.labels([pair.target for pair in batch])
    output = network.model(**inputs, labels=labels, use_cache=False, output_hidden_states=True)
    read = output.encoder_last_hidden_state
    references = _pooled(output.decoder_hidden_states[-1], labels)

    versions = [[reworded(pair.target, random), *each] for pair, each in zip(batch, wrong, strict=True)]
    owners = [row for row, each in enumerate(versions) for _ in each]
    labels = network.labels([version for each in versions for version in each])
    states = network.model.get_decoder()(
        input_ids=network.model.prepare_decoder_input_ids_from_labels(labels),
        encoder_hidden_states=read[owners],
        encoder_attention_mask=inputs["attention_mask"][owners],
        use_cache=False,
    ).last_hidden_state
    others = _pooled(states, labels).split([len(each) for each in versions])  # type: ignore[no-untyped-call]
    contrasts = [
        contrastive_loss(torch.stack([reference, vectors[0]]), vectors[1:])
        for reference, vectors in zip(references, others, strict=True)
    ]
    speakers = [
        speaker_loss(*(read[row, tokens].mean(dim=0) for tokens in sets))
        for row, pair in enumerate(batch)
        if (sets := speaker_tokens(pair.source, offsets[row].tolist(), random))
    ]
    loss: Tensor = output.loss + CONTRAST_WEIGHT * sum(contrasts) / len(batch)
    return loss + SPEAKER_WEIGHT * sum(speakers) / max(1, len(speakers))


def contrastive_loss(right: Tensor, wrong: Tensor) -> Tensor:
    """How badly each right summary picks out the other right ones from among all. A row is a summary."""
    vectors = normalize(torch.cat([right, wrong]), dim=-1)
    itself = torch.eye(len(right), len(vectors), dtype=torch.bool, device=right.device)
    likeness = (vectors[: len(right)] @ vectors.T / TEMPERATURE).masked_fill(itself, -torch.inf)
    return -likeness.log_softmax(dim=-1)[:, : len(right)][~itself[:, : len(right)]].mean()


def speaker_loss(anchor: Tensor, same: Tensor, other: Tensor) -> Tensor:
    """-log σ(same · anchor) - log(1 - σ(other · anchor)), as in the authors' code."""
    return softplus(-same @ anchor) + softplus(other @ anchor)


def speaker_tokens(
    source: str, offsets: Sequence[Sequence[int]], random: Random
) -> tuple[list[int], list[int], list[int]] | None:
    """The earlier and the later half of one speaker's tokens, and another speaker's, if there are two."""
    spoken: dict[str, list[int]] = {}
    for speaker, start, end in spans_of(source):
        spoken.setdefault(speaker, []).extend(
            token for token, (_, stop) in enumerate(offsets) if start < stop <= end
        )
    if len(speakers := [tokens for tokens in spoken.values() if len(tokens) > 1]) < 2:
        return None
    own, other = random.sample(speakers, 2)
    return own[: len(own) // 2], own[len(own) // 2 :], other


def _negatives(network: Network, batch: Sequence[Pair], random: Random) -> list[list[str]]:
    """Edits of each reference, and now and then what the model itself writes from altered talk."""
    wrong = [list(corrupted(pair.target, pair.source, random).values()) for pair in batch]
    wrong = [random.sample(each, min(NEGATIVES, len(each))) for each in wrong]
    if random.random() < GENERATING_SHARE:
        sources = {row: source for row, pair in enumerate(batch) if (source := altered(pair.source, random))}
        longest = network.labels([pair.target for pair in batch]).shape[1]
        written = network.write([Pair(source, "") for source in sources.values()], longest) if sources else []
        for row, line in zip(sources, written, strict=True):
            if line and line != batch[row].target:
                wrong[row].append(line)
    return wrong


def _pooled(states: Any, labels: Tensor) -> Tensor:
    real = (labels >= 0)[..., None]
    pooled: Tensor = (states * real).sum(dim=1) / real.sum(dim=1)
    return pooled
