"""What the user may choose about speech."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SpeechSettings:
    whisper: str = "auto"
    speaker_model: Path | None = None
    speakers: int | None = None
    keep_audio: bool = False
    partials: bool = True
    recogniser: str = "whisper"
