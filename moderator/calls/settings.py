"""What the user may choose about a call."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class ChatSettings:
    private: bool = False
    """Keeps nudges out of the chat."""
    commands: bool = False
    """Turns on, from the start, the commands that read or change the minutes."""
    told: bool = False
    """The chair confirms in advance that everyone knows, so a notice that cannot be posted pauses nothing."""
    chair: str | None = None
    """The name in the chat that may end anyone's pause."""


@dataclass(frozen=True)
class CallSettings:
    name: str = "Moderator transcription bot"
    passcode: str | None = field(default=None, repr=False)
    start: datetime | None = None
    wait_minutes: float = 20
    alone_minutes: float = 3
    chat: ChatSettings = field(default_factory=ChatSettings)
    # These name programs and files of this machine, so they must never come from a request.
    browser: Path | None = None
    profile: Path | None = None
    show_browser: bool = False
