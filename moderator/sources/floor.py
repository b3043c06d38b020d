"""Who a call's platform says was speaking, moment by moment."""

from collections import defaultdict

import numpy as np

from moderator.audio import RATE, Samples

SLOTS_A_SECOND = 10
# Quieter than this, a participant's own track is taken to hold no speech.
QUIET = 0.002


class Floor:
    def __init__(self) -> None:
        self._slots: dict[int, dict[str, float]] = defaultdict(dict)

    def hear(self, name: str, start: float, samples: Samples) -> None:
        """Sound from `name`'s own track."""
        size = RATE // SLOTS_A_SECOND
        for offset in range(0, len(samples), size):
            if (level := float(np.std(samples[offset : offset + size]))) > QUIET:
                slot = self._slots[int((start + offset / RATE) * SLOTS_A_SECOND)]
                slot[name] = max(level, slot.get(name, 0.0))

    def mark(self, name: str, start: float, end: float) -> None:
        for slot in _slots(max(0.0, start), end):
            self._slots[slot][name] = 1.0

    def shares(self, start: float, end: float) -> dict[str, float]:
        """The share of a stretch that each name held. Stretches are asked for in order, so what lies well
        before this one is forgotten."""
        slots = _slots(start, end)
        for old in [slot for slot in self._slots if slot < slots.start - 30 * SLOTS_A_SECOND]:
            del self._slots[old]
        held: dict[str, float] = defaultdict(float)
        for levels in filter(None, map(self._slots.get, slots)):
            # By power, so that a speaker outweighs the hum of another's open microphone.
            total = sum(level**2 for level in levels.values())
            for name, level in levels.items():
                held[name] += level**2 / total / len(slots)
        return dict(held)


def _slots(start: float, end: float) -> range:
    return range(int(start * SLOTS_A_SECOND), int(end * SLOTS_A_SECOND) + 1)
