"""Whisper on the CPU, through the graphs of `inference/whisper_graphs.py`."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from moderator.inference.sessions import load_session
from moderator.speech.engine import Tokens, Writing

Floats = NDArray[np.float32]
# With less real silence than this after the speech, Whisper sometimes fails to notice that it has ended.
TRAILING_SECONDS = 1.5
# A beam this far below the best one, in log-probability, almost never recovers.
BEAM_MARGIN = 2.5
TOKENS_TO_MERGE = 2
# A guessed token stands unless another is this much likelier, so provisional text does not flicker.
GUESS_MARGIN = 1.0


@dataclass(frozen=True)
class _Beam:
    tokens: Tokens
    score: float
    parent: int = 0


class OnnxEngine:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = load_session(folder / "encoder.onnx", threads)
        self._decoder = load_session(folder / "decoder.onnx", threads)
        self.tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        config = json.loads((folder / "config.json").read_bytes())
        self.mel_bins: int = config["num_mel_bins"]
        self.multilingual: bool = config["vocab_size"] >= 51865
        self._end, self._start = config["eos_token_id"], config["decoder_start_token_id"]
        self._no_speech = self.tokenizer.encode("<|notimestamps|>", add_special_tokens=False).ids[0] - 1
        nothing = np.zeros((1, config["decoder_attention_heads"], 1, 64), np.float32)
        self._no_past = [nothing] * (2 * config["decoder_layers"])

    def window(self, seconds: float) -> float:
        return math.ceil(2 * (seconds + TRAILING_SECONDS)) / 2

    def encode(self, mel: Floats) -> dict[str, Floats]:
        names = [output.name for output in self._encoder.get_outputs()]
        return dict(zip(names, self._encoder.run(names, {"mel": mel[None]}), strict=True))

    def language_odds(self, states: dict[str, Floats], languages: Sequence[str]) -> dict[str, float]:
        logits, _ = self._step(states, [[self._start]], [0], 0, self._no_past)
        tokens = [self.tokenizer.token_to_id(f"<|{language}|>") for language in languages]
        return dict(zip(languages, np.exp(_log_odds(logits[0, 0, tokens])).tolist(), strict=True))

    def write(
        self, states: dict[str, Floats], start: Tokens, most: int, beam: int, banned: Tokens, guess: Tokens
    ) -> Writing:
        logits, past = self._step(states, [start + guess], [0], 0, self._no_past)
        no_speech = float(np.exp(_log_odds(logits[0, start.index(self._start)])[self._no_speech]))
        odds = self._allowed(logits[0, len(start) - 1 :], banned)
        odds[0, self._end] = -np.inf
        agreed = 0
        while agreed < len(guess) and odds[agreed, guess[agreed]] > odds[agreed].max() - GUESS_MARGIN:
            agreed += 1
        beams = [_Beam(guess[:agreed], float(odds[range(agreed), guess[:agreed]].sum()))]
        odds = odds[agreed : agreed + 1]
        ended: list[_Beam] = []
        while True:
            grown = _grow(beams, odds, beam)
            ended += [candidate for candidate in grown if candidate.tokens[-1] == self._end]
            beams = [candidate for candidate in grown if candidate.tokens[-1] != self._end]
            if not beams or len(ended) >= beam or len(beams[0].tokens) >= most:
                break
            newest, parents = [b.tokens[-1:] for b in beams], [b.parent for b in beams]
            logits, past = self._step(states, newest, parents, len(start) + len(beams[0].tokens) - 1, past)
            odds = self._allowed(logits[:, 0], banned)
        best = max(ended or beams, key=lambda candidate: candidate.score / len(candidate.tokens))
        tokens = best.tokens[:-1] if ended else best.tokens
        return Writing(tokens, best.score / max(1, len(tokens)), no_speech)

    def _allowed(self, logits: Floats, banned: Tokens) -> Floats:
        """Log-probabilities of words and of the end, which is the first of Whisper's special tokens."""
        logits[:, banned] = -np.inf
        return _log_odds(logits[:, : self._end + 1])

    def _step(
        self,
        states: dict[str, Floats],
        tokens: list[Tokens],
        parents: list[int],
        kept: int,
        past: list[Floats],
    ) -> tuple[Floats, list[Floats]]:
        numbers = {"tokens": tokens, "parents": parents, "kept": [kept]}
        inputs = {name: np.array(value, np.int64) for name, value in numbers.items()}
        logits, *present = self._decoder.run(
            None, {**inputs, **states, **{f"past{part}": value for part, value in enumerate(past)}}
        )
        return logits, present


def _grow(beams: list[_Beam], odds: Floats, most: int) -> list[_Beam]:
    """The best ways to add a token to one of `beams`, best first."""
    scores = odds + np.array([[beam.score] for beam in beams], np.float32)
    near = np.flatnonzero(scores >= scores.max() - BEAM_MARGIN)
    chosen = (
        divmod(index, scores.shape[1]) for index in near[np.argsort(-scores.flat[near])[:most]].tolist()
    )
    grown: dict[tuple[int, ...], _Beam] = {}
    for row, token in chosen:
        tokens = [*beams[row].tokens, token]
        # Beams that have come to the same words will go on alike, so only the better one matters.
        grown.setdefault(tuple(tokens[-TOKENS_TO_MERGE:]), _Beam(tokens, float(scores[row, token]), row))
    return list(grown.values())


def _log_odds(logits: Floats) -> Floats:
    shifted: Floats = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted
