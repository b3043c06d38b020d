"""One RTMS stream: its signalling socket, and under that a socket each for sound and chat."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from itertools import count
from typing import Protocol

from moderator.calls.rtms import protocol
from moderator.calls.rtms.connection import Connection, RefusedError
from moderator.calls.rtms.protocol import Ending, Kind, Media, Message, Status
from moderator.calls.rtms.settings import ZoomSettings

# What a message of an unexpected shape can raise. One such message must not end a meeting.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError)
_STREAM_INTERRUPTED, _TERMINATED = 2, 4
_PAUSED = {Kind.STREAM_STATE: {5: True, 6: False}, Kind.SESSION_STATE: {3: True, 4: False}}


class Listener(Protocol):
    def audio(self, stream_id: str, content: Message) -> None: ...

    def chat(self, content: Message) -> None: ...

    def event(self, name: str, event: Message) -> None: ...

    def notice(self, subject: str, text: str, warning: bool = False) -> None: ...


class Stream:
    def __init__(self, settings: ZoomSettings, meeting_uuid: str, stream_id: str, address: str) -> None:
        self.id = stream_id
        self.ending: Ending | None = None
        self.has_heard = False
        self.gave_up = False
        self._address = address
        self._version = settings.protocol
        self._by_participant = True
        self._sequence = count(1)
        signed = f"{settings.client_id},{meeting_uuid},{stream_id}".encode()
        self._identity = {
            "meeting_uuid": meeting_uuid,
            "rtms_stream_id": stream_id,
            "signature": protocol.sign(settings.client_secret.get_secret_value(), signed),
        }
        self._signalling = Connection()
        self._media: dict[Media, Connection] = {}

    @property
    def hears(self) -> bool:
        return Media.AUDIO in self._media and self._media[Media.AUDIO].is_open

    async def run(self, listener: Listener) -> Ending:
        while not self.ending:
            try:
                await self._signalling.keep(
                    # What was said between the stream's start and our connection is wanted too.
                    lambda: (
                        self._address,
                        self._handshake(Kind.SIGNALLING_HANDSHAKE, {"buffer_data": True}),
                    ),
                    lambda answer, messages: self._serve(listener, answer, messages),
                )
            except TimeoutError:
                self._give_up(Ending.of(protocol.WINDOW_MISSED))
            except RefusedError as refusal:
                if refusal.status == Status.V2_REQUIRED and self._version == 1:
                    self._version = 2
                else:
                    self._give_up(_refused(refusal))
        return self.ending

    def move(self, address: str) -> None:
        """Zoom has replaced the stream's server."""
        self._address = address
        self._signalling.renew()

    def interrupt(self, address: str | None) -> None:
        if address and address != self._address:
            self.move(address)
        else:
            self._signalling.doubt()

    def stop(self, ending: Ending) -> None:
        if not self.ending or ending.reason == protocol.REVOKED:
            self.ending = ending
        self.gave_up = False
        self._signalling.close()

    async def leave(self) -> None:
        await self._signalling.send({"msg_type": Kind.CLOSE, "rtms_stream_id": self.id})
        self.stop(Ending.of(protocol.WE_CLOSED))

    def _give_up(self, ending: Ending) -> None:
        if not self.ending:
            self.stop(ending)
            self.gave_up = True

    def _handshake(self, kind: Kind, fields: Message) -> Message:
        head = {"msg_type": kind, "protocol_version": self._version, "sequence": next(self._sequence)}
        return head | self._identity | fields

    async def _serve(self, listener: Listener, answer: Message, messages: AsyncIterator[Message]) -> None:
        await self._signalling.send(protocol.subscription(self._version))
        self._media = {media: Connection() for media in Media}
        async with asyncio.TaskGroup() as tasks:
            for media in Media:
                tasks.create_task(self._keep_media(listener, media, answer))
            await _each(messages, lambda message: self._signalled(listener, message))
            for connection in self._media.values():
                connection.close()

    async def _keep_media(self, listener: Listener, media: Media, answer: Message) -> None:
        async def serve(_: Message, messages: AsyncIterator[Message]) -> None:
            self.has_heard |= media is Media.AUDIO
            await self._signalling.send({"msg_type": Kind.READY, "rtms_stream_id": self.id})
            await _each(messages, lambda message: self._received(listener, message))

        if not (address := protocol.media_address(answer, media)):
            return self._lose(listener, media, Ending(None, f"Zoom offers no {media.name.lower()}"))
        try:
            await self._media[media].keep(
                lambda: (
                    address,
                    self._handshake(
                        Kind.MEDIA_HANDSHAKE, protocol.media_request(media, self._by_participant)
                    ),
                ),
                serve,
            )
        except TimeoutError:
            self._lose(listener, media, Ending.of(protocol.WINDOW_MISSED))
        except RefusedError as refusal:
            if refusal.status == Status.NO_SIGNALLING:
                self._signalling.drop()
            elif refusal.status == Status.NOT_BY_PARTICIPANT and self._by_participant:
                self._by_participant = False
                listener.notice("zoom sound", "Zoom gives one mix of this call, so names are less sure.")
                await self._keep_media(listener, media, answer)
            else:
                self._lose(listener, media, _refused(refusal))

    def _lose(self, listener: Listener, media: Media, ending: Ending) -> None:
        if media is Media.AUDIO:
            self._give_up(ending)
        elif not self.ending:
            listener.notice("zoom chat", f"Chat commands will not work: {ending.cause}.", warning=True)

    def _received(self, listener: Listener, message: Message) -> None:
        if message["msg_type"] == Kind.AUDIO:
            listener.audio(self.id, message["content"])
        elif message["msg_type"] == Kind.CHAT:
            listener.chat(message["content"])

    def _signalled(self, listener: Listener, message: Message) -> None:
        kind, state = message["msg_type"], message.get("state")
        reason = message.get("reason") or message.get("stop_reason")
        if kind == Kind.EVENT:
            event = message["event"]
            if (name := protocol.event_name(event)) == "interrupted":
                self._doubt_media(event.get("media_type"))
            elif name:
                listener.event(name, event)
        elif kind == Kind.ERROR:
            text = f"Zoom refused a request (status {message['status_code']:d}), so names may be missing."
            listener.notice("zoom request", text, warning=True)
        elif kind not in _PAUSED:
            return
        elif reason == protocol.REVOKED or (kind, state) == (Kind.STREAM_STATE, _TERMINATED):
            self.stop(Ending.of(reason))
        elif (kind, state) == (
            Kind.STREAM_STATE,
            _STREAM_INTERRUPTED,
        ) and reason in protocol.MEDIA_INTERRUPTED:
            self._doubt_media(None)
        elif (paused := _PAUSED[kind].get(state or 0)) is not None:
            text = (
                "The stream is paused in Zoom, so nothing is heard." if paused else "Zoom's stream goes on."
            )
            listener.notice("zoom pause", text, warning=paused)

    def _doubt_media(self, named: object) -> None:
        for media, connection in self._media.items():
            if named in (media, None, 32):
                connection.doubt()


async def _each(messages: AsyncIterator[Message], handle: Callable[[Message], None]) -> None:
    async for message in messages:
        with suppress(*_MALFORMED):
            handle(message)


def _refused(refusal: RefusedError) -> Ending:
    if refusal.status == Status.BAD_SIGNATURE:
        return Ending.of(protocol.AUTHENTICATION_FAILED)
    if refusal.status == Status.NO_SUCH_STREAM:
        return Ending(None, "Zoom no longer has it")
    return Ending(None, f"Zoom refused it with {refusal}")
