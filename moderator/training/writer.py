"""Training the writer's adapter."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from moderator.training.exchanges import exchange
from moderator.training.lora import batches_of, fit, save_adapter, training_device
from moderator.training.passages import written_passages
from moderator.training.writer_pairs import Pair, corpus_pairs, passage_pairs

BATCH = 8
RATE = 1.2e-3
EXCHANGES_AN_EPOCH = 320
CORPUS_PAIRS_AN_EPOCH = 70


def writer_epochs(data: Path, epochs: int, random: Random) -> list[list[Pair]]:
    """Each epoch has all the written material, fresh exchanges, and a sample of the corpora."""
    written = [pair for passage in written_passages() for pair in passage_pairs(passage)]
    corpus = corpus_pairs(data, random)
    return [
        written
        + [pair for _ in range(EXCHANGES_AN_EPOCH) for pair in passage_pairs(exchange(random))]
        + random.sample(corpus, min(len(corpus), CORPUS_PAIRS_AN_EPOCH))
        for _ in range(epochs)
    ]


def train_writer(epochs: Sequence[Sequence[Pair]], base: str, out: Path, seed: int) -> None:
    torch.manual_seed(seed)
    random, device = Random(seed), training_device()
    tokenizer = AutoTokenizer.from_pretrained(base)
    model = AutoModelForSeq2SeqLM.from_pretrained(base)
    # The encoder's lower two thirds are left as they are, which saves their backward pass.
    upper = "|".join(map(str, range(model.config.num_layers * 2 // 3, model.config.num_layers)))
    adapted = rf"(decoder\.block\.\d+|encoder\.block\.({upper}))\..*\.[qvo]"
    config = LoraConfig(task_type="SEQ_2_SEQ_LM", r=16, lora_alpha=16, target_modules=adapted)
    model = get_peft_model(model, config).to(device)

    def loss_of(batch: list[Pair]) -> torch.Tensor:
        sources, targets = [pair.source for pair in batch], [pair.target for pair in batch]
        inputs = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt").to(device)
        inputs["labels"][inputs["labels"] == tokenizer.pad_token_id] = -100
        loss: torch.Tensor = model(**inputs, use_cache=False).loss
        return loss

    batches = [
        batch
        for pairs in epochs
        for batch in batches_of(pairs, BATCH, lambda pair: len(pair.source) + len(pair.target), random)
    ]
    out.mkdir(parents=True, exist_ok=True)
    fit(model, batches, loss_of, RATE, out / "checkpoint.pt")
    save_adapter(model, out)
