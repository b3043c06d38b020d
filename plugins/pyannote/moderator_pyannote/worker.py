"""The process in which pyannote.audio runs. It prints one JSON object."""

import json
import os
import sys
import threading
import wave
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from unittest import mock

from moderator.audio import RATE, from_pcm
from moderator.errors import UserError
from moderator_pyannote import Settings


def prepare_library() -> None:
    # It reports its use to its makers unless this is set before it is imported.
    os.environ["PYANNOTE_METRICS_ENABLED"] = "false"
    import_module("torch")
    # PyPI's torchaudio for Linux has compiled parts that load only beside a CUDA torch. pyannote uses none
    # of them, and torchaudio does without those that it cannot find.
    with mock.patch.object(Path, "glob", return_value=[]):
        import_module("torchaudio")


def diarize(audio: str, regulars: int, settings: Settings) -> dict[str, object]:
    """`regulars` is how many of the live speakers said a good deal."""
    prepare_library()
    import torch

    from moderator_pyannote.pipelines import counts_speakers_well, load_pipeline

    pipeline = load_pipeline(settings)
    with wave.open(audio) as file:
        waveform = torch.from_numpy(from_pcm(file.readframes(file.getnframes())))[None]
    counts_well = counts_speakers_well(settings)
    fewest = None if counts_well else regulars or None
    sound = {"waveform": waveform, "sample_rate": RATE}
    output = pipeline(sound, num_speakers=settings.speakers, min_speakers=fewest)
    tracks = output.speaker_diarization.itertracks(yield_label=True)
    stretches = [(segment.start, segment.end, voice) for segment, _, voice in tracks]
    return {"stretches": stretches, "counts_well": counts_well}


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform != "win32":
        # Under `moderator serve`, live meetings come first.
        os.nice(15)
    result: dict[str, object]
    try:
        with redirect_stdout(sys.stderr):
            result = diarize(sys.argv[1], int(sys.argv[2]), Settings(**json.loads(sys.argv[3])))
    except Exception as error:
        cause = error if isinstance(error, UserError) else f"pyannote.audio raised {error!r}"
        result = {"failure": str(cause)[:300]}
    print(json.dumps(result))


if __name__ == "__main__":
    main()
