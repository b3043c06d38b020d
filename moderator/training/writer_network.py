"""A T5, BART or LED in PyTorch, whole or under a LoRA adapter, fed as the exported graphs will be."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor

from moderator.inference.adapters import is_adapter
from moderator.inference.checkpoints import base_of, first_tokens, load_checkpoint
from moderator.inference.export_graphs import merged
from moderator.training.lora import save_adapter, training_device
from moderator.training.writer_pairs import Pair

MOST_TARGET_TOKENS = 512


class Network:
    def __init__(self, name: str, tokens: int, full: bool = False) -> None:
        """`name` is a checkpoint, or an adapter to carry on from."""
        self.model, self._tokenizer = load_checkpoint(base_of(name))
        self._tokens, self._device = tokens, training_device()
        self._adapted: Any = None
        if is_adapter(Path(name)) and full:
            self.model = merged(self.model, name).requires_grad_(True)
        elif is_adapter(Path(name)):
            self._adapted = PeftModel.from_pretrained(self.model, name, is_trainable=True)
        elif not full:
            self._adapted = get_peft_model(self.model, _lora(self.model.config))
        self.model.to(self._device).eval()

    def encoded(self, sources: Sequence[str], offsets: bool = False) -> dict[str, Tensor]:
        inputs = self._tokenizer(
            [source.strip() for source in sources],
            padding=True,
            truncation=True,
            max_length=self._tokens,
            return_offsets_mapping=offsets,
            return_tensors="pt",
        ).to(self._device)
        if self.model.config.model_type == "led":
            inputs["global_attention_mask"] = torch.zeros_like(inputs["input_ids"])
            inputs["global_attention_mask"][:, 0] = 1
        return dict(inputs)

    def labels(self, targets: Sequence[str]) -> Tensor:
        encoded = self._tokenizer(
            list(targets), padding=True, truncation=True, max_length=MOST_TARGET_TOKENS, return_tensors="pt"
        )
        labels: Tensor = encoded["input_ids"].masked_fill(encoded["attention_mask"] == 0, -100)
        return labels.to(self._device)

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        inputs, labels = self.encoded([p.source for p in batch]), self.labels([p.target for p in batch])
        loss: Tensor = self.model(**inputs, labels=labels, use_cache=False).loss
        return loss

    def write(self, batch: Sequence[Pair], most_tokens: int) -> list[str]:
        """Greedily, each after its opening."""
        openings = self._tokenizer([pair.opening for pair in batch], add_special_tokens=False)["input_ids"]
        forced = [first_tokens(self.model.config) + opening for opening in openings]

        def begin_as_told(written: Tensor, scores: Tensor) -> Tensor:
            for row, tokens in enumerate(forced):
                if written.shape[1] <= len(tokens):
                    scores[row, tokens[written.shape[1] - 1]] = torch.inf
            return scores

        inputs = self.encoded([pair.source for pair in batch])
        written = self.model.generate(**inputs, max_new_tokens=most_tokens, logits_processor=[begin_as_told])
        return [text.strip() for text in self._tokenizer.batch_decode(written, skip_special_tokens=True)]

    def save(self, folder: Path) -> None:
        if self._adapted:
            save_adapter(self._adapted, folder)
        else:
            self.model.save_pretrained(folder)
            self._tokenizer.save_pretrained(folder)


def _lora(config: Any) -> LoraConfig:
    # The encoder's lower two thirds are left as they are, which saves their backward pass.
    layers = config.num_hidden_layers
    upper = "|".join(map(str, range(layers * 2 // 3, layers)))
    parts = "[qvo]|[qv]_proj|out_proj|query|value|output"
    adapted = rf".*(decoder\.(block|layers)\.\d+|encoder\.(block|layers)\.({upper}))\..*\.({parts})"
    return LoraConfig(task_type="SEQ_2_SEQ_LM", r=16, lora_alpha=16, target_modules=adapted)
