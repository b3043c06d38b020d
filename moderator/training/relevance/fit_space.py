"""Fitting the space in which passages are compared."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from moderator.agenda.passages import Passage
from moderator.agenda.space import RARE, Floats, Space, stems_of, unit
from moderator.inference.sentences import sentence_encoder
from moderator.training.relevance.material import FOLDER, read_scenes

# Whitening by a covariance this far shrunk towards the identity.
SHRINKAGE = 2.0
# A word of fewer sources is one of their subjects, not part of the language.
LEAST_SOURCES = 4


@dataclass(frozen=True)
class Sample:
    """Passages on one topic, from the meeting or scene `source` of a corpus of the kind `kind`."""

    kind: str
    source: str
    passages: Sequence[Passage]
    vectors: Floats


def fit_space(topics: Sequence[Sample], written: Sequence[Sample], titles: Floats) -> Space:
    """All but its two layers, which are left empty.

    Kinds of meeting count equally. Written scenes are too few to whiten by: they would fit too well.
    """
    by_kind: dict[str, list[Sample]] = defaultdict(list)
    for sample in [*topics, *written]:
        by_kind[sample.kind].append(sample)
    means = [np.concatenate([each.vectors for each in samples]).mean(axis=0) for samples in by_kind.values()]
    # What varies within one topic is manner of speech, which whitening then plays down.
    spreads = [
        np.cov(np.concatenate([each.vectors - each.vectors.mean(axis=0) for each in by_kind[kind]]).T)
        for kind in sorted({sample.kind for sample in topics})
    ]
    variances, directions = np.linalg.eigh(np.mean(spreads, axis=0))
    whitening = directions / np.sqrt(variances + SHRINKAGE * variances.mean() + 1e-9) @ directions.T
    frequencies = _frequencies(list(by_kind.values()))
    groups = read_scenes(FOLDER / "subjects.md")
    stock = [(group, *line) for group, scenes in groups.items() for scene in scenes for line in scene.lines]
    subjects = sentence_encoder().vectors([f"{names}. {talk}" for _, names, talk in stock])
    names = [(number, name) for number, (_, names, _) in enumerate(stock) for name in names.split(", ")]
    return Space(
        talk_mean=np.mean(means, axis=0),
        title_mean=titles.mean(axis=0),
        whitening=whitening.astype(np.float32),
        kinds=np.zeros(0, dtype=np.float32),
        opener=np.zeros(0, dtype=np.float32),
        subjects=unit((subjects - subjects.mean(axis=0)) @ whitening.astype(np.float32)),
        at_work=np.array([group == "Work" for group, _, _ in stock]),
        names=sentence_encoder().vectors([name for _, name in names]).astype(np.float16),
        named=np.array([number for number, _ in names]),
        stems=np.array(list(frequencies), dtype=np.str_),
        frequencies=np.array(list(frequencies.values()), dtype=np.float32),
    )


def fit_kinds(vectors: Floats, kinds: Sequence[int]) -> Floats:
    """The softmax layer that tells work from small talk and procedure."""
    fitted = LogisticRegression(alpha=1 / 1.5, class_weight="balanced", max_iter=200).fit(vectors, kinds)
    return np.vstack([fitted.coef_.T, fitted.intercept_]).astype(np.float32)


def fit_opener(phrasings: Floats, opens: Sequence[bool]) -> Floats:
    fitted = LogisticRegression(alpha=50, tol=1e-3).fit(csr_array(phrasings), opens)
    return np.append(fitted.coef_, fitted.intercept_).astype(np.float32)


def _frequencies(kinds: list[list[Sample]]) -> dict[str, float]:
    """A geometric mean over kinds of meeting, so that one corpus's jargon still counts as rare."""
    counts: list[Counter[str]] = []
    sources: dict[str, set[str]] = defaultdict(set)
    for samples in kinds:
        counts.append(Counter())
        for sample in samples:
            stems = [stem for passage in sample.passages for stem in stems_of(passage.text)]
            counts[-1].update(stems)
            for stem in stems:
                sources[stem].add(sample.source)
    words = sorted(stem for stem, found in sources.items() if len(found) >= LEAST_SOURCES)
    shares = [np.array([count[word] for word in words]) / count.total() + RARE for count in counts]
    return dict(zip(words, np.exp(np.log(shares).mean(axis=0)).tolist(), strict=True))
