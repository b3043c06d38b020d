"""Whisper through faster-whisper: on CUDA, in the larger sizes, and from folders made for that library."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from numpy.typing import NDArray

from moderator.speech.engine import FULL_WINDOW_SECONDS, Tokens, Writing

# With less silence than this after the speech, or a shorter window, Whisper repeats itself.
TRAILING_SECONDS = 3
SHORTEST_WINDOW_SECONDS = 10


class CTranslate2Engine:
    def __init__(self, folder: Path, cuda: bool) -> None:
        self._model = WhisperModel(
            str(folder),
            device="cuda" if cuda else "cpu",
            compute_type="auto" if cuda else "int8",
            # So that provisional text never holds up a settled turn.
            num_workers=2,
        )
        # A GPU hardly notices the full window, which is the one that Whisper was trained on.
        self._shortest_window = FULL_WINDOW_SECONDS if cuda else SHORTEST_WINDOW_SECONDS
        self.tokenizer = self._model.hf_tokenizer
        self.mel_bins: int = self._model.model.n_mels
        self.multilingual: bool = self._model.model.is_multilingual

    def window(self, seconds: float) -> float:
        return max(self._shortest_window, math.ceil(seconds + TRAILING_SECONDS))

    def encode(self, mel: NDArray[np.float32]) -> Any:
        return self._model.encode(mel)

    def language_odds(self, states: Any, languages: Sequence[str]) -> dict[str, float]:
        return {token[2:-2]: share for token, share in self._model.model.detect_language(states)[0]}

    def write(
        self, states: Any, start: Tokens, most: int, beam: int, banned: Tokens, guess: Tokens
    ) -> Writing:
        result = self._model.model.generate(
            states,
            [start],
            beam_size=beam,
            # CTranslate2 writes at most half of max_length, and at most what the prompt leaves of it.
            max_length=max(2 * most, len(start) + most),
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=banned,
        )[0]
        return Writing(result.sequences_ids[0], result.scores[0], result.no_speech_prob)
