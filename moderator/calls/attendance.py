"""The bot in its browser: waiting, joining, rejoining and leaving."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from moderator.calls import outcomes
from moderator.calls.browser import open_browser
from moderator.calls.door import Door, NotAdmitted
from moderator.calls.events import CallProgress, Presence
from moderator.calls.link import CallLink
from moderator.calls.page import CallPage, PageLost
from moderator.calls.profile import Profile
from moderator.calls.relay import Relay
from moderator.calls.settings import CallSettings
from moderator.calls.stay import Stay
from moderator.errors import UserError
from moderator.journal import Journal
from moderator.runner import Hear

EARLY = timedelta(minutes=1)
SECONDS_BEFORE_REJOINING = (1, 5, 15, 30, 60)
# A stay this long earns a fresh set of attempts.
STEADY_SECONDS = 120
SECONDS_FOR_FAREWELL = 10
# A page keeps its sound through a stall, so the mix should wait for it rather than fill in silence.
SECONDS_OF_STALL = 5.0
SCREENSHOT = "refusal.png"
_WORTH_RETRYING = ("unreachable", "unrecognised")


@dataclass(frozen=True)
class Call:
    """`program` is the browser."""

    link: CallLink
    settings: CallSettings
    profile: Profile
    program: str


class _Stopped(Exception):
    """The chair, or `!leave`, ended the meeting."""


class Attendance:
    """`relay` is the meeting's source."""

    def __init__(self, call: Call, journal: Journal, hear: Hear) -> None:
        self._call = call
        self._journal = journal
        self._stay: Stay | None = None
        longest = call.profile.longest_message
        self.relay = Relay(journal, hear, self._attend, self._post, longest, call.settings.chat)
        self.relay.sound.patience = SECONDS_OF_STALL

    async def _attend(self) -> None:
        """Raises UserError if the bot never got in."""
        state, detail = await self._take_part()
        if self.relay.admitted.is_set():
            self._report(state, detail, warn=state not in ("ended", "alone", "left"))
            return
        platform, last = self._call.link.platform, self._journal.meeting.call.state
        reason = outcomes.stopped(last) if state == "left" else outcomes.sentence(platform, state, detail)
        self._journal.announce(CallProgress(state=state))
        raise UserError(f"{reason} {outcomes.way_round(platform)}")

    async def _take_part(self) -> tuple[Presence, str]:
        delays = iter(SECONDS_BEFORE_REJOINING)
        try:
            await self._unless_stopped(self._wait_for_start())
            self._report("opening")
            while True:
                began = time.monotonic()
                state, detail = await self._visit()
                if not self.relay.admitted.is_set() or state not in ("lost", *_WORTH_RETRYING):
                    return state, detail
                if state == "lost" and time.monotonic() - began > STEADY_SECONDS:
                    delays = iter(SECONDS_BEFORE_REJOINING)
                if (delay := next(delays, None)) is None:
                    return "lost", detail
                self._report("rejoining", warn=True)
                await self._unless_stopped(asyncio.sleep(delay))
        except _Stopped:
            return "left", ""

    async def _wait_for_start(self) -> None:
        if start := self._call.settings.start:
            start = start.astimezone()
            # By the wall clock, which goes on while the computer sleeps.
            while (left := (start - EARLY - datetime.now().astimezone()).total_seconds()) > 0:
                self._report("early", f"{start:%a %d %b %H:%M}")
                await asyncio.sleep(min(left, 10))

    async def _visit(self) -> tuple[Presence, str]:
        """One browser, from its start to its close."""
        call = self._call
        try:
            async with open_browser(call.program, call.settings.show_browser) as browser:
                page = await CallPage.blank(browser, call.profile)
                await self._unless_stopped(page.open(call.link.url))
                return await self._enter(page)
        # A browser that will not start again must not cost the minutes so far.
        except (PageLost, UserError) as error:
            return "unreachable", str(error).rstrip(".")

    async def _enter(self, page: CallPage) -> tuple[Presence, str]:
        door = Door(page, self._call.settings, self._report)
        try:
            while True:
                await self._unless_stopped(door.get_in())
                self._report("admitted")
                self._stay = Stay(page, door, self._journal, self._call.settings)
                outcome = await self._unless_stopped(self._stay.run(self.relay.sound, self.relay.chat))
                if outcome != "lobby":
                    return outcome, ""
                self._stay = None
        except NotAdmitted as refusal:
            picture = await page.screenshot(self._journal.store.folder / SCREENSHOT)
            details = [refusal.detail, f"screenshot: {picture}" if picture else ""]
            return refusal.state, "; ".join(filter(None, details))
        except _Stopped:
            if self._stay:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.relay.chat.farewell(), SECONDS_FOR_FAREWELL)
            raise
        finally:
            self._stay = None
            await door.hang_up()

    async def _post(self, text: str) -> bool:
        return await self._stay.post(text) if self._stay else False

    async def _unless_stopped[T](self, work: Coroutine[Any, Any, T]) -> T:
        task, stop = asyncio.create_task(work), asyncio.create_task(self.relay.leaving.wait())
        try:
            await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
            raise _Stopped
        finally:
            task.cancel()
            stop.cancel()
            await asyncio.wait([task, stop])

    def _report(self, state: Presence, detail: str = "", warn: bool = False) -> None:
        self.relay.progress(state, outcomes.sentence(self._call.link.platform, state, detail), warn)
