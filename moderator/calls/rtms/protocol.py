"""The numbers and messages of RTMS, in both its versions."""

import hmac
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from yarl import URL

Message = dict[str, Any]


class Kind(IntEnum):
    SIGNALLING_HANDSHAKE = 1
    MEDIA_HANDSHAKE = 3
    SUBSCRIBE = 5
    EVENT = 6
    READY = 7
    STREAM_STATE = 8
    SESSION_STATE = 9
    KEEP_ALIVE = 12
    KEEP_ALIVE_REPLY = 13
    AUDIO = 14
    CHAT = 18
    CLOSE = 21
    ERROR = 30


class Media(IntEnum):
    AUDIO = 1
    CHAT = 16


class Status(IntEnum):
    """The refusals that call for something other than giving up."""

    NO_SUCH_STREAM = 2
    BAD_SIGNATURE = 3
    SIGNALLING_IN_USE = 8
    ALL_MEDIA_IN_USE = 15
    MEDIA_IN_USE = 16
    NOT_BY_PARTICIPANT = 23
    INTERNAL_ERROR = 45
    V2_REQUIRED = 49
    NO_SIGNALLING = 51


PASSING = {Status.SIGNALLING_IN_USE, Status.ALL_MEDIA_IN_USE, Status.MEDIA_IN_USE, Status.INTERNAL_ERROR}

# Each event's number in V1 and in V2, under the key that the version uses.
EVENT_KEYS = {1: "event_type", 2: "event_code"}
EVENTS = {
    "speaker": {1: 2, 2: 1000},
    "join": {1: 3, 2: 1001},
    "interrupted": {1: 7, 2: 2},
    "names": {2: 4},
}

MEETING_ENDED, REVOKED, AUTHENTICATION_FAILED, WINDOW_MISSED, WE_CLOSED = 6, 8, 18, 19, 20
MEDIA_INTERRUPTED = {14, 16}
# The stream broke, though its meeting may well be going on.
BROKEN = {*range(10, 20), 24} - {AUTHENTICATION_FAILED}
_STOPPED = {
    "the host stopped it": {1},
    "the app's user stopped it": {2, 25},
    "the app's user left the meeting": {3, 4},
    "the app was disabled": {5, 9, 23},
    "the meeting ended": {MEETING_ENDED},
    "it was cancelled": {7},
    "it was revoked": {REVOKED},
    "Zoom refused the app's client ID or secret": {AUTHENTICATION_FAILED},
    "we closed it": {WE_CLOSED},
    "the connection was lost": BROKEN,
}
REQUEST_STATUS = {
    1: "was denied",
    2: "needs the app's owner in the meeting",
    3: "was denied by the host",
    4: "needs a licence, or RTMS to be turned on",
    5: "needs a concurrency limit to be set",
    6: "met a server failure",
    7: "will move when Zoom updates its server",
    8: "will not have to move after all",
    9: "needs the host in the meeting",
    10: "is waiting for the host's approval",
}


@dataclass(frozen=True)
class Ending:
    """`reason` is Zoom's stop reason, if it gave one, and `cause` a clause for people."""

    reason: int | None
    cause: str

    @classmethod
    def of(cls, reason: int | None) -> Ending:
        known = (cause for cause, reasons in _STOPPED.items() if reason in reasons)
        return cls(reason, next(known, f"Zoom gave the reason {reason}" if reason else "Zoom gave no reason"))


def sign(key: str, message: bytes) -> str:
    return hmac.new(key.encode(), message, "sha256").hexdigest()


def subscription(version: int) -> Message:
    events = [{EVENT_KEYS[version]: EVENTS[name][version], "subscribe": True} for name in ("speaker", "join")]
    return {"msg_type": Kind.SUBSCRIBE, "events": events}


def event_name(event: Message) -> str | None:
    for version, key in EVENT_KEYS.items():
        for name, numbers in EVENTS.items():
            if key in event and event[key] == numbers.get(version):
                return name
    return None


def media_request(media: Media, by_participant: bool) -> Message:
    if media is Media.CHAT:
        return {"media_type": media, "media_params": {"chat": {"content_type": 5}}}
    # Raw mono L16 at 16 kHz, 20 ms to a message.
    audio = {"content_type": 2, "sample_rate": 1, "channel": 1, "codec": 1, "send_rate": 20}
    return {"media_type": media, "media_params": {"audio": audio | {"data_opt": 2 if by_participant else 1}}}


def socket_address(listed: object) -> str | None:
    """The WebSocket address in a comma list. Unencrypted ones will do only on this machine."""
    for entry in map(str.strip, listed.split(",") if isinstance(listed, str) else ()):
        try:
            url = URL(entry)
        except ValueError:
            continue
        if (url.scheme == "wss" and url.host) or (
            url.scheme == "ws" and url.host in ("127.0.0.1", "::1", "localhost")
        ):
            return entry
    return None


def media_address(answer: Message, media: Media) -> str | None:
    listed = answer.get("media_server", {}).get("server_urls")
    if isinstance(listed, dict):
        listed = listed.get(media.name.lower()) or listed.get("all")
    return socket_address(listed)
