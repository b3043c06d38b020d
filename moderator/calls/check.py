"""Goes through joining a call and says what it finds. It transcribes nothing, and posts nothing."""

import asyncio
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from moderator.calls import outcomes
from moderator.calls.attendance import Call
from moderator.calls.browser import open_browser
from moderator.calls.chat_pane import ChatPane
from moderator.calls.door import SECONDS_BETWEEN_LOOKS, Door, NotAdmitted
from moderator.calls.page import CallPage, PageLost, Sight
from moderator.calls.profile import ControlName, built_in_profile, users_profile
from moderator.calls.tracks import Tracks
from moderator.outputs.text import one_line

SECONDS_TO_LOOK_ROUND = 20.0
# Someone is watching, and would rather see the page than wait for it.
SECONDS_TO_RECOGNISE = 30.0
_ON_THE_FORM: tuple[ControlName, ...] = ("name", "join")
_IN_THE_CALL: tuple[ControlName, ...] = ("in_call", "chat_box", "leave")


class Check:
    def __init__(self, call: Call, say: Callable[[str], None]) -> None:
        self._call = call
        self._say = say
        self._found: set[str] = set()
        self._passed = True

    async def run(self) -> bool:
        """Returns whether everything was found."""
        call = self._call
        self._report("browser", call.program)
        async with open_browser(call.program, call.settings.show_browser) as browser:
            try:
                page = await CallPage.blank(browser, call.profile)
                await page.open(call.link.url)
                self._report("link", call.link.source)
                await self._visit(page)
            except PageLost as lost:
                self._report("page", None, str(lost))
        return self._passed

    async def _visit(self, page: CallPage) -> None:
        platform = self._call.link.platform
        door = Door(
            page,
            self._call.settings,
            lambda state: self._say(f"{'waiting':<8} {state:<14} {outcomes.sentence(platform, state)}"),
            self._report,
        )
        try:
            try:
                await door.get_in(SECONDS_TO_RECOGNISE)
                await self._look_round(page, door)
            except NotAdmitted as refusal:
                self._explain(refusal, await page.look())
            if not self._passed:
                await self._show(page)
        finally:
            await door.hang_up()

    def _explain(self, refusal: NotAdmitted, sight: Sight) -> None:
        for state, evidence in sight.states.items():
            self._report(state, evidence)
        if refusal.state == "unrecognised":
            missing = next((name for name in _ON_THE_FORM if name not in self._found), "in_call")
            self._report(missing, None, "no selector under `controls` matches")
        else:
            platform = self._call.link.platform
            self._report("admission", None, outcomes.sentence(platform, refusal.state, refusal.detail))
            self._say(outcomes.way_round(platform))

    async def _look_round(self, page: CallPage, door: Door) -> None:
        self._say(
            f"In the call. Please talk for a moment: it listens for up to {SECONDS_TO_LOOK_ROUND:.0f} s."
        )
        pane, tracks = ChatPane(page), Tracks(page.profile.main_track)
        routes: dict[str, str] = {}
        names: dict[str, None] = {}
        until = time.monotonic() + SECONDS_TO_LOOK_ROUND
        while True:
            await page.stir()
            sight, heard = await page.look(), await page.listen()
            tracks.choose(heard.tracks)
            routes |= {chunk.key: f"{chunk.route} {chunk.id[:12]}" for chunk in heard.tracks}
            names |= dict.fromkeys(mark.name for mark in heard.marks)
            has_sound = tracks.last_sound > 0
            if (has_sound and names and "chat_box" in sight.controls) or time.monotonic() > until:
                break
            await door.clear_the_way(sight)
            await pane.keep_open(sight)
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        for control in _IN_THE_CALL:
            self._report(control, sight.controls.get(control), "no selector under `controls` matches")
        messages = f"{len(sight.messages)} read" if sight.chat_is_open else None
        self._report("messages", messages, "no selector under `chat.list` matches")
        found = f"tracks: {', '.join(routes.values()) or 'none'}"
        self._report("sound", found if has_sound else None, f"only silence; {found}")
        self._report("speakers", ", ".join(names), "nobody was shown as speaking; see `people`")

    async def _show(self, page: CallPage) -> None:
        self._say("\nThe controls on the page:")
        with suppress(PageLost):
            for selector in await page.survey():
                self._say(f"  {one_line(selector)}")
        if picture := await page.screenshot(Path(tempfile.mkdtemp(prefix="moderator-")) / "check.png"):
            self._say(f"A screenshot: {picture}")
        platform = self._call.link.platform
        self._say(f"To mend a key of {built_in_profile(platform)}, set it in {users_profile(platform)}")

    def _report(self, step: str, found: str | None, otherwise: str = "") -> None:
        if found:
            self._found.add(step)
        else:
            self._passed = False
        self._say(f"{'found' if found else 'MISSING':<8} {step:<14} {one_line(found or otherwise)}")
