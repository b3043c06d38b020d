"""What the benchmarks of the writer share: held-out lines, the judge of faithfulness, and a table's rows."""

import pickle
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.faithfulness import entailed
from moderator.annotator.dialogue import Dialogue
from moderator.training.writer_material import gather_material, read_passages
from moderator.training.writer_pairs import passage_pairs
from moderator.training.writer_scores import interval, rouge

WORKPLACE_LINES = read_passages(Path(__file__).parent / "workplace/lines.txt")
HEADING = "| | ROUGE-1 | ROUGE-2 | ROUGE-Lsum | Entailed % | ROUGE-1 against the baseline |"


def remembered(path, make):
    """Runs here take minutes, so each result is kept in the work folder."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def material_for(recipe, options):
    """Lines are scored on the validation splits' pairs and on model-written ones."""
    card = recipe.card()
    path = options.work / f"{card.task}-{card.buffer}-{card.tokens}.pickle"
    material = remembered(path, lambda: gather_material([options.data], [], card, Random(0)))
    material.card = card
    if card.task == "lines":
        material.held_out += [pair for passage in WORKPLACE_LINES for pair in passage_pairs(passage)]
    return material


def judged(pairs, written):
    """For each pair its three ROUGE scores, and 100 if its talk entails what was written."""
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
