"""One unbroken stay in a call: its sound, its chat, and the signs that it is over."""

import asyncio
import time

from moderator.calls.chat import ChatModerator
from moderator.calls.chat_pane import ChatPane
from moderator.calls.door import Door
from moderator.calls.events import Presence
from moderator.calls.identities import Identities
from moderator.calls.page import CallPage, PageLost, Sight, foremost
from moderator.calls.settings import CallSettings
from moderator.calls.tracks import Tracks
from moderator.events import Notice
from moderator.journal import Journal
from moderator.sources.pushed import PushedSound

SECONDS_BETWEEN_LISTENS = 0.15
SECONDS_BETWEEN_LOOKS = 0.5
SECONDS_BETWEEN_STIRS = 60.0
SECONDS_TO_TRUST_THE_PAGE = 5.0
SECONDS_TO_RECONNECT = 15.0
SECONDS_TO_WARN_OF_SILENCE = 45.0
# The others who are listed may be bots too.
LONGEST_SILENCE_SECONDS = 3600.0
LONGEST_NAME = 100


class Stay:
    def __init__(self, page: CallPage, door: Door, journal: Journal, settings: CallSettings) -> None:
        self._pane = ChatPane(page)
        self._identities = Identities()
        self._page = page
        self._door = door
        self._journal = journal
        self._settings = settings
        self._tracks = Tracks(page.profile.main_track)
        self._began = self._healthy = self._accompanied = self._stirred = time.monotonic()
        self._was_connected = False
        self._headcount = 0
        self._had_company = False
        self._over = False

    async def run(self, sound: PushedSound, chat: ChatModerator) -> Presence:
        # Apart from the watching, so that a slow click never holds up the sound.
        async with asyncio.TaskGroup() as tasks:
            helpers = [
                tasks.create_task(job) for job in (chat.greet(), self._listen(sound), self._stop_video())
            ]
            try:
                outcome = await self._watch(chat)
            finally:
                self._over = True
            for task in helpers:
                task.cancel()
        return outcome

    async def post(self, text: str) -> bool:
        # Nothing is watching for a farewell to arrive.
        return await (self._page.send(text) if self._over else self._pane.post(text))

    async def _listen(self, sound: PushedSound) -> None:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LISTENS)
            try:
                heard = await self._page.listen()
            except PageLost:
                return
            for key, samples in self._tracks.choose(heard.tracks).items():
                sound.push(samples, key)
            for mark in heard.marks:
                if mark.name != self._settings.shown_name:
                    sound.speaking(mark.name[:LONGEST_NAME], mark.seconds, mark.ago)

    async def _stop_video(self) -> None:
        """Decoding it would take the cores that the models need."""
        await asyncio.sleep(2 * SECONDS_BETWEEN_LOOKS)
        if await self._page.click("view_menu"):
            await asyncio.sleep(3 * SECONDS_BETWEEN_LOOKS)
            if not await self._page.click("stop_incoming_video"):
                await self._page.click("view_menu")

    async def _watch(self, chat: ChatModerator) -> Presence:
        while True:
            try:
                sight = await self._page.look()
            except PageLost:
                return "lost"
            self._identities.follow(sight.everyone)
            for message in self._pane.read(sight):
                chat.hear(message.sender, message.text, self._identities.of(message.sender))
            if sight.headcount:
                if sight.headcount > self._headcount > 0:
                    chat.welcome()
                self._headcount = sight.headcount
            if outcome := self._break_in(sight):
                return outcome
            self._report_silence(sight)
            if not sight.has_call_controls or time.monotonic() - self._stirred > SECONDS_BETWEEN_STIRS:
                self._stirred = time.monotonic()
                await self._page.stir()
            await self._door.clear_the_way(sight)
            await self._pane.keep_open(sight)
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)

    @property
    def _silent_seconds(self) -> float:
        return time.monotonic() - max(self._began, self._tracks.last_sound)

    def _break_in(self, sight: Sight) -> Presence | None:
        now, silent = time.monotonic(), self._silent_seconds
        # While the call goes on, words on the page may be anyone's. Only the platform's own notices count.
        goes_on = sight.has_call_controls or (sight.connected and silent < SECONDS_TO_TRUST_THE_PAGE)
        match foremost(sight.notices if goes_on else sight.states):
            case "lobby" | "no_host":
                return "lobby"
            case "unreachable":
                return "lost"
            case sign if sign:
                return sign
        self._was_connected |= sight.connected
        if silent < 1 or (sight.has_call_controls and sight.connected == self._was_connected):
            self._healthy = now
        if now - self._healthy > SECONDS_TO_RECONNECT:
            return "lost"
        return "alone" if self._is_alone(sight) else None

    def _is_alone(self, sight: Sight) -> bool:
        """Pages miscount, so the sound has to agree."""
        if sight.headcount and sight.headcount > 1:
            self._accompanied, self._had_company = time.monotonic(), True
            return self._silent_seconds > LONGEST_SILENCE_SECONDS
        deserted = self._had_company and sight.headcount == 1
        minutes = self._settings.alone_minutes if deserted else self._settings.wait_minutes
        return min(self._silent_seconds, time.monotonic() - self._accompanied) > 60 * minutes

    def _report_silence(self, sight: Sight) -> None:
        standing = self._journal.meeting.notices.get("sound")
        warned = bool(standing and standing.level == "warning")
        if self._silent_seconds > SECONDS_TO_WARN_OF_SILENCE and not warned:
            text = (
                f"The bot has heard nothing for {SECONDS_TO_WARN_OF_SILENCE:.0f} seconds. If people are"
                " talking, their sound is not reaching it: use `moderator listen --system-audio`."
            )
            self._journal.announce(Notice(subject="sound", level="warning", text=text))
        elif warned and time.monotonic() - self._tracks.last_sound < SECONDS_TO_WARN_OF_SILENCE / 2:
            self._journal.announce(Notice(subject="sound", text="The bot hears the call again."))
