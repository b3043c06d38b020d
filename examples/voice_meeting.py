"""Voices meeting/script.txt as meeting/meeting.opus. Needs `pip install piper-tts huggingface_hub av`."""

import random
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper_tts import PiperVoice, SynthesisConfig

FOLDER = Path(__file__).parent / "meeting"
RATE = 22050
VOICES = {
    "Maya": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "Tom": "en/en_US/john/medium/en_US-john-medium.onnx",
    "Clara": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}


def load(file):
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", name) for name in (file, f"{file}.json"))
    )


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def main():
    voices = {name: load(file) for name, file in VOICES.items()}
    pauses = random.Random(0)
    pieces = [silence(0.5)]
    for line in (FOLDER / "script.txt").read_text("utf-8").splitlines():
        name, text = line.split(": ", 1)
        for sentence in voices[name].synthesize(text, SynthesisConfig(length_scale=1.08)):
            pieces += [0.7 * sentence.audio_float_array, silence(0.2)]
        pieces.append(silence(pauses.uniform(0.4, 0.9)))
    with av.open(FOLDER / "meeting.opus", "w") as file:
        file.metadata["comment"] = "Synthetic: an invented meeting, spoken by Piper voices."
        stream = file.add_stream("libopus", rate=24000, layout="mono", bit_rate=20000)
        frame = av.AudioFrame.from_ndarray(np.concatenate(pieces)[None], format="flt", layout="mono")
        frame.rate = RATE
        file.mux(stream.encode(frame) + stream.encode())


if __name__ == "__main__":
    main()
