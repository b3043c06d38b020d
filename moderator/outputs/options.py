"""The choices that an export offers. Light enough for the command line to import at start."""

from enum import StrEnum


class Format(StrEnum):
    MD = "md"
    JSON = "json"
    VTT = "vtt"
    SRT = "srt"
    HTML = "html"
    DOCX = "docx"
    CSV = "csv"
    EMAIL = "email"

    @property
    def suffix(self) -> str:
        return ".txt" if self is Format.EMAIL else f".{self}"


class Extra(StrEnum):
    """What minutes for sending leave out unless it is asked for."""

    TRANSCRIPT = "transcript"
    TANGENTS = "tangents"
    NUDGES = "nudges"
    TALK_TIME = "talk-time"
