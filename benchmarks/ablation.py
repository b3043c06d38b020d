"""Trains a writer with each method in turn, at an equal budget, and scores it."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.faithfulness import entailed
from benchmarks.minuting import arguments
from benchmarks.writing import material_for, remembered
from moderator.annotator.dialogue import Dialogue
from moderator.annotator.language_model import DEFAULT
from moderator.training.writer import Recipe, train_writer
from moderator.training.writer_scores import interval, rouge, scores_of

HEADING = "| | ROUGE-1 | ROUGE-2 | ROUGE-Lsum | Entailed or supported % | ROUGE-1 against the baseline |"


def line_arms(base, steps):
    plain = Recipe(base, steps=steps, scored=1000)
    return {
        "Plain tuning": plain,
        "With denoising": replace(plain, denoise=steps // 4, steps=steps - steps // 4),
        "With tags": replace(plain, annotator=DEFAULT),
        # One of its steps costs more than two plain ones.
        "With ConFiT": replace(plain, confit=True, steps=steps // 2),
    }


def summary_arms(base, steps):
    plain = Recipe(base, task="summaries", steps=steps // 4, scored=24)
    return {"Recent turns alone": plain, "With the summary so far": replace(plain, buffer=True)}


def judged(pairs, written):
    """For each line its three ROUGE scores, and 100 if its talk entails it."""
    rows = []
    for pair, text in zip(pairs, written, strict=True):
        said = "\n".join(f"{speaker}: {words}" for speaker, words in Dialogue.parse(pair.source).turns)
        rows.append(
            [*rouge(pair.target, text), 100 * entailed(said.replace("[ ", "").replace(" ]", ""), text)]
        )
    return np.array(rows)


def row(name, scores, baseline, *more):
    """The difference is paired, so its interval is narrower than those of the scores."""
    cells = [*map(interval, scores.T), interval(scores[:, 0] - baseline[:, 0]), *more]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def trained(recipe, out, options):
    material = material_for(recipe, options)
    if recipe.task == "summaries":
        # Overviews have no summary so far, and would only dilute the comparison.
        for pairs in (material.corpus, material.held_out):
            pairs[:] = [pair for pair in pairs if pair.source.startswith("notes:")]
    began = time.process_time()
    return train_writer(material, recipe, out), time.process_time() - began


def compare(arms, options):
    print(f"{HEADING} CPU s |")
    baseline, work = None, options.work
    for name, recipe in arms.items():
        outcome, seconds = remembered(work / f"{name}.pickle", trained, recipe, work / name, options)
        if recipe.task == "summaries":
            scores = np.array(scores_of(outcome.pairs, outcome.after))
        else:
            scores = remembered(work / f"{name}, judged.pickle", judged, outcome.pairs, outcome.after)
        if baseline is None:
            baseline = scores
            if recipe.task is None:
                row(
                    "No tuning",
                    remembered(work / "untuned.pickle", judged, outcome.pairs, outcome.before),
                    baseline,
                )
        row(name, scores, baseline, f"{seconds:.0f}")
    print(f"n = {len(baseline)}")


def main():
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the writers and their scores")
    parser.add_argument("part", choices=["lines", "buffer"])
    parser.add_argument("--base", default="google/flan-t5-small")
    parser.add_argument("--steps", type=int, default=100)
    options = parser.parse_args()
    compare({"lines": line_arms, "buffer": summary_arms}[options.part](options.base, options.steps), options)


if __name__ == "__main__":
    main()
