"""Whisper on short windows. The stock pipeline pads every call to 30 s, which is most of its cost."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import _LANGUAGE_CODES, Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from moderator.audio import RATE, Samples
from moderator.errors import UserError
from moderator.inference.devices import device_for
from moderator.scheduling import CORES
from moderator.speech.ct2_engine import CTranslate2Engine
from moderator.speech.engine import FULL_WINDOW_SECONDS, Engine
from moderator.speech.models import whisper
from moderator.speech.onnx_engine import OnnxEngine

# Whisper mishears a first word that comes at the very start of its window.
LEADING_SECONDS = 0.3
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
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._mel = FeatureExtractor(engine.mel_bins)
        known = [code for code in _LANGUAGE_CODES if engine.tokenizer.token_to_id(f"<|{code}|>")]
        self.languages: list[str] = known if engine.multilingual else ["en"]
        self._banned = list(get_suppressed_tokens(self._tokenizer("en"), [-1]))

    def encode(self, sound: Samples, full_window: bool = False) -> Encoded:
        seconds = len(sound) / RATE
        window = FULL_WINDOW_SECONDS if full_window else self._engine.window(LEADING_SECONDS + seconds)
        lead = round(LEADING_SECONDS * RATE)
        padded = np.pad(sound, (lead, round(window * RATE) - lead - len(sound)))
        return Encoded(self._engine.encode(self._mel(padded, padding=0)), seconds)

    def language_odds(self, encoded: Encoded) -> dict[str, float]:
        if len(self.languages) == 1:
            return {self.languages[0]: 1.0}
        return self._engine.language_odds(encoded.states, self.languages)

    def read(
        self, encoded: Encoded, language: str, prompt: str = "", beam: int = 1, guess: str = ""
    ) -> Reading:
        """`guess` is how the text probably begins. Confirming that is far quicker than writing it."""
        tokenizer = self._tokenizer(language)
        before = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt}")[:LONGEST_PROMPT]] if prompt else []
        start = [*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]
        most = min(200, 10 + math.ceil(TOKENS_A_SECOND * encoded.seconds))
        guessed = tokenizer.encode(f" {guess}")[:most] if guess else []
        written = self._engine.write(encoded.states, start, most, beam, self._banned, guessed)
        text = tokenizer.decode(written.tokens).strip()
        return Reading(text, written.confidence, written.no_speech, len(written.tokens) < most - 1)

    def is_everyday(self, word: str) -> bool:
        """Whether Whisper has a token of its own for the word."""
        return len(self._tokenizer("en").encode(f" {word.lower()}")) == 1

    def _tokenizer(self, language: str) -> Tokenizer:
        return Tokenizer(self._engine.tokenizer, self._engine.multilingual, "transcribe", language)


@cache
def load_whisper(name: str) -> Whisper:
    """`name` is auto, a size, a repository, or a folder that faster-whisper can load."""
    folder = Path(name) if (Path(name) / "model.bin").is_file() else whisper(name).ensure()
    try:
        if (folder / "encoder.onnx").exists():
            # The other cores are for cutting, notes and provisional text.
            return Whisper(OnnxEngine(folder, threads=min(4, max(1, CORES // 2))))
        return Whisper(CTranslate2Engine(folder, device_for("ctranslate2").cuda))
    except UserError:
        raise
    except Exception as error:  # CTranslate2 and the tokeniser raise no narrower kind.
        raise UserError(f"{folder} is damaged, or is not a Whisper model.") from error
