"""What the benchmarks of the writer share: their material, and results kept between runs."""

import pickle
from pathlib import Path
from random import Random

from moderator.training.passages import read_passages
from moderator.training.writer_material import gather_material
from moderator.training.writer_pairs import passage_pairs

WORKPLACE_LINES = read_passages(Path(__file__).parent / "workplace/lines.txt")


def remembered(path, make, *arguments):
    """Runs here take minutes, so each result is kept in the work folder."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make(*arguments)))
    return pickle.loads(path.read_bytes())


def material_for(recipe, options):
    """Lines are scored on the validation splits' pairs and on model-written ones."""
    card = recipe.card()
    path = options.work / f"{card.task}-{card.buffer}-{card.tokens}.pickle"
    material = remembered(path, gather_material, [options.data], [], card, Random(0))
    material.card = card
    if card.task == "lines":
        material.held_out += [pair for passage in WORKPLACE_LINES for pair in passage_pairs(passage)]
    return material
