"""Three hours of sound with every stage on: python -m benchmarks.long_audio DATA [HOURS]"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.recordings import mixed_meeting
from benchmarks.running import MODERATOR
from moderator.paths import bundled

HALF_HOUR = 1800


def readers_of(turn, spoke):
    return Counter(
        {
            reader: min(end, turn["end"]) - max(start, turn["start"])
            for start, end, reader in spoke
            if start < turn["end"] and end > turn["start"]
        }
    )


def main(data, hours):
    with tempfile.TemporaryDirectory() as folder:
        clip = mixed_meeting(data, Path(folder), 31, whole_sentences=False, seconds=hours * 3600 + 30)
        agenda = bundled("examples/meeting/agenda.md")
        command = [*MODERATOR, "replay", clip.path, "--json", "--no-ui", "--agenda", agenda]
        environment = os.environ | {"MODERATOR_HOME": str(Path(folder, "home"))}
        process = psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        heard, first_readers, spent, next_report = Counter(), {}, 0.0, HALF_HOUR
        for event in map(json.loads, process.stdout):
            if event["type"] == "turn":
                for reader, seconds in readers_of(event, clip.speakers).items():
                    heard[event["speaker"], reader] += seconds
            if event["at"] >= next_report:
                # Each reader keeps the label that they had most in the first half hour.
                first_readers = first_readers or {who: label for (label, who), _ in heard.most_common()[::-1]}
                wrong = sum(seconds for (label, who), seconds in heard.items() if first_readers[who] != label)
                before, spent = spent, sum(process.cpu_times()[:2])
                print(
                    f"to {next_report / 3600:g} h: {spent - before:.0f} CPU s,"
                    f" {process.memory_info().rss / 2**20:.0f} MB,"
                    f" {len({label for label, _ in heard})} labels for {len(first_readers)} readers,"
                    f" wrong speaker {100 * wrong / heard.total():.1f} %",
                    flush=True,
                )
                heard, next_report = Counter(), next_report + HALF_HOUR
        sys.exit(process.wait())


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 3)
