"""The one way a writer is trained: denoising if asked for, then tuning, with or without tags and ConFiT."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import torch
from rich.console import Console
from rich.table import Table

from moderator.annotator.language_model import language_model
from moderator.annotator.tags import tagged
from moderator.errors import UserError
from moderator.inference.adapters import is_adapter
from moderator.inference.checkpoints import base_of, load_config, most_tokens
from moderator.inference.writers import CARD, GRAPHS, SHIPPED_BASE, Card, Task, card_of, is_checkpoint
from moderator.notes.summary_prompt import SUMMARY_TOKENS
from moderator.training.confit import confit_loss
from moderator.training.lora import batches_of, fit
from moderator.training.writer_material import Material
from moderator.training.writer_network import Network
from moderator.training.writer_pairs import Pair
from moderator.training.writer_scores import MEASURES, interval, scores_of

LINE_TOKENS = 56
# DialogLED was fine-tuned at this length, and memory grows with it.
USUAL_TOKENS = 5120
# A line writer reads a sentence or two, so it is denoised on short stretches.
LINE_DENOISING_TOKENS = 192
CORPUS_LINES_AN_EPOCH = 70


@dataclass(frozen=True)
class Recipe:
    """The options of `moderator train writer`. Those left as None follow from the model and the task."""

    base: str = SHIPPED_BASE
    task: Task | None = None
    full: bool = False
    epochs: int = 3
    steps: int | None = None
    denoise: int = 0
    annotator: str | None = None
    confit: bool = False
    buffer: bool = False
    tokens: int | None = None
    batch: int | None = None
    rate: float | None = None
    sample: int | None = None
    scored: int = 48
    seed: int = 0

    def card(self) -> Card:
        config, earlier = load_config(base_of(self.base)), card_of(self.base)
        if self.tokens and self.tokens > most_tokens(config):
            raise UserError(f"{self.base} reads at most {most_tokens(config)} tokens.")
        long = config.model_type == "led" or (earlier.task == "summaries" and earlier.prompted)
        return Card(
            task=self.task or ("summaries" if long else "lines"),
            tokens=self.tokens or earlier.tokens or min(USUAL_TOKENS, most_tokens(config)),
            buffer=self.buffer,
            annotator=str(Path(name).resolve()) if (name := self.annotator) and Path(name).is_dir() else name,
            tuned=self.epochs > 0,
        )


@dataclass(frozen=True)
class Outcome:
    """What the model wrote for each held-out pair."""

    pairs: list[Pair]
    before: list[str]
    after: list[str]

    def table(self) -> Table:
        table = Table(f"{len(self.pairs)} held out", *MEASURES)
        for name, written in (("Before", self.before), ("After", self.after)):
            table.add_row(name, *map(interval, zip(*scores_of(self.pairs, written), strict=True)))
        return table


def check_out_folder(out: Path, recipe: Recipe) -> None:
    """A folder must not end up as two kinds of writer at once, nor lose the weights that are being read."""
    if (out / GRAPHS).exists() or (is_adapter(out) if recipe.full else is_checkpoint(out)):
        raise UserError(f"{out} holds another kind of model; choose another --out.")
    if str(out.resolve()) == base_of(recipe.base):
        raise UserError(f"{out} is the model being trained; choose another --out.")


def train_writer(material: Material, recipe: Recipe, out: Path) -> Outcome:
    card, random = material.card, Random(recipe.seed)
    lines, tokens = card.task == "lines", card.tokens or USUAL_TOKENS
    size = recipe.batch or (8 if lines else 2)
    noisy = material.noisy(recipe.denoise * size, LINE_DENOISING_TOKENS if lines else tokens, random)
    tuning = _tuning_batches(material, recipe, size, random)
    if not noisy and not tuning:
        raise UserError("There is nothing to do: with --epochs 0, give --denoise a number of steps.")
    batches, denoised = batches_of(noisy, size, _length, random) + tuning, set(noisy)
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    network = Network(recipe.base, tokens, recipe.full)

    @cache
    def prepared(pair: Pair) -> Pair:
        if not card.annotator:
            return pair
        return replace(pair, source=tagged(pair.source, language_model(card.annotator)))

    def loss_of(batch: list[Pair]) -> torch.Tensor:
        if batch[0] in denoised:
            return network.loss(batch)
        batch = [prepared(pair) for pair in batch]
        # Seeded by the batch, so that a resumed run draws what an unbroken one would.
        chance = Random(f"{recipe.seed}{batch}")
        return confit_loss(network, batch, chance) if recipe.confit else network.loss(batch)

    held_out = Random(0).sample(material.held_out, min(recipe.scored, len(material.held_out)))
    held_out.sort(key=lambda pair: len(pair.target))

    def written() -> list[str]:
        groups = (list(map(prepared, held_out[at : at + size])) for at in range(0, len(held_out), size))
        return [
            text for each in groups for text in network.write(each, LINE_TOKENS if lines else SUMMARY_TOKENS)
        ]

    Console(stderr=True).print(f"Training on {network.model.device.type} for {len(batches)} steps.")
    before = written()
    rate = recipe.rate or _usual_rate(network.model.config.model_type, recipe.full)
    run = hashlib.sha256(repr((replace(recipe, scored=0), batches)).encode()).hexdigest()
    fit(network.model, batches, loss_of, rate, out / "checkpoint.pt", run)
    network.save(out)
    (out / CARD).write_text(card.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return Outcome(held_out, before, written())


def _tuning_batches(material: Material, recipe: Recipe, size: int, random: Random) -> list[list[Pair]]:
    """`steps` takes as many epochs as it needs."""
    sample = recipe.sample
    if sample is None and material.card.task == "lines":
        sample = CORPUS_LINES_AN_EPOCH
    batches: list[list[Pair]] = []
    for epoch in range(recipe.steps if recipe.steps and recipe.epochs else recipe.epochs):
        if epoch and recipe.steps and len(batches) >= recipe.steps:
            break
        batches += batches_of(material.epoch(sample, random), size, _length, random)
    return batches[: recipe.steps]


def _usual_rate(family: str, full: bool) -> float:
    if family == "t5":
        return 2e-4 if full else 1.2e-3
    return 2e-5 if full else 6e-4


def _length(pair: Pair) -> int:
    return len(pair.source) + len(pair.target)
