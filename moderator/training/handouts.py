"""Fitting the model of the tasks that are handed out as a meeting winds up, on AMI's summary links."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from moderator.notes.handouts import BUCKETS, FEATURES, features, grams
from moderator.training.linear import fit_sparse
from moderator.training.passages import Passage

LEAST_USES = 3


def train_handouts(meetings: Sequence[Passage], out: Path) -> None:
    """`meetings` are whole, and their actions are labelled."""
    said = [grams(sentence) for meeting in meetings for sentence in meeting.sentences]
    uses = np.bincount(np.concatenate(said), minlength=BUCKETS)
    rarity = ((uses >= LEAST_USES) * (1 + np.log(len(said) / (1 + uses)))).astype(np.float16)
    rows = [row for meeting in meetings for row in features(meeting.sentences, rarity)]
    tasks = [label.section == "action" for meeting in meetings for label in meeting.labels]
    weight, bias = fit_sparse(rows, tasks, FEATURES, freedom=0.5, true_weight=30)
    np.savez_compressed(out / "handouts.npz", rarity=rarity, weight=weight, bias=bias)
