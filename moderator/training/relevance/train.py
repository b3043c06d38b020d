"""From labelled meetings to a folder of weights."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from moderator.errors import UserError
from moderator.inference.sentences import ENGLISH, MULTILINGUAL
from moderator.training.relevance.bridge import fit_bridge
from moderator.training.relevance.episodes import Composer
from moderator.training.relevance.examples import example_of
from moderator.training.relevance.export import export_grader, export_listener, export_tracker
from moderator.training.relevance.fit_judges import fit_drift, fit_grader, fit_topics
from moderator.training.relevance.fit_tracker import fit_tracker, track
from moderator.training.relevance.labelled import read_labelled
from moderator.training.relevance.library import build_library
from moderator.training.relevance.vector_cache import cache_vectors


def train(
    files: Sequence[Path], out: Path, variants: int, epochs: int, seed: int, cache: Path | None
) -> None:
    recorded = [meeting for file in files for meeting in read_labelled(file, for_training=True)]
    if not recorded:
        raise UserError(f"{files[0]} holds no training meeting with topics.")
    out.mkdir(parents=True, exist_ok=True)
    if cache:
        cache_vectors(cache, ENGLISH)
        cache_vectors(cache, MULTILINGUAL)
    chance = random.Random(seed)
    torch.manual_seed(seed)
    # The networks are too small to gain from more threads, and beliefs near zero would slow them greatly.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    print(f"Encoding {len(recorded)} meetings and the bundled workplace material.", file=sys.stderr)
    library = build_library(recorded, chance)
    examples = [
        example_of(episode, library.space) for episode in Composer(library, chance).episodes(variants)
    ]
    tracker = fit_tracker(examples, epochs, chance)
    tracked = track(tracker, examples)
    export_tracker(tracker, len(library.space.talk_mean), out / "tracker.onnx")
    export_listener(fit_drift(examples, tracked, epochs + epochs // 2, chance), out / "drift.onnx")
    export_listener(fit_topics(examples, (epochs + 1) // 2, chance), out / "topics.onnx")
    export_grader(fit_grader(examples, tracked, epochs), out / "relevance.onnx")
    library.space.save(out / "space.npz")
    np.save(out / "bridge.npy", fit_bridge(library).astype(np.float16))
