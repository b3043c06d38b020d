"""Fitting the logistic model that weighs the signs of a change of topic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from moderator.agenda.boundaries import WEIGHTS, Signs
from moderator.agenda.ear import Ear
from moderator.agenda.passages import passages_of
from moderator.agenda.space import Floats
from moderator.agenda.stage import relevance_folder
from moderator.errors import UserError
from moderator.events import Turn
from moderator.training.corpora import is_held_out, read_records
from moderator.training.corpus_meetings import turns_of_record
from moderator.training.relevance.labelled import paced_turns
from moderator.training.relevance.material import FOLDER, Scene, read_scenes
from moderator.training.relevance.vector_cache import cache_vectors

# The written meetings are few and short, but are the only ones that go briskly from subject to subject.
WRITTEN_WEIGHT = 2
REGULARISATION = 50


@dataclass(frozen=True)
class Segmented:
    """`changes` are the times at which the second and later top-level topics start."""

    turns: list[Turn]
    changes: list[float]


def read_segmented(path: Path, for_training: bool = False) -> list[Segmented]:
    try:
        return [
            segmented_record(record)
            for record in read_records(path)
            if record["topics"] and not (for_training and is_held_out(record))
        ]
    except (ValueError, LookupError, TypeError, EOFError) as error:
        raise UserError(f"{path} is not an AMI or ICSI file.") from error


def segmented_record(record: dict[str, Any]) -> Segmented:
    return Segmented(turns_of_record(record), sorted(topic["start"] for topic in record["topics"])[1:])


def segmented_scenes(scenes: Sequence[Scene]) -> Segmented:
    turns = paced_turns(line for scene in scenes for line in scene.lines)
    return Segmented(turns, [turns[first].start for first in accumulate(len(s.lines) for s in scenes[:-1])])


def train_topics(files: Sequence[Path], out: Path, cache: Path | None) -> None:
    ear = Ear(relevance_folder(out))
    if cache:
        cache_vectors(cache)
    recorded = [meeting for file in files for meeting in read_segmented(file, for_training=True)]
    if not recorded:
        raise UserError(f"{files[0]} holds no training meeting with topics.")
    written = map(segmented_scenes, read_scenes(*sorted(FOLDER.glob("meetings-*.md"))).values())
    examples = [example for meeting in recorded for example in _examples(meeting, ear)]
    examples += [example for meeting in written for example in _examples(meeting, ear)] * WRITTEN_WEIGHT
    signs, opens = map(np.array, zip(*examples, strict=True))
    mean, deviation = signs.mean(axis=0), signs.std(axis=0) + 1e-3
    fitted = LogisticRegression(alpha=REGULARISATION, max_iter=300).fit((signs - mean) / deviation, opens)
    weights = fitted.coef_[0] / deviation
    np.save(out / WEIGHTS, np.append(weights, fitted.intercept_ - mean @ weights).astype(np.float32))


def _examples(meeting: Segmented, ear: Ear) -> Iterator[tuple[Floats, bool]]:
    if not (passages := passages_of(meeting.turns)):
        return
    starts = np.array([passage.start for passage in passages])
    opening = {int(np.abs(starts - change).argmin()) for change in meeting.changes}
    signs = Signs(ear)
    rows = (row for passage in passages if (row := signs.hear(ear.hear(passage))) is not None)
    yield from ((row, place in opening) for place, row in enumerate(rows, 1))
