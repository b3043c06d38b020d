"""The optimiser that all the networks share."""

import sys

import torch
from torch import Tensor, nn


class Descent:
    def __init__(self, name: str, network: nn.Module, epochs: int, steps: int, rate: float) -> None:
        """`steps` is the number in one epoch."""
        self._name, self._network, self._steps = name, network, steps
        self._optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05)
        self._schedule = torch.optim.lr_scheduler.LinearLR(self._optimiser, 1.0, 0.02, epochs * steps)
        self._losses: list[float] = []

    def step(self, loss: Tensor) -> None:
        self._optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._optimiser.step()
        self._schedule.step()
        self._losses.append(loss.item())
        epoch, into = divmod(len(self._losses), self._steps)
        if not into:
            mean = sum(self._losses[-self._steps :]) / self._steps
            print(f"{self._name}, epoch {epoch}: loss {mean:.4f}", file=sys.stderr)
