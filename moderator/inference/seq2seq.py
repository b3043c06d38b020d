"""Greedy decoding of an exported sequence-to-sequence model."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession, OrtValue
from tokenizers import Tokenizer

from moderator.annotator.language_model import language_model
from moderator.annotator.tags import tagged
from moderator.errors import UserError
from moderator.inference.models import Model
from moderator.inference.sessions import load_session, onnx_on_cuda
from moderator.inference.writers import GRAPHS, card_of

GUESSED_TOKENS = 5


class Seq2Seq:
    def __init__(self, folder: Path, cuda: bool = False) -> None:
        try:
            self._config = json.loads((folder / GRAPHS).read_text())
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.most_tokens: int = self._config["most_tokens"]
        except Exception as error:  # The tokenizer's errors share no narrower base.
            raise UserError(f"{folder} is damaged; export the writer again.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.most_tokens)
        self._annotator = card_of(folder).annotator
        self._encoder = load_session(folder / "encoder.onnx", cuda=cuda)
        self._decoder = load_session(folder / "decoder.onnx", cuda=cuda)
        self._device = "cuda" if cuda else "cpu"
        self._parts = range(2 * self._config["layers"])
        # A recap or an answer often wants a line that has just been written.
        self.generate = lru_cache(maxsize=256)(self._generate)

    def _generate(self, text: str, opening: str = "", most_tokens: int = 56) -> str | None:
        """The output, made to start with `opening`; or None if it does not end within `most_tokens`."""
        written, ended = self.write(text, opening, most_tokens)
        return written if ended else None

    def write(self, text: str, opening: str, most_tokens: int) -> tuple[str, bool]:
        """The output so far, and whether it came to its end."""
        if self._annotator:
            text = tagged(text, language_model(self._annotator))
        first = self._config.get("first", [])
        forced = [*first, *self._tokenizer.encode(opening, add_special_tokens=False).ids]
        tokens = self.greedy(self._tokenizer.encode(text.strip()).ids, forced, most_tokens)
        # Other special tokens stay in, so that the check sees an <unk>.
        shown = [token for token in tokens if token not in (*first, self._config["end"])]
        return self._tokenizer.decode(shown, skip_special_tokens=False), tokens[-1] == self._config["end"]

    def greedy(self, source: list[int], forced: list[int], most_tokens: int) -> list[int]:
        """The likeliest token at each step after `forced`, up to the end token or about `most_tokens`.

        Minutes reuse runs of the words that were said, so each step guesses that the current run goes on
        and has the model confirm the guess. That gives the greedy output in about half the steps.
        """
        names = [f"source{part}" for part in self._parts]
        read = dict(zip(names, self._run(self._encoder, {"tokens": _value(source)}, names), strict=True))
        nothing = np.zeros((self._config["heads"], 1, self._config["width"]), np.float32)
        past = [OrtValue.ortvalue_from_numpy(nothing)] * len(self._parts)
        written = [self._config["start"], *forced]
        outputs, kept = ["next", *(f"present{part}" for part in self._parts)], 0
        while len(written) <= most_tokens:
            guess = _continuation(source, written)
            inputs = {"tokens": _value(written[kept:] + guess), "kept": _value([kept])} | read
            inputs |= {f"past{part}": value for part, value in enumerate(past)}
            chosen, *past = self._run(self._decoder, inputs, outputs)
            for token, guessed in zip(
                chosen.numpy()[-len(guess) - 1 :].tolist(), [*guess, None], strict=True
            ):
                written.append(token)
                if token == self._config["end"]:
                    return written[1:]
                if token != guessed:
                    break
            kept = len(written) - 1
        return written[1:]

    def _run(
        self, session: InferenceSession, inputs: dict[str, OrtValue], outputs: Sequence[str]
    ) -> list[OrtValue]:
        """With IO binding the caches stay on the device, and only the chosen tokens come back."""
        binding = session.io_binding()
        for name, value in inputs.items():
            binding.bind_ortvalue_input(name, value)
        for name in outputs:
            binding.bind_output(name, "cpu" if name == "next" else self._device)
        session.run_with_iobinding(binding)
        return list(binding.get_outputs())


@cache
def seq2seq(model: Model) -> Seq2Seq:
    return Seq2Seq(model.ensure(), cuda=onnx_on_cuda())


def is_loaded() -> bool:
    return seq2seq.cache_info().currsize > 0


def _value(numbers: Sequence[int]) -> OrtValue:
    return OrtValue.ortvalue_from_numpy(np.array(numbers, np.int64))


def _continuation(source: list[int], written: list[int]) -> list[int]:
    """What follows, in `source`, the last few tokens written."""
    for size in (3, 2, 1):
        for start in range(len(source) - size, -1, -1):
            if source[start : start + size] == written[-size:]:
                return source[start + size : start + size + GUESSED_TOKENS]
    return []
