"""A meeting's sound over WebSockets: 16-bit mono PCM, mixed or a track for each participant."""

import asyncio
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import Field, TypeAdapter, ValidationError

from moderator.errors import complaint
from moderator.server import limits
from moderator.server.schemas import AudioFormat, Finish, Speaking, Track
from moderator.server.sockets import accept_socket
from moderator.sources.pushed import PushedSound
from moderator.sources.resampler import Resampler

AudioMessage = Annotated[Track | Speaking | Finish, Field(discriminator="type")]
_MESSAGES: TypeAdapter[AudioMessage] = TypeAdapter(AudioMessage)
_LONGEST_CLOSE_REASON = 123


@dataclass
class _RefusalError(Exception):
    code: WSCloseCode
    reason: str


class AudioIntake:
    def __init__(self, sound: PushedSound, end: Callable[[], None]) -> None:
        self.sound, self.end = sound, end
        self.last_heard = time.monotonic()
        self._began = time.monotonic() - sound.heard
        self._messages = limits.Allowance(limits.MESSAGES_A_SECOND)
        self._sockets: set[web.WebSocketResponse] = set()
        self._numbers = itertools.count()

    @property
    def connected(self) -> bool:
        return bool(self._sockets)

    async def serve(self, request: web.Request, format: AudioFormat) -> web.WebSocketResponse:
        socket = await accept_socket(request, limits.MESSAGE_BYTES)
        sender = _Sender(self, next(self._numbers), format)
        self._sockets.add(socket)
        try:
            async for received in socket:
                if not self._messages.take():
                    reason = f"That is more than the limit of {limits.MESSAGES_A_SECOND} messages a second."
                    raise _RefusalError(WSCloseCode.POLICY_VIOLATION, reason)
                if received.type is WSMsgType.BINARY:
                    sender.push(received.data)
                elif received.type is WSMsgType.TEXT:
                    sender.obey(received.data)
                # Buffered messages come with no pause, and would keep other meetings waiting.
                await asyncio.sleep(0)
        except _RefusalError as refusal:
            message = refusal.reason.encode("ascii", "replace")[:_LONGEST_CLOSE_REASON]
            await socket.close(code=refusal.code, message=message)
        finally:
            self._sockets.remove(socket)
        return socket

    async def close(self) -> None:
        reason = b"The meeting has stopped."
        await asyncio.gather(*(socket.close(message=reason, drain=False) for socket in self._sockets))

    def admit(self, seconds: float) -> None:
        self.last_heard = time.monotonic()
        allowed = (self.last_heard - self._began) * limits.AUDIO_PACE + limits.AUDIO_AHEAD_SECONDS
        if self.sound.heard + seconds > allowed:
            reason = (
                f"The audio is over {limits.AUDIO_AHEAD_SECONDS} s ahead of real time; upload a recording."
            )
            raise _RefusalError(WSCloseCode.POLICY_VIOLATION, reason)


class _Sender:
    """One connection's tracks."""

    def __init__(self, intake: AudioIntake, number: int, format: AudioFormat) -> None:
        self._intake, self._number, self._rate = intake, number, format.rate
        self._name = format.name
        self._at: float | None = None
        self._resamplers: dict[str | None, Resampler] = {}

    def obey(self, text: str) -> None:
        try:
            message = _MESSAGES.validate_json(text)
        except ValidationError as error:
            raise _RefusalError(WSCloseCode.INVALID_TEXT, complaint(error)) from None
        match message:
            case Track():
                self._name, self._at = message.name, message.at
            case Speaking():
                self._intake.sound.speaking(message.name, message.seconds)
            case Finish():
                self._intake.end()

    def push(self, data: bytes) -> None:
        if len(data) % 2:
            raise _RefusalError(WSCloseCode.INVALID_TEXT, "A message must hold whole 16-bit samples.")
        self._intake.admit(len(data) / 2 / self._rate)
        if self._name not in self._resamplers:
            if len(self._resamplers) >= limits.TRACKS:
                reason = f"That is more than the limit of {limits.TRACKS} tracks on one connection."
                raise _RefusalError(WSCloseCode.POLICY_VIOLATION, reason)
            self._resamplers[self._name] = Resampler(self._rate)
        if len(samples := self._resamplers[self._name].convert(data)):
            self._intake.sound.push(samples, f"{self._number} {self._name}", self._name, self._at)
            self._at = None
