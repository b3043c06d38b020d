"""Starts, steers and deletes meetings as Zoom's webhooks say."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, Protocol

from moderator.agenda.model import Agenda
from moderator.agenda.reading import read_agenda
from moderator.calls.rtms import protocol
from moderator.calls.rtms.call import ZoomCall, marker
from moderator.calls.rtms.protocol import Ending
from moderator.calls.rtms.settings import ZoomSettings
from moderator.calls.rtms.stream import Stream
from moderator.calls.rtms.webhook import Payload, Webhook
from moderator.calls.settings import ChatSettings
from moderator.errors import UserError
from moderator.paths import meetings_home
from moderator.plugins.hooks import Joiner
from moderator.recent import Recent

# Zoom delivers a webhook again for up to an hour.
REPEAT_SECONDS = 65 * 60

_log = logging.getLogger(__name__)


class Host(Protocol):
    async def start_joined(
        self, joiner: Joiner, *, title: str, source: str, agenda: Agenda | None = None
    ) -> str: ...

    async def delete(self, meeting_id: str, /) -> None: ...


class Receiver:
    def __init__(self, host: Host, settings: ZoomSettings) -> None:
        self._host, self._settings = host, settings
        self._calls: dict[str, ZoomCall] = {}
        self._delivered = Recent(REPEAT_SECONDS)
        self._finished = Recent(REPEAT_SECONDS)
        self._tasks: set[asyncio.Task[None]] = set()

    def call_of(self, meeting_id: str) -> ZoomCall | None:
        return next((c for c in self._calls.values() if c.meeting_id == meeting_id and not c.is_over), None)

    def receive(self, webhook: Webhook, request_id: str | None) -> None:
        """Returns at once, since Zoom takes a slow answer for a failure."""
        payload = webhook.payload
        if not self._delivered.is_new((webhook.event, payload.rtms_stream_id, webhook.event_ts)):
            return
        if request_id and not self._delivered.is_new(request_id):
            return
        stream, address = self._stream(payload.rtms_stream_id), protocol.socket_address(payload.server_urls)
        match webhook.event.partition(".")[2]:
            case "rtms_started" if stream and address:
                stream.move(address)
            case "rtms_interrupted" if stream:
                stream.interrupt(address)
            # An interruption of a stream that we do not know is one from before this server's restart.
            case "rtms_started" | "rtms_interrupted" if payload.rtms_stream_id not in self._finished:
                self._start(payload, address)
            case "rtms_stopped" if stream:
                stream.stop(Ending.of(payload.stop_reason))
            case "rtms_stopped":
                self._finish(payload.rtms_stream_id, payload.stop_reason)
            case "request_status":
                status = payload.status or payload.request_status or 0
                _log.warning("A Zoom stream %s.", protocol.REQUEST_STATUS.get(status, f"has status {status}"))
            case "concurrency_near_limit" | "concurrency_limited":
                _log.warning("The Zoom account is at or near its limit of streams.")

    async def close(self) -> None:
        """A deletion that has begun must finish."""
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _stream(self, stream_id: str) -> Stream | None:
        return next((c.streams[stream_id] for c in self._calls.values() if stream_id in c.streams), None)

    def _start(self, payload: Payload, address: str | None) -> None:
        if not (address and payload.meeting_uuid and payload.rtms_stream_id):
            _log.warning("Zoom named a stream without a wss:// address for it, so it was not opened.")
            return
        self._calls = {uuid: call for uuid, call in self._calls.items() if not call.is_over}
        if not (call := self._calls.get(payload.meeting_uuid)):
            # Zoom itself shows everyone which apps are receiving the meeting.
            chat = ChatSettings(self._settings.private, self._settings.commands, told=True)
            call = self._calls[payload.meeting_uuid] = ZoomCall(chat, self._ended)
            self._spawn(self._open(call, str(payload.meeting_id)))
        stream = Stream(self._settings, payload.meeting_uuid, payload.rtms_stream_id, address)
        call.streams[stream.id] = stream

    async def _open(self, call: ZoomCall, number: str) -> None:
        agenda = await asyncio.to_thread(self._agenda, number)
        title = (agenda and agenda.title) or "Zoom call"
        try:
            await self._host.start_joined(call, title=title, source="Zoom stream", agenda=agenda)
        except BaseException:
            call.is_over = True
            call.streams.clear()
            raise

    def _agenda(self, number: str) -> Agenda | None:
        folder = self._settings.agendas
        if folder and number.isdecimal() and (files := sorted(folder.expanduser().glob(f"{number}.*"))):
            try:
                return read_agenda(files[0])
            except UserError as error:
                _log.warning("A Zoom meeting goes without its agenda: %s", error)
        return None

    def _ended(self, stream: Stream) -> None:
        for call in self._calls.values():
            if call.streams.get(stream.id) is stream:
                del call.streams[stream.id]
        # Where it was we who gave up, Zoom may yet offer the stream at another server.
        if not stream.gave_up:
            self._finish(stream.id, stream.ending.reason if stream.ending else None)

    def _finish(self, stream_id: str, reason: int | None) -> None:
        self._finished.is_new(stream_id)
        if reason == protocol.REVOKED:
            self._spawn(self._delete(stream_id))

    async def _delete(self, stream_id: str) -> None:
        for file in await asyncio.to_thread(list, meetings_home().glob(f"*/{marker(stream_id)}")):
            # Zoom says it twice: on the socket, and by webhook.
            if self._delivered.is_new(file):
                await self._host.delete(file.parent.name)
                _log.warning("Zoom revoked a stream, so meeting %s was deleted.", file.parent.name)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            try:
                await work
            except (UserError, OSError) as error:
                _log.warning("A Zoom webhook could not be acted on: %s", error)

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
