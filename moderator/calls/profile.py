"""A platform's selectors and texts. They are data, so a user can mend them when the platform changes."""

from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from moderator.calls.link import Platform
from moderator.errors import UserError

Choices = list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]]
ControlName = Literal[
    "dialog",
    "use_browser",
    "name",
    "passcode",
    "microphone_on",
    "camera_on",
    "join",
    "cancel",
    "in_call",
    "view_menu",
    "stop_incoming_video",
    "open_chat",
    "chat_box",
    "leave",
    "confirm_leave",
]
# Where a page shows several, the first counts: Zoom's refusal of bots also asks for a sign-in.
Sign = Literal[
    "bots_blocked",
    "captcha",
    "browser_barred",
    "denied",
    "unanswered",
    "removed",
    "ended",
    "passcode",
    "sign_in",
    "bad_link",
    "refused",
    "unreachable",
    "no_host",
    "lobby",
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Chat(_Section):
    list: Choices = []
    message: Choices = []
    text: Choices = []
    sender: Choices = []
    id: str | None = None
    label: str | None = None


class People(_Section):
    roster: Choices = []
    tile: Choices = []
    speaking: Choices = []
    name: Choices = []
    name_attribute: str | None = None
    counted: Choices = []


class Profile(_Section):
    longest_message: int = Field(ge=300)
    main_track: str | None = None
    controls: dict[ControlName, Choices]
    texts: dict[Sign, Choices]
    marks: dict[Sign, Choices]
    notices: Choices = []
    participants_words: Choices
    chat: Chat
    people: People

    def selectors(self) -> list[str]:
        chat, people = self.chat, self.people
        groups = [*self.controls.values(), *self.marks.values(), self.notices, self.participants_words]
        groups += [chat.list, chat.message, chat.text, chat.sender]
        groups += [people.tile, people.speaking, people.name, people.counted]
        return [selector for group in groups for selector in group]


def users_profile(platform: Platform) -> Path:
    return platformdirs.user_config_path("moderator", appauthor=False) / "profiles" / f"{platform}.yaml"


def built_in_profile(platform: Platform) -> Path:
    return Path(__file__).parent / "profiles" / f"{platform}.yaml"


def load_profile(platform: Platform, override: Path | None = None) -> Profile:
    """Each key in the user's file replaces the built-in one, within its section."""
    data = _read(built_in_profile(platform))
    path = override or users_profile(platform)
    for key, value in (_read(path) if override or path.exists() else {}).items():
        is_section = isinstance(value, dict) and isinstance(data.get(key), dict)
        data[key] = data[key] | value if is_section else value
    try:
        return Profile.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(step) for step in fault["loc"] if step != "[key]")
        raise UserError(f"{path} has a fault at {place}: {fault['msg']}.") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        data = yaml.safe_load(path.read_bytes()) or {}
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.YAMLError, RecursionError:
        raise UserError(f"{path} is not valid YAML; put selectors in single quotes.") from None
    if not isinstance(data, dict):
        raise UserError(f"{path} must hold a profile's keys, such as `controls:`.")
    return data
