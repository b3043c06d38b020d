"""How surprised a causal language model is by each word, and the state that an utterance leaves it in."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from moderator.inference.models import Model
from moderator.inference.sessions import load_session

DEFAULT = "distilbert/distilgpt2"
# Ten utterances of this length, with their end marks, fit the 1,024 positions of GPT-2 and DialoGPT.
MOST_TOKENS = 100
_WORD = re.compile(r"\w+(?:['’-]\w+)*")

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Reading:
    """An utterance's words, the loss of each, and the unit vector of the state at its end."""

    words: list[str]
    losses: list[float]
    state: Floats

    @property
    def loss(self) -> float:
        return sum(self.losses) / max(1, len(self.losses))


def annotator_model(name: str) -> Model:
    """`name` is a Hugging Face repository or a folder."""
    return Model(
        name=f"annotator-{Path(name).name}-{hashlib.sha256(name.encode()).hexdigest()[:6]}-int8",
        purpose="tagging the writer's input",
        repo=name,
        files=(),
        convert="moderator.inference.export_causal:export_causal",
        arguments=(name,),
    )


class LanguageModel:
    def __init__(self, folder: Path) -> None:
        self._session = load_session(folder / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._end = json.loads((folder / "annotator.json").read_text(encoding="utf-8"))["end"]

    def read(self, previous: str, text: str) -> Reading:
        """`text` as a reply to `previous` alone. A word's loss is the mean over its tokens."""
        context = self._ended(previous)
        encoded = self._tokenizer.encode(f" {text}", add_special_tokens=False)
        losses, states = self._run([*context, *encoded.ids, self._end], len(context))
        ends = np.array([end - 1 for _, end in encoded.offsets])
        words, by_word = [], []
        for word in _WORD.finditer(text):
            if (own := (word.start() < ends) & (ends <= word.end())).any():
                words.append(word[0])
                by_word.append(float(losses[:-1][own].mean()))
        return Reading(words, by_word, states[-1])

    def states(self, texts: Sequence[str]) -> Floats:
        """The state at the end of each of `texts`, read as one sequence."""
        parts = [self._ended(text) for text in texts]
        tokens = [self._end, *(token for part in parts for token in part)]
        ends: Floats = self._run(tokens, len(tokens) - 1)[1][np.cumsum([len(part) for part in parts])]
        return ends

    def _ended(self, text: str) -> list[int]:
        return [*self._tokenizer.encode(f" {text}", add_special_tokens=False).ids, self._end]

    def _run(self, tokens: list[int], first: int) -> tuple[Floats, Floats]:
        """The losses of the tokens from `first` on, and every token's state."""
        feed = {"tokens": np.array(tokens, np.int64), "first": np.array([first], np.int64)}
        losses, states = self._session.run(None, feed)
        return losses, states / np.linalg.norm(states, axis=1, keepdims=True)


@cache
def language_model(name: str = DEFAULT) -> LanguageModel:
    return LanguageModel(annotator_model(name).ensure())
