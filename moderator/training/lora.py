"""Fitting a model or its LoRA adapter: the loop that the writer and the decision tagger share."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import torch
from rich.console import Console

CHECKPOINT_SECONDS = 30


def batches_of[Example](
    examples: Sequence[Example], size: int, length: Callable[[Example], int], random: Random
) -> list[list[Example]]:
    """Shuffled batches of like length, so that little time goes on padding."""
    ordered = sorted(examples, key=lambda example: length(example) * random.uniform(0.9, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    random.shuffle(batches)
    return batches


def fit[Example](
    model: Any,
    batches: Sequence[list[Example]],
    loss_of: Callable[[list[Example]], torch.Tensor],
    rate: float,
    checkpoint: Path,
    recipe: str = "",
) -> None:
    """An interrupted run of the same `recipe` carries on from `checkpoint`. A finished one removes it."""
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), lr=rate)
    console, run, done = Console(stderr=True), (recipe, len(batches)), 0
    if checkpoint.exists() and (saved := torch.load(checkpoint, map_location="cpu")).get("run") == run:
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
        console.print(f"Carrying on after step {done}.")
    # Dropout stays off: on a CPU it is slow, and runs this short do not overfit.
    model.eval()
    losses: list[float] = []
    began = reported = time.monotonic()
    for step, batch in enumerate(batches[done:], done + 1):
        warm_up, decay = step / (0.05 * len(batches)), (len(batches) + 1 - step) / len(batches)
        optimizer.param_groups[0]["lr"] = rate * min(warm_up, decay)
        loss = loss_of(batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if (now := time.monotonic()) - reported >= CHECKPOINT_SECONDS:
            minutes = (now - began) / (step - done) * (len(batches) - step) / 60
            console.print(f"Step {step} of {len(batches)}: loss {fmean(losses):.3f}, {minutes:.0f} min left")
            losses.clear()
            state = {"run": run, "done": step, "weights": weights, "optimizer": optimizer.state_dict()}
            torch.save(state, draft := checkpoint.with_suffix(".part"))
            draft.replace(checkpoint)
            reported = time.monotonic()
    checkpoint.unlink(missing_ok=True)


def save_adapter(model: Any, folder: Path) -> None:
    """In half precision, and without the template of a card that peft would put over a real one."""
    from peft import get_peft_model_state_dict
    from safetensors.torch import save_file

    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({name: weight.half() for name, weight in weights.items()}, folder / "adapter_model.safetensors")
    model.peft_config["default"].save_pretrained(folder)


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
