"""Time and memory against stock: python -m benchmarks.cost DATA. Keep the machine quiet."""

import sys
import tempfile
from pathlib import Path

from benchmarks.recordings import Clip, conversations, mixed_meeting
from benchmarks.running import replay, stock
from benchmarks.scores import word_error_rate
from moderator.paths import bundled


def compared(run, baseline, reference):
    text = run.output if run is baseline else run.text
    return (
        f"wall {run.wall_seconds:.1f} s ({run.wall_seconds / baseline.wall_seconds:.2f}×),"
        f" CPU {run.cpu_seconds:.1f} s ({run.cpu_seconds / baseline.cpu_seconds:.2f}×),"
        f" {run.peak_megabytes:.0f} MB, WER {word_error_rate([reference], [text]):.1f} %"
    )


def script_of(example):
    return " ".join(line.partition(": ")[2] for line in (example / "script.txt").read_text().splitlines())


def main(data):
    example = bundled("examples/meeting")
    with tempfile.TemporaryDirectory() as folder:
        for name, clip in {
            "AMI excerpt": next(conversations(data, "ami-excerpts")),
            "example meeting": Clip(example / "meeting.opus", script_of(example), []),
            "mixed meeting": mixed_meeting(data, Path(folder), 21, whole_sentences=True),
        }.items():
            path, text = clip.path, clip.text
            theirs = stock(path)
            print(f"{name}\n  stock: {compared(theirs, theirs, text)}", flush=True)
            for label, options in {"without notes": ["--no-notes"], "with notes": []}.items():
                ours = replay(path, "--agenda", example / "agenda.md", *options)
                print(f"  {label}: {compared(ours, theirs, text)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
