"""Cost against WER for each size of Whisper: python -m benchmarks.sizes DATA [SIZE...]"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.recordings import conversations, load, mixed_meeting, save
from benchmarks.running import replay
from benchmarks.scores import word_error_rate
from moderator.audio import RATE, silence
from moderator.speech.models import whisper


def main(data, *sizes):
    with tempfile.TemporaryDirectory() as folder:
        talk = [*conversations(Path(data), "ami-excerpts"), *conversations(Path(data), "phone-call")]
        sound = np.concatenate([part for clip in talk for part in (load(clip.path), silence(2 * RATE))])
        save(joined := Path(folder, "talk.wav"), sound)
        read = mixed_meeting(Path(data), Path(folder), 23, whole_sentences=True, seconds=120)
        seconds = (len(sound) + len(load(read.path))) / RATE
        for size in sizes or ("tiny", "base", "small"):
            whisper(size).ensure()
            runs = [replay(path, "--no-notes", "--whisper", size) for path in (joined, read.path)]
            print(
                f"{size}: WER {word_error_rate([' '.join(clip.text for clip in talk)], [runs[0].text]):.1f} %"
                f" in conversation and {word_error_rate([read.text], [runs[1].text]):.1f} % read aloud;"
                f" {sum(run.cpu_seconds for run in runs) / seconds:.2f} CPU s a second;"
                f" {max(run.peak_megabytes for run in runs):.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
