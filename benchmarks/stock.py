"""The baseline: stock faster-whisper on whole files, with the product's weights. Prints a line a file."""

import sys

from faster_whisper import WhisperModel

from moderator.speech.models import ctranslate2_whisper

if __name__ == "__main__":
    model = WhisperModel(str(ctranslate2_whisper("base").ensure()), device="cpu", compute_type="int8")
    for file in sys.argv[1:]:
        print("".join(segment.text for segment in model.transcribe(file, vad_filter=True)[0]).strip())
