"""Attendee's API. Names and chat are polled, so that the only thing it must reach is the sound's socket."""

import base64
import time
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

from pydantic import Field
from yarl import URL

from moderator.audio import RATE, from_pcm
from moderator.calls.settings import CallSettings
from moderator.plugins.bot_service import BotService, Json, ServiceSettings, Stage
from moderator.plugins.settings import Address

# Wide enough for an outage of the API, and for clocks that disagree.
CHAT_WINDOW = timedelta(minutes=10)
CLOCK_DIFFERENCE_SECONDS = 60
_STAGES: dict[str, Stage] = {
    "waiting_room": "lobby",
    "joined_recording": "in",
    "joined_recording_permission_denied": "barred",
    "leaving": "over",
    "post_processing": "over",
    "ended": "over",
    "data_deleted": "over",
    "fatal_error": "failed",
}


class _Settings(ServiceSettings):
    api_url: Address = "https://app.attendee.dev/api/v1"
    port: int = Field(default=8761, ge=1, le=65535)


class Attendee(BotService):
    name = "Attendee"
    # Attendee takes 10,000 characters, but the platforms behind it do not.
    longest_message = 500

    def __init__(self, link: str, settings: CallSettings) -> None:
        super().__init__(link, settings, _Settings.load("attendee"))
        self._names: dict[str, str] = {}
        self._lacks_names = True
        self._read: set[str] = set()
        self._sent_at = 0.0

    async def send_bot(self, socket_url: str) -> str:
        self._sent_at = time.time()
        bot = {
            "meeting_url": self.meeting_url,
            "bot_name": self.settings.shown_name,
            "recording_settings": {"format": "none"},
            "websocket_settings": {"per_participant_audio": {"url": socket_url, "sample_rate": RATE}},
        }
        return f"bots/{(await self.request('POST', 'bots', bot))['id']}"

    async def poll(self) -> tuple[Stage, str]:
        bot = await self.request("GET", f"{self.bot_path}")
        stage = _STAGES.get(bot["state"], "joining")
        if stage == "in":
            await self._read_chat()
            if self._lacks_names:
                self._names |= {person["uuid"]: person["name"] async for person in self._all("participants")}
                self._lacks_names = False
        last = (bot.get("events") or [{}])[-1]
        return stage, last.get("sub_type") or last.get("type") or ""

    def receive(self, message: Json) -> None:
        data = message["data"]
        if message["trigger"] == "realtime_audio.per_participant" and data["sample_rate"] == RATE:
            speaker = data["participant_uuid"]
            self._lacks_names |= speaker not in self._names
            # Its stamps are the time of sending, which says nothing of where the sound belongs.
            self.call.push(from_pcm(base64.b64decode(data["chunk"])), speaker, self._names.get(speaker))

    async def post(self, text: str) -> None:
        await self.request("POST", f"{self.bot_path}/send_chat_message", {"to": "everyone", "message": text})

    async def recall_bot(self) -> None:
        await self.request("POST", f"{self.bot_path}/leave")

    async def _read_chat(self) -> None:
        since = (datetime.now(UTC) - CHAT_WINDOW).strftime("%Y-%m-%dT%H:%M:%SZ")
        async for message in self._all("chat_messages", updated_after=since):
            # A chat that outlives its calls may hold last week's commands.
            is_history = int(message["timestamp_ms"]) / 1000 < self._sent_at - CLOCK_DIFFERENCE_SECONDS
            if message["id"] not in self._read and message["to"] == "everyone" and not is_history:
                self._read.add(message["id"])
                self.call.chat(message["sender_name"], message["text"], message["sender_uuid"])

    async def _all(self, listing: str, **query: str) -> AsyncIterator[Json]:
        while True:
            page = await self.request("GET", f"{self.bot_path}/{listing}", None, **query)
            for result in page["results"]:
                yield result
            # Only the cursor is taken from the next page's address, so the key goes to no other host.
            if not (cursor := URL(page.get("next") or "").query.get("cursor")):
                return
            query["cursor"] = cursor
