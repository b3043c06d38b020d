"""Telling Zoom's webhooks from forged and stale ones."""

import hmac
import time
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field, field_validator

from moderator.calls.rtms.protocol import sign

MOST_CLOCK_DIFFERENCE = 300


class Payload(BaseModel):
    meeting_uuid: str = ""
    meeting_id: int | str = ""
    rtms_stream_id: str = ""
    server_urls: str = ""
    stop_reason: int | None = None
    status: int | None = None
    request_status: int | None = None
    plain_token: str = Field(default="", alias="plainToken")


class Webhook(BaseModel):
    event: str
    event_ts: int | None = None
    payload: Payload = Payload()

    @field_validator("payload", mode="before")
    @classmethod
    def _flat(cls, payload: Any) -> Any:
        """Zoom's reference has the fields in the payload, and two of its guides under `object`."""
        if not isinstance(payload, dict):
            return payload
        nested = payload.get("object")
        fields = (nested if isinstance(nested, dict) else {}) | payload
        return {key: value for key, value in fields.items() if value is not None}


def is_genuine(token: str, headers: Mapping[str, str], body: bytes) -> bool:
    stamp, given = headers.get("x-zm-request-timestamp", ""), headers.get("x-zm-signature", "")
    if not (stamp.isascii() and stamp.isdigit() and len(stamp) < 12 and given.isascii()):
        return False
    expected = f"v0={sign(token, f'v0:{stamp}:'.encode() + body)}"
    return hmac.compare_digest(given, expected) and abs(time.time() - int(stamp)) <= MOST_CLOCK_DIFFERENCE
