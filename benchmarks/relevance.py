"""The TCR task on QMSum's validation meetings: python -m benchmarks.relevance DATA_FOLDER"""

import random
from collections import defaultdict

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.moderating import arguments, cosines, cues_of, moderated
from moderator.training.relevance.labelled import read_labelled

WINDOW, DISCUSSED, LEAST_WORDS = 300, 30, 300
DOMAINS = {"Product": "AMI", "Academic": "ICSI", "Committee": "Parliament"}


def windows(meeting):
    """TCR's windows and truth: a line counts whole where it starts, and short windows are dropped."""
    for number in range(int(meeting.turns[-1].end // WINDOW)):
        seconds, words = np.zeros(len(meeting.items)), 0
        for turn, label in zip(meeting.turns, meeting.labels, strict=True):
            if number * WINDOW <= turn.start <= (number + 1) * WINDOW:
                words += len(turn.text.split())
                if label >= 0:
                    seconds[label] += turn.end - turn.start
        if words >= LEAST_WORDS:
            yield number, seconds > DISCUSSED


def answers(meeting, options):
    cues = cues_of(meeting.turns)
    listed = list(range(len(meeting.items)))
    graded = {}
    for name, order in {
        "in order": listed,
        "shuffled": random.Random(meeting.id).sample(listed, len(listed)),
    }.items():
        relevance = moderated([meeting.items[item] for item in order], cues, options).agenda.relevance
        graded[name] = np.array([window.levels for window in relevance])[:, np.argsort(order)] > 0
    passages, likeness = cosines(meeting.items, cues, width=1)
    numbers = np.array([passage.start // WINDOW for passage in passages])
    for number, truth in windows(meeting):
        cosine = likeness[numbers == number].sum(axis=0)
        yield {name: levels[number] for name, levels in graded.items()} | {
            "truth": truth,
            "plain cosine": cosine == cosine.max(),
            "constant": np.zeros_like(truth),
        }


def main():
    options = arguments(__doc__)
    rows = defaultdict(list)
    for meeting in read_labelled(options.data / "qmsum/val.jsonl.gz"):
        rows[DOMAINS[meeting.kind]] += answers(meeting, options)
    rows["Pooled"] = [row for domain in rows.values() for row in domain]
    systems = ("in order", "shuffled", "plain cosine", "constant")
    print('F1 of "not discussed" / "discussed". Plain cosine picks the title most like the window.')
    print(f"{'':12}{'pairs':>6}" + "".join(f"{name:>16}" for name in systems))
    for domain, found in rows.items():
        truth, *guesses = (np.concatenate([row[name] for row in found]) for name in ("truth", *systems))
        scores = [f1_score(truth, guess, average=None) for guess in guesses]
        print(f"{domain:12}{len(truth):6}" + "".join(f"{no:8.3f} / {yes:.3f}" for no, yes in scores))


if __name__ == "__main__":
    main()
