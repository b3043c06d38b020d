"""Logistic regression over hashed features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression


def fit_sparse(
    rows: Sequence[tuple[NDArray[Any], NDArray[Any]]],
    labels: Sequence[bool],
    width: int,
    freedom: float,
    true_weight: float,
) -> tuple[NDArray[np.float16], float]:
    """The weights and the bias. A row is the places of its features, and their values."""
    places, values = zip(*rows, strict=True)
    starts = np.cumsum([0, *map(len, places)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(places), starts), shape=(len(rows), width))
    weights = {True: true_weight, False: 1}
    model = LogisticRegression(alpha=1 / freedom, class_weight=weights, max_iter=1000)
    model.fit(matrix, labels)
    return model.coef_[0].astype(np.float16), float(model.intercept_[0])
