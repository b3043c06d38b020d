"""Trains a writer with each method in turn, for the same number of steps, and scores it."""

import time
from dataclasses import replace
from pathlib import Path

from benchmarks.minuting import arguments
from benchmarks.writing import HEADING, judged, material_for, remembered, row
from moderator.annotator.language_model import DEFAULT
from moderator.training.writer import Recipe, train_writer


def line_arms(base, steps):
    plain = Recipe(base, steps=steps, scored=1000)
    return {
        "Plain tuning": plain,
        "With denoising": replace(plain, denoise=steps // 4, steps=steps - steps // 4),
        "With tags": replace(plain, annotator=DEFAULT),
        "With ConFiT": replace(plain, confit=True),
    }


def summary_arms(base, steps):
    plain = Recipe(base, task="summaries", steps=steps * 3 // 5, scored=32)
    return {"Recent turns alone": plain, "With the summary so far": replace(plain, buffer=True)}


def compare(arms, options):
    def trained(name, recipe):
        material, began = material_for(recipe, options), time.process_time()
        if recipe.task == "summaries":
            # Overviews have no summary so far, and would only dilute the comparison.
            for pairs in (material.corpus, material.held_out):
                pairs[:] = [pair for pair in pairs if pair.source.startswith("notes:")]
        return train_writer(material, recipe, options.work / name), time.process_time() - began

    print(f"{HEADING} CPU s |")
    baseline = None
    for name, recipe in arms.items():
        outcome, seconds = remembered(options.work / f"{name}.pickle", lambda: trained(name, recipe))  # noqa: B023
        scores = remembered(
            options.work / f"{name}, judged.pickle",
            lambda: judged(outcome.pairs, outcome.after),  # noqa: B023
        )
        if baseline is None:
            baseline = scores
            if recipe.task is None:
                path = options.work / "untuned.pickle"
                row("No tuning", remembered(path, lambda: judged(outcome.pairs, outcome.before)), baseline)  # noqa: B023
        row(name, scores, baseline, f"{seconds:.0f}")
    print(f"n = {len(baseline)}")


def main():
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the writers and their scores")
    parser.add_argument("--base", default="google/flan-t5-small")
    parser.add_argument("--steps", type=int, default=100)
    options = parser.parse_args()
    compare(line_arms(options.base, options.steps), options)
    compare(summary_arms(options.base, options.steps), options)


if __name__ == "__main__":
    main()
