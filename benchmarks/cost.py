"""Time and memory with every stage on: python -m benchmarks.cost DATA. Keep the machine quiet."""

import sys
import tempfile
from pathlib import Path

from benchmarks.recordings import conversations, mixed_meeting
from benchmarks.running import replay, stock
from moderator.paths import bundled


def main(data):
    example = bundled("examples/meeting")
    with tempfile.TemporaryDirectory() as folder:
        for name, path in {
            "AMI excerpt": next(conversations(data, "ami-excerpts")).path,
            "example meeting": example / "meeting.opus",
            "mixed meeting": mixed_meeting(data, Path(folder), 11, whole_sentences=True).path,
        }.items():
            ours, theirs = replay(path, "--agenda", example / "agenda.md"), stock(path)
            print(
                f"{name}: wall {ours.wall_seconds:.1f} s against {theirs.wall_seconds:.1f} s"
                f" ({ours.wall_seconds / theirs.wall_seconds:.2f}×),"
                f" CPU {ours.cpu_seconds:.1f} s against {theirs.cpu_seconds:.1f} s"
                f" ({ours.cpu_seconds / theirs.cpu_seconds:.2f}×),"
                f" memory {ours.peak_megabytes:.0f} MB against {theirs.peak_megabytes:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
