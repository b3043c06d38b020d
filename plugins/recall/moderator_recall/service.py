"""Recall.ai's API. Sound, names and chat all come on the one socket."""

import base64
import html
import re

from pydantic import Field

from moderator.audio import from_pcm
from moderator.calls.settings import CallSettings
from moderator.plugins.bot_service import BotService, Json, ServiceSettings, Stage
from moderator.plugins.settings import Address
from moderator.recent import Recent

_SOUND, _CHAT = "audio_separate_raw.data", "participant_events.chat_message"
_STAGES: dict[str, Stage] = {
    "in_waiting_room": "lobby",
    "in_call_recording": "in",
    "recording_permission_denied": "barred",
}


class _Settings(ServiceSettings):
    # Each region has its own keys, so there is no default.
    api_url: Address
    port: int = Field(default=8762, ge=1, le=65535)


class Recall(BotService):
    name = "Recall.ai"

    def __init__(self, link: str, settings: CallSettings) -> None:
        super().__init__(link, settings, _Settings.load("recall"))
        self.longest_message = 500 if self.link.platform == "meet" else 1000
        self._received_before = Recent(200)

    async def send_bot(self, socket_url: str) -> str:
        recording: Json = {
            "audio_separate_raw": {},
            "realtime_endpoints": [{"type": "websocket", "url": socket_url, "events": [_SOUND, _CHAT]}],
            "video_mixed_mp4": None,
            # Left out, this would have Recall.ai keep the recording for ever.
            "retention": None,
        }
        bot = {
            "meeting_url": self.meeting_url,
            "bot_name": self.settings.shown_name,
            "recording_config": recording,
        }
        return f"bot/{(await self.request('POST', 'bot/', bot))['id']}/"

    async def poll(self) -> tuple[Stage, str]:
        changes = (await self.request("GET", f"{self.bot_path}"))["status_changes"]
        # The reason is on the change that ended the call, which others follow.
        for code in ("fatal", "call_ended", "done"):
            for change in changes:
                if change["code"] == code:
                    return "failed" if code == "fatal" else "over", change.get("sub_code") or ""
        known = [_STAGES[change["code"]] for change in changes if change["code"] in _STAGES]
        return known[-1] if known else "joining", ""

    def receive(self, message: Json) -> None:
        data = message["data"]["data"]
        person, at = data["participant"], float(data["timestamp"]["relative"])
        speaker = str(person["id"])
        if not self._received_before.is_new((speaker, at, hash(str(data.get("buffer") or data["data"])))):
            return
        if message["event"] == _SOUND:
            self.call.push(from_pcm(base64.b64decode(data["buffer"])), speaker, person.get("name"), at)
        elif message["event"] == _CHAT and data["data"]["to"] == "everyone":
            text = data["data"]["text"][:4000]
            if self.link.platform == "teams":
                text = html.unescape(re.sub(r"<[^<>]*>", " ", text))
            self.call.chat(person.get("name") or "", text, speaker)

    async def post(self, text: str) -> None:
        await self.request("POST", f"{self.bot_path}send_chat_message/", {"to": "everyone", "message": text})

    async def recall_bot(self) -> None:
        await self.request("POST", f"{self.bot_path}leave_call/")
