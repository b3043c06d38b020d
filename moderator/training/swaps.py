"""Fitting the line check's test for swapped words: `python -m moderator.training.swaps`."""

import json
from collections.abc import Iterable, Iterator
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from moderator.annotator.dialogue import Dialogue
from moderator.notes.evidence import Evidence
from moderator.notes.prompt import opening
from moderator.notes.summary_prompt import utterances
from moderator.notes.swaps import WEIGHTS, swap_signs
from moderator.training.negatives import corrupted
from moderator.training.passages import Passage
from moderator.training.writer_material import bundled_passages
from moderator.training.writer_pairs import LEAST_SUPPORT, passage_lines, support

TRUE_LINES_KEPT = 0.97


def lines_and_negatives(passages: Iterable[Passage]) -> Iterator[tuple[str, str, Evidence]]:
    """Each line, as the kind "true", and its wrong versions by their kinds."""
    random = Random(0)
    for evidence, line in (each for passage in passages for each in passage_lines(passage)):
        source = str(Dialogue("", tuple(utterances(evidence.sentences))))
        if support(line, source) >= LEAST_SUPPORT:
            for kind, text in {"true": line, **corrupted(line, source, random)}.items():
                yield kind, text, evidence


def fit_swaps(passages: Iterable[Passage]) -> list[float]:
    """The weights, and last the bias. Lines with a word that was never said are another test's business."""
    signs, swapped = [], []
    for kind, text, evidence in lines_and_negatives(passages):
        claim = text.removeprefix(opening(evidence))
        said = " ".join(sentence.text for sentence in evidence.sentences)
        if kind in ("true", "noun", "verb") and support(claim, said) == 1:
            signs.append(swap_signs(claim, said))
            swapped.append(kind != "true")
    weights = LogisticRegression().fit(signs, swapped).coef_[0].round(2)
    true_scores = (np.array(signs) @ weights)[~np.array(swapped)]
    return [*weights.tolist(), -round(float(np.quantile(true_scores, TRUE_LINES_KEPT)) + 0.005, 3)]


if __name__ == "__main__":
    WEIGHTS.write_text(json.dumps(fit_swaps(bundled_passages())) + "\n", encoding="utf-8")
