"""Speakers before and after the pyannote pass: python -m benchmarks.relabel DATA [--speaker-model PATH]."""

import argparse
import json
import os
import tempfile
from pathlib import Path

from benchmarks.recordings import conversations, mixed_meeting
from benchmarks.running import replay
from benchmarks.scores import speaker_errors


def labels(clip, options):
    run = replay(clip.path, "--no-notes", "--keep-audio", "--after", "pyannote", *options)
    events = [json.loads(line) for line in run.output.splitlines()]
    assert not any(event.get("subject") == "pass pyannote" and event["level"] != "info" for event in events)
    moved = {event["turn"]: event["speaker"] for event in events if event["type"] == "correct"}
    return [
        [(turn["start"], turn["end"], moves.get(turn["id"], turn["speaker"])) for turn in run.turns]
        for moves in ({}, moved)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--speaker-model", type=Path)
    parser.add_argument("--seed", type=int, default=25)
    given = parser.parse_args()
    options = ["--speaker-model", given.speaker_model] if given.speaker_model else []
    os.environ["MODERATOR_PYANNOTE_SPEAKER_MODEL"] = str(given.speaker_model or "")
    with tempfile.TemporaryDirectory() as folder:
        sets = {
            # The clustering was tuned on this excerpt, and on mixed meetings of other seeds.
            "AMI": list(conversations(given.data, "ami-excerpts")),
            "mixed": [
                mixed_meeting(given.data, Path(folder), given.seed, whole_sentences=False, seconds=240)
            ],
        }
        for name, clips in sets.items():
            truth = [clip.speakers for clip in clips]
            found = zip(*(labels(clip, options) for clip in clips), strict=True)
            before, after = (speaker_errors(truth, side)["confusion"] for side in found)
            print(f"Wrong speaker, {name}: {before:.1f} % live, {after:.1f} % after the pass", flush=True)


if __name__ == "__main__":
    main()
