"""One entry of a transcript."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Cue:
    speaker: str
    start: float
    end: float
    text: str
