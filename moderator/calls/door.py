"""Getting into a call, and out again. Each step is chosen from what the page shows, so any order works."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from moderator.calls.events import Presence, Waiting
from moderator.calls.page import CallPage, PageLost, Sight, foremost
from moderator.calls.profile import ControlName
from moderator.calls.settings import CallSettings

SECONDS_BETWEEN_LOOKS = 0.3
SECONDS_BETWEEN_CLICKS = 2.0
SECONDS_TO_RECOGNISE = 90.0
SECONDS_TO_HANG_UP = 15.0
MOST_REQUESTS = 3
# These can turn up at any time, and are clicked whenever they do.
_IN_THE_WAY: tuple[ControlName, ...] = ("dialog", "microphone_on", "camera_on")


class NotAdmitted(Exception):
    def __init__(self, state: Presence, detail: str = "") -> None:
        super().__init__(state)
        self.state = state
        self.detail = detail


class Door:
    """`waiting` hears of each wait. `did` hears of each step, with the selector that it used."""

    def __init__(
        self,
        page: CallPage,
        settings: CallSettings,
        waiting: Callable[[Waiting], None],
        did: Callable[[ControlName, str], None] = lambda *_: None,
    ) -> None:
        self._page = page
        self._settings = settings
        self._waiting = waiting
        self._did = did
        self._clicked: dict[str, float] = {}
        self._passcode_typed = False
        self._requests = 0

    async def get_in(self, seconds_to_recognise: float = SECONDS_TO_RECOGNISE) -> None:
        """Raises NotAdmitted, or PageLost."""
        waited_since = recognised = time.monotonic()
        wait: Waiting | None = None
        while True:
            sight, now = await self._page.look(), time.monotonic()
            # On the form, words such as "Meeting ended" can only be the meeting's title.
            titles = ("ended", "removed") if "name" in sight.controls else ()
            sign = foremost({sign: text for sign, text in sight.states.items() if sign not in titles})
            if sign == "lobby" or sign == "no_host":
                recognised = now
                if sign != wait:
                    self._waiting(wait := sign)
                if now - waited_since > 60 * self._settings.wait_minutes:
                    cause = "the host never started the meeting" if sign == "no_host" else ""
                    raise NotAdmitted("unanswered", cause)
            elif sign:
                # In Zoom's waiting room, being denied reads as being removed.
                raise NotAdmitted("denied" if sign == "removed" else sign)
            elif sight.has_call_controls:
                self._requests = 0
                return
            elif now - recognised > seconds_to_recognise:
                raise NotAdmitted("unrecognised")
            if not await self.clear_the_way(sight):
                await self._fill_in(sight, may_ask=sign != "lobby")
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)

    async def clear_the_way(self, sight: Sight) -> bool:
        """Returns whether there was a dialog to answer or a device to turn off."""
        control = next((control for control in _IN_THE_WAY if control in sight.controls), None)
        if control:
            await self.click(control, sight)
        return bool(control)

    async def click(self, control: ControlName, sight: Sight) -> bool:
        """A switch that is slow to show its new state must not be clicked back."""
        selector = sight.controls.get(control)
        if not selector or time.monotonic() - self._clicked.get(selector, -math.inf) < SECONDS_BETWEEN_CLICKS:
            return False
        if clicked := await self._page.click(control):
            self._clicked[selector] = time.monotonic()
            self._did(control, selector)
        return clicked

    async def hang_up(self) -> None:
        """Closing the browser alone would leave the bot listed in the call or its lobby for a while."""
        with suppress(PageLost, TimeoutError):
            async with asyncio.timeout(SECONDS_TO_HANG_UP):
                await self._page.stir()
                sight = await self._page.look()
                if await self.click("leave", sight) or await self.click("cancel", sight):
                    await asyncio.sleep(1)
                    if await self.click("confirm_leave", await self._page.look()):
                        await asyncio.sleep(1)

    async def _fill_in(self, sight: Sight, may_ask: bool) -> None:
        controls, name = sight.controls, self._settings.shown_name
        if "use_browser" in controls:
            await self.click("use_browser", sight)
        elif "name" in controls and sight.typed_name != name:
            self._passcode_typed = False
            await self._type("name", name, sight)
        elif "passcode" in controls and not self._passcode_typed:
            if not self._settings.passcode:
                raise NotAdmitted("passcode")
            self._passcode_typed = await self._type("passcode", self._settings.passcode, sight)
        # With no field for its name, the bot would go in without saying what it is.
        elif "join" in controls and ("name" in controls or "passcode" in controls) and may_ask:
            await self._ask_to_join(sight)

    async def _ask_to_join(self, sight: Sight) -> None:
        # Teams enables Join again when a request fails.
        if (
            time.monotonic() - self._clicked.get(sight.controls["join"], -math.inf)
            > SECONDS_BETWEEN_CLICKS * 2**self._requests
        ):
            if self._requests == MOST_REQUESTS:
                raise NotAdmitted("unreachable", "the request to join came to nothing")
            self._requests += await self.click("join", sight)

    async def _type(self, control: ControlName, text: str, sight: Sight) -> bool:
        if typed := await self._page.type(control, text):
            self._did(control, sight.controls[control])
        return typed
