"""Events about taking part in a call, and their part of the fold."""

from dataclasses import dataclass
from typing import Literal

from moderator.events import Control, Event

Waiting = Literal["early", "opening", "no_host", "lobby", "rejoining"]
Refusal = Literal[
    "bots_blocked",
    "captcha",
    "sign_in",
    "browser_barred",
    "passcode",
    "bad_link",
    "denied",
    "unanswered",
    "refused",
    "unreachable",
    "unrecognised",
]
Parting = Literal["removed", "ended", "alone", "left", "lost"]
Presence = Waiting | Literal["admitted"] | Refusal | Parting


class CallProgress(Event):
    type: Literal["call"] = "call"
    state: Presence


class Disclosure(Event):
    """Who told the call that it is being transcribed: the bot in the chat, the chair, or so far nobody."""

    type: Literal["disclosure"] = "disclosure"
    by: Literal["chat", "chair", "nobody"]


class ChatCommands(Control):
    """Let everyone in the call use the commands that read or change the minutes, or stop them."""

    type: Literal["chat_commands"] = "chat_commands"
    on: bool


@dataclass
class CallState:
    state: Presence | None = None
    told_by: str | None = None
    commands: bool = False

    def apply(self, event: Event) -> None:
        match event:
            case CallProgress():
                self.state = event.state
            case Disclosure():
                self.told_by = event.by
            case ChatCommands():
                self.commands = event.on
