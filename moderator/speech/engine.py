"""What Whisper asks of the library that runs its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Tokens = list[int]
FULL_WINDOW_SECONDS = 30


@dataclass(frozen=True)
class Writing:
    tokens: Tokens
    confidence: float
    """The mean log-probability of its tokens."""
    no_speech: float


class Engine(Protocol):
    tokenizer: Any
    mel_bins: int
    multilingual: bool

    def window(self, seconds: float) -> float:
        """How long a window that much speech needs."""

    def encode(self, mel: NDArray[np.float32]) -> Any: ...

    def language_odds(self, states: Any, languages: Sequence[str]) -> dict[str, float]: ...

    def write(
        self, states: Any, start: Tokens, most: int, beam: int, banned: Tokens, guess: Tokens
    ) -> Writing:
        """`guess` is how the text probably begins. An engine may ignore it."""
