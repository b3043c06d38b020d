"""Scoring what a writer wrote against references."""

from collections.abc import Sequence

import numpy as np
from rouge_score.rouge_scorer import RougeScorer  # type: ignore[import-untyped, unused-ignore]

from moderator.notes.summary_prompt import split_summary
from moderator.training.writer_pairs import Pair, support

MEASURES = ("ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "words supported")
_SCORER = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)


def rouge(reference: str, text: str) -> list[float]:
    scores = _SCORER.score(*("\n".join(split_summary(each)) for each in (reference, text)))
    return [100 * score.fmeasure for score in scores.values()]


def scores_of(pairs: Sequence[Pair], written: Sequence[str]) -> list[list[float]]:
    """A row of MEASURES for each pair."""
    return [
        [*rouge(pair.target, text), 100 * support(text, pair.source)]
        for pair, text in zip(pairs, written, strict=True)
    ]


def interval(values: Sequence[float]) -> str:
    """The mean, with its 95 % interval."""
    return f"{np.mean(values):.1f} ± {1.96 * np.std(values) / len(values) ** 0.5:.1f}"
