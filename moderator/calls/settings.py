"""What the user may choose about a call."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

LONGEST_NAME = 50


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
    trust_names: bool = False
    """Lets a name in the chat end its own pause, though a guest could have copied it."""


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

    @property
    def shown_name(self) -> str:
        """It always says that it is a bot, in characters that every platform accepts."""
        name = " ".join(re.sub(r"[^\w'.@-]", " ", self.name).split())[: LONGEST_NAME - 4].strip()
        return name if re.search(r"\bbot\b", name, re.IGNORECASE) else f"{name or 'Moderator'} bot"


DEFAULT_CALL = CallSettings()
