"""The segmentation model's filter bank, run once on each sample instead of in every window that holds it.

The model normalises a window, filters it, and keeps the largest magnitude of every three outputs. Filtering
is linear, so the normalising can come last, and of each three only the middle and the reach need be kept.
"""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from moderator.audio import Samples

_STRIDE, _POOL = 10, 3
_HOP = _STRIDE * _POOL


class Bands:
    def __init__(self, weights: Path, window_samples: int) -> None:
        with np.load(weights) as saved:
            self._filters, self._gain, self._bias = saved["filters"], saved["gain"], saved["bias"]
        count, self._taps = self._filters.shape
        self._overlap = self._taps - _STRIDE
        self._kept = np.zeros((2, count, (window_samples - self._overlap) // _HOP), np.float32)

    def of(self, window: Samples, new_samples: int) -> NDArray[np.float32]:
        """`window` has moved on by `new_samples`, a whole number of hops, since the last call."""
        stretches = sliding_window_view(window[-new_samples - self._overlap :], self._taps)[::_STRIDE]
        filtered = (np.ascontiguousarray(stretches) @ self._filters.T).reshape(-1, _POOL, len(self._filters))
        highest, lowest = filtered.max(axis=1).T, filtered.min(axis=1).T
        new = np.stack([highest + lowest, highest - lowest]) / 2
        middle, reach = self._kept = np.concatenate([self._kept[:, :, len(filtered) :], new], axis=2)
        scale = self._gain / np.sqrt(window.var() + 1e-5)
        offset = (self._bias / scale - window.mean()) * self._filters.sum(axis=1, keepdims=True)
        bands: NDArray[np.float32] = scale * (np.abs(middle + offset) + reach)
        return bands
