"""What the user may choose about the writing of notes and answers."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class WriterSettings:
    """`writer` is a folder made by `moderator train writer`; `llm` is an OpenAI-compatible server's URL."""

    writer: Path | None = None
    llm: str | None = None
    llm_model: str | None = None
    # A plugin's writer, by the name that it is offered under.
    plugin: str | None = None
    llm_timeout: float = 20.0
    # Off only to measure what the check is worth; no command turns it off.
    check: bool = True


DEFAULT_SETTINGS = WriterSettings()
