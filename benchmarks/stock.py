"""The baseline: stock faster-whisper on whole files, with the product's weights. Prints a line a file."""

import sys
from pathlib import Path

from faster_whisper import WhisperModel

from benchmarks.recordings import load
from moderator.speech.models import ctranslate2_whisper

if __name__ == "__main__":
    model = WhisperModel(str(ctranslate2_whisper("base").ensure()), device="cpu", compute_type="int8")
    for file in sys.argv[1:]:
        # faster-whisper's own decoding passes an option that PyAV 19 no longer has.
        segments, _ = model.transcribe(load(Path(file)), vad_filter=True)
        print("".join(segment.text for segment in segments).strip())
