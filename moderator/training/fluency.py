"""Fitting the judge of well-formed sentences: edited prose against raw talk and against broken prose."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from moderator.notes.fluency import BUCKETS, shapes
from moderator.notes.points import tidied
from moderator.notes.sentences import sentences_of
from moderator.training.corpus_meetings import training_records, turns_of_record
from moderator.training.linear import fit_sparse

LEAST_USES = 2


def corpus_sentences(data: Path) -> tuple[list[str], list[str]]:
    """Edited prose, from parliaments' records and QMSum's answers; and talk as it was spoken."""
    prose: list[str] = []
    talk: list[str] = []
    for record in training_records(data, "qmsum"):
        said = [tidied(sentence.gist) for sentence in sentences_of(turns_of_record(record))]
        (prose if record["domain"] == "Committee" else talk).extend(said)
        for query in record["general_query_list"] + record["specific_query_list"]:
            prose += re.split(r"(?<=\.)\s+(?=[A-Z])", query["answer"].strip())
    prose, talk = ([text for text in each if 7 <= len(text.split()) <= 40] for each in (prose, talk))
    return [text for text in prose if text.endswith(".")], talk


def train_fluency(prose: Sequence[str], talk: Sequence[str], out: Path, seed: int) -> None:
    random = Random(seed)
    flawed = [
        *random.sample(talk, min(len(talk), len(prose) // 2)),
        *(_broken(text, random.choice(prose), random) for text in prose),
    ]
    rows = [(places, np.full(len(places), len(places) ** -0.5)) for places in map(shapes, [*prose, *flawed])]
    weight, bias = fit_sparse(rows, [True] * len(prose) + [False] * len(flawed), BUCKETS, 3.0, 1.5)
    inner = Counter(word for text in (*prose, *talk) for word in re.findall(r"(?<= )[A-Za-z]+", text))
    common = sorted(
        word
        for word, uses in inner.items()
        if word.islower() and uses >= max(LEAST_USES, inner[word.title()])
    )
    np.savez_compressed(
        out / "fluency.npz",
        weight=weight,
        bias=bias,
        common=np.frombuffer(" ".join(common).encode(), np.uint8),
    )


def _broken(text: str, other: str, random: Random) -> str:
    """With the slips of speech and of captions: lost words, restarts, run-ons and stray commas."""
    words, others = text.split(), other.split()
    for _ in range(2):
        place, size = random.randrange(1, max(2, len(words) - 1)), random.randint(1, 3)
        match random.randrange(5):
            case 0:
                del words[place : place + size]
            case 1:
                words[place:place] = others[: size + 1]
            case 2:
                words[place:] = others[random.randrange(len(others) // 2) :]
            case 3:
                words[place - 1] += ","
            case _:
                words = words[place // 2 :] if random.random() < 0.5 else words[: max(place, 5)]
    return " ".join(words).rstrip(".,") + "."
