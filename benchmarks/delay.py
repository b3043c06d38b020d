"""Delay and load at real time with every stage on: python -m benchmarks.delay DATA, on a quiet machine."""

import json
import os
import subprocess
import sys
import tempfile
import time
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import psutil

from benchmarks.recordings import conversations, save
from benchmarks.running import MODERATOR
from benchmarks.scores import normaliser
from moderator.audio import RATE
from moderator.paths import bundled


def timed_events(path):
    """Each event, with the seconds from the start of the sound to its printing; and the cores kept busy."""
    agenda = bundled("examples/meeting/agenda.md")
    command = [*MODERATOR, "replay", path, "--speed", "1", "--json", "--agenda", agenda]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"MODERATOR_HOME": home}
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
            arrivals = [(time.monotonic(), json.loads(line), process.cpu_times()) for line in process.stdout]
    # The first report of health comes one second into the sound.
    first, _, loading = next(arrival for arrival in arrivals if arrival[1]["type"] == "health")
    last, _, spent = arrivals[-1]
    cores = (spent.user + spent.system - loading.user - loading.system) / (last - first)
    return [(arrival - first + 1, event) for arrival, event, _ in arrivals], cores


def word_delays(events, words_file):
    """From the end of each word that was said to the first text which holds it, among those recognised."""
    rows = [line.split("\t") for line in words_file.read_text().splitlines() if line[:1].isdigit()]
    words = sorted((float(end), word) for _, end, _, text in rows for word in normaliser()(text).split())
    first_shown = {}
    for shown, event in events:
        if event["type"] in ("partial", "turn"):
            span = [word for word in words if event["start"] <= word[0] <= event.get("end", shown) + 0.3]
            matcher = SequenceMatcher(None, [word for _, word in span], normaliser()(event["text"]).split())
            for start, _, count in matcher.get_matching_blocks():
                for word in span[start : start + count]:
                    first_shown.setdefault(word, shown - word[0])
    return list(first_shown.values())


def main(data):
    for path in (next(conversations(data, "ami-excerpts")).path, bundled("examples/meeting/meeting.opus")):
        events, cores = timed_events(path)
        turns = [shown - event["end"] for shown, event in events if event["type"] == "turn"]
        print(f"{path.name}: {len(turns)} turns, out after {np.median(turns):.2f} s at the median")
        print(f"  and {np.percentile(turns, 95):.2f} s at the 95th percentile")
        if (words_file := path.with_suffix(".words.tsv")).exists():
            print(
                f"  a word first shows after {np.median(word_delays(events, words_file)):.2f} s at the median"
            )
        shown, ended = events[-1]
        print(f"  the minutes are done {shown - ended['at']:.1f} s after the sound")
        print(f"  it keeps {cores:.2f} cores busy", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        hiss = np.random.default_rng(0).normal(0, 0.002, 30 * RATE).astype(np.float32)
        save(room := Path(folder, "room.wav"), hiss)
        print(f"A silent room keeps {timed_events(room)[1]:.3f} cores busy")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
