"""Whisper on short windows. The stock pipeline pads every call to 30 s, which is most of its cost."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from moderator.audio import RATE, Samples
from moderator.errors import UserError
from moderator.inference.devices import device_for
from moderator.speech.models import whisper

# With less silence than this after the speech, or a shorter window, Whisper repeats itself.
TRAILING_SECONDS = 3
SHORTEST_WINDOW_SECONDS = 10
FULL_WINDOW_SECONDS = 30
TOKENS_A_SECOND = 12
LONGEST_PROMPT = 96


@dataclass(frozen=True)
class Encoded:
    states: Any
    seconds: float


@dataclass(frozen=True)
class Reading:
    text: str
    confidence: float
    """The mean log-probability of its tokens."""
    no_speech: float
    finished: bool


class Whisper:
    def __init__(self, folder: Path) -> None:
        cuda = device_for("ctranslate2").cuda
        try:
            self._model = WhisperModel(
                str(folder),
                device="cuda" if cuda else "cpu",
                compute_type="auto" if cuda else "int8",
                # So that provisional text never holds up a settled turn.
                num_workers=2,
            )
        except Exception as error:  # CTranslate2 and the tokeniser raise no narrower kind.
            raise UserError(f"{folder} is damaged, or is not a faster-whisper model.") from error
        self.languages: list[str] = self._model.supported_languages
        self._suppressed = list(get_suppressed_tokens(self._tokenizer("en"), [-1]))

    def encode(self, sound: Samples, full_window: bool = False) -> Encoded:
        seconds = len(sound) / RATE
        window = max(SHORTEST_WINDOW_SECONDS, math.ceil(seconds + TRAILING_SECONDS))
        window = FULL_WINDOW_SECONDS if full_window else window
        padded = np.pad(sound, (0, window * RATE - len(sound)))
        return Encoded(self._model.encode(self._model.feature_extractor(padded, padding=0)), seconds)

    def language_odds(self, encoded: Encoded) -> dict[str, float]:
        if len(self.languages) == 1:
            return {self.languages[0]: 1.0}
        return {token[2:-2]: share for token, share in self._model.model.detect_language(encoded.states)[0]}

    def read(self, encoded: Encoded, language: str, prompt: str = "", beam: int = 1) -> Reading:
        tokenizer = self._tokenizer(language)
        before = tokenizer.encode(f" {prompt}")[:LONGEST_PROMPT] if prompt else []
        start = self._model.get_prompt(tokenizer, before, without_timestamps=True)
        most = min(200, 10 + math.ceil(TOKENS_A_SECOND * encoded.seconds))
        result = self._model.model.generate(
            encoded.states,
            [start],
            beam_size=beam,
            # CTranslate2 writes at most half of max_length, and at most what the prompt leaves of it.
            max_length=max(2 * most, len(start) + most),
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=self._suppressed,
        )[0]
        tokens = result.sequences_ids[0]
        return Reading(
            tokenizer.decode(tokens).strip(), result.scores[0], result.no_speech_prob, len(tokens) < most - 1
        )

    def is_everyday(self, word: str) -> bool:
        """Whether Whisper has a token of its own for the word."""
        return len(self._tokenizer("en").encode(f" {word.lower()}")) == 1

    def _tokenizer(self, language: str) -> Tokenizer:
        return Tokenizer(self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", language)


@cache
def load_whisper(name: str) -> Whisper:
    """`name` is a size, a repository, or a folder that faster-whisper can load."""
    return Whisper(Path(name) if (Path(name) / "model.bin").is_file() else whisper(name).ensure())
