"""Fitting the choice of sentences for broad questions, to the words of QMSum's answers."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge

from moderator.notes.digest import candidates
from moderator.notes.locate import Search, subject_of
from moderator.notes.points import tidied
from moderator.notes.sentences import sentences_of
from moderator.notes.words import FUNCTION_WORDS, stem, words
from moderator.training.corpus_meetings import turns_of_record

SMALL_WORD_WORTH = 0.6


def train_digest(records: Iterable[dict[str, Any]], out: Path) -> None:
    features, shares = [], []
    for record in records:
        sentences = sentences_of(turns_of_record(record))
        for query in record["specific_query_list"]:
            if not subject_of(query["query"]):
                continue
            search = Search(sentences, query["query"], [""] * len(sentences), reranked=False)
            places, rows = candidates(search)
            used = np.array([_share_used(tidied(sentences[place].gist), query["answer"]) for place in places])
            # Only how a question's candidates compare with each other matters.
            if places:
                features.append(rows - rows.mean(axis=0))
                shares.append(used - used.mean())
    np.save(out / "digest.npy", Ridge(alpha=5).fit(np.vstack(features), np.concatenate(shares)).coef_)


def _share_used(text: str, answer: str) -> float:
    said, written = (
        Counter(w if w in FUNCTION_WORDS else stem(w) for w in words(each)) for each in (text, answer)
    )
    used = sum(
        count * (SMALL_WORD_WORTH if word in FUNCTION_WORDS else 1)
        for word, count in (said & written).items()
    )
    return used / (said.total() + 4)
