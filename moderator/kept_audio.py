"""The sound of a meeting, for those who ask to keep it: a WAV file on the meeting's own clock."""

import struct
import wave
from collections.abc import Iterable
from pathlib import Path

from moderator.audio import RATE, Samples, to_pcm

NAME = "audio.wav"
_HEADER_BYTES = 44
# Turns are timed to the frame, and a word's edges lie a little outside that.
_STRIKE_MARGIN_SECONDS = 0.4


def keep(folder: Path, first_sample: int, sound: Samples) -> None:
    """The file is whole after every call, so a crash leaves one that plays."""
    path = folder / NAME
    if not path.exists():
        path.touch(mode=0o600)
        with wave.open(str(path), "wb") as empty:
            empty.setparams((1, 2, RATE, 0, "NONE", ""))
    with path.open("r+b") as file:
        file.seek(_HEADER_BYTES + 2 * first_sample)
        file.write(to_pcm(sound))
        size = file.seek(0, 2)
        for position, counted_from in ((4, 8), (40, _HEADER_BYTES)):
            file.seek(position)
            file.write(struct.pack("<I", min(size - counted_from, 0xFFFFFFFF)))


def seconds_kept(folder: Path) -> float:
    path = folder / NAME
    return max(0, path.stat().st_size - _HEADER_BYTES) // 2 / RATE if path.exists() else 0.0


def erase(folder: Path, stretches: Iterable[tuple[float, float]]) -> None:
    """Overwrite stretches of kept sound, if there is any, with silence."""
    if not (length := round(seconds_kept(folder) * RATE)):
        return
    with (folder / NAME).open("r+b") as file:
        for start, end in stretches:
            first = max(0, int((start - _STRIKE_MARGIN_SECONDS) * RATE))
            last = min(length, int((end + _STRIKE_MARGIN_SECONDS) * RATE))
            file.seek(_HEADER_BYTES + 2 * min(first, length))
            file.writelines(bytes(2 * min(RATE, last - at)) for at in range(first, last, RATE))
