"""Events as JSON, signed as the Standard Webhooks specification lays down."""

import base64
import hmac
import json
import time
import uuid
from typing import Annotated

from pydantic import BeforeValidator, SecretBytes, field_validator

from moderator.events import Ended, Event, Passing
from moderator.meeting import Meeting
from moderator.outputs.record import to_record
from moderator.plugins.settings import Address, PluginSettings
from moderator_webhooks.delivery import deliver

_SPOKEN_WORDS = ("turns", "tangents", "nudges")


def _key(secret: str) -> bytes:
    try:
        key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    except ValueError, AttributeError:
        key = b""
    if len(key) < 24:
        raise ValueError("it must be 24 bytes or more in base64, as from `openssl rand -base64 32`")
    return key


def _types(kind: type[Event]) -> set[str]:
    if kind is Passing:
        return set()
    field = kind.model_fields["type"]
    return set(() if field.is_required() else [field.default]).union(*map(_types, kind.__subclasses__()))


class _Settings(PluginSettings):
    url: Address
    secret: Annotated[SecretBytes, BeforeValidator(_key)]
    events: frozenset[str] = frozenset({"ended"})
    transcript: bool = False

    @field_validator("events", mode="before")
    @classmethod
    def _known(cls, given: str | list[str]) -> set[str]:
        events = set(given.replace(",", " ").split() if isinstance(given, str) else given)
        if unknown := events - _types(Event):
            raise ValueError(f"{min(unknown)} is not a type of stored event")
        return events


def signature(key: bytes, message_id: str, timestamp: str, body: bytes) -> str:
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


class SignedWebhook:
    def __init__(self) -> None:
        self._settings = _Settings.load("webhook")

    def handle(self, event: Event, meeting: Meeting) -> None:
        if event.type not in self._settings.events:
            return
        payload = {"type": event.type, "meeting": meeting.id, "data": event.model_dump(mode="json")}
        if isinstance(event, Ended):
            left_out = () if self._settings.transcript else _SPOKEN_WORDS
            payload["data"] = {key: value for key, value in to_record(meeting).items() if key not in left_out}
        body, message_id = json.dumps(payload).encode(), f"msg_{uuid.uuid4().hex}"

        def headers() -> dict[str, str]:
            now = str(int(time.time()))
            signed = signature(self._settings.secret.get_secret_value(), message_id, now, body)
            return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": signed}

        deliver(self._settings.url, body, headers)
