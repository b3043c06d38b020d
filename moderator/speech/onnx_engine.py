"""Whisper on the CPU, through the graphs of `inference/whisper_graphs.py`."""

import heapq
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from moderator.inference.sessions import load_session
from moderator.speech.engine import Tokens, Writing

Floats = NDArray[np.float32]
# The log-probabilities of the likeliest tokens. Any other counts as UNLISTED.
Odds = dict[int, float]
UNLISTED = -20.0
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
    cached: list[int]
    """The places in the decoder's cache of the prompt, and of those of `tokens` that it has been given."""


class _Decoding:
    """One reading's calls of the decoder, and the cache that they build up."""

    def __init__(self, session: InferenceSession, states: dict[str, Floats]) -> None:
        self._session, self._states = session, states
        pasts = [given for given in session.get_inputs() if given.name.startswith("past")]
        self._past = {
            given.name: np.zeros((given.shape[0], 0, given.shape[2]), np.float32) for given in pasts
        }
        self.size = 0

    def add(self, tokens: Tokens, forebears: Sequence[Sequence[int]]) -> list[Odds]:
        """What may follow each token, which comes after those at its own list of places in the cache."""
        mask = np.full((len(tokens), self.size + len(tokens)), -np.inf, np.float32)
        for row, places in enumerate(forebears):
            mask[row, [*places, self.size + row]] = 0
        numbers = {"tokens": tokens, "positions": [*map(len, forebears)]}
        inputs = {name: np.array(value, np.int64) for name, value in numbers.items()}
        shortlists, odds, *present = self._session.run(
            None, inputs | {"mask": mask} | self._states | self._past
        )
        self._past = dict(zip(self._past, present, strict=True))
        self.size += len(tokens)
        return [dict(zip(*row, strict=True)) for row in zip(shortlists.tolist(), odds.tolist(), strict=True)]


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

    def window(self, seconds: float) -> float:
        return math.ceil(2 * (seconds + TRAILING_SECONDS)) / 2

    def encode(self, mel: Floats) -> dict[str, Floats]:
        names = [output.name for output in self._encoder.get_outputs()]
        return dict(zip(names, self._encoder.run(names, {"mel": mel[None]}), strict=True))

    def language_odds(self, states: dict[str, Floats], languages: Sequence[str]) -> dict[str, float]:
        [likely] = _Decoding(self._decoder, states).add([self._start], [[]])
        shares = {
            language: math.exp(likely.get(self.tokenizer.token_to_id(f"<|{language}|>"), UNLISTED))
            for language in languages
        }
        total = sum(shares.values())
        return {language: share / total for language, share in shares.items()}

    def write(
        self, states: dict[str, Floats], start: Tokens, most: int, beam: int, banned: Tokens, guess: Tokens
    ) -> Writing:
        decoding = _Decoding(self._decoder, states)
        following = decoding.add(start + guess, [*map(range, range(len(start + guess)))])
        no_speech = math.exp(following[start.index(self._start)].get(self._no_speech, UNLISTED))
        barred = set(banned)
        first, *later = following[len(start) - 1 :]
        choices = [
            self._allowed(first, barred | {self._end}),
            *(self._allowed(odds, barred) for odds in later),
        ]
        agreed = _Beam([], 0.0, [*range(len(start))])
        for token, odds in zip(guess, choices, strict=False):
            if odds.get(token, UNLISTED) <= max(odds.values()) - GUESS_MARGIN:
                break
            agreed = _Beam(
                [*agreed.tokens, token], agreed.score + odds[token], [*range(len(agreed.cached) + 1)]
            )
        beams, choices = [agreed], [choices[len(agreed.tokens)]]
        ended: list[_Beam] = []
        while True:
            grown = _grow(beams, choices, beam)
            ended += [candidate for candidate in grown if candidate.tokens[-1] == self._end]
            beams = [candidate for candidate in grown if candidate.tokens[-1] != self._end]
            if not beams or len(ended) >= beam or len(beams[0].tokens) >= most:
                break
            first_new = decoding.size
            following = decoding.add([b.tokens[-1] for b in beams], [b.cached for b in beams])
            beams = [replace(b, cached=[*b.cached, place]) for place, b in enumerate(beams, first_new)]
            choices = [self._allowed(odds, barred) for odds in following]
        best = max(ended or beams, key=lambda candidate: candidate.score / len(candidate.tokens))
        tokens = best.tokens[:-1] if ended else best.tokens
        return Writing(tokens, best.score / max(1, len(tokens)), no_speech)

    def _allowed(self, odds: Odds, barred: set[int]) -> Odds:
        """Words and the end, which is the first of Whisper's special tokens. They share what the rest had."""
        kept = {token: value for token, value in odds.items() if token <= self._end and token not in barred}
        lost = sum(math.exp(value) for token, value in odds.items() if token not in kept)
        left = math.log(max(1 - lost, sum(map(math.exp, kept.values())), 1e-30))
        return {token: value - left for token, value in kept.items()} or {self._end: UNLISTED}


def _grow(beams: list[_Beam], choices: list[Odds], most: int) -> list[_Beam]:
    """The best ways to add a token to one of `beams`, best first."""
    ways = heapq.nlargest(
        most,
        (
            (beams[row].score + value, row, token)
            for row, odds in enumerate(choices)
            for token, value in odds.items()
        ),
    )
    grown: dict[tuple[int, ...], _Beam] = {}
    for score, row, token in ways:
        if score >= ways[0][0] - BEAM_MARGIN:
            tokens = [*beams[row].tokens, token]
            # Beams that have come to the same words will go on alike, so only the better one matters.
            grown.setdefault(tuple(tokens[-TOKENS_TO_MERGE:]), _Beam(tokens, score, beams[row].cached))
    return list(grown.values())
