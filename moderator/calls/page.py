"""A call's page, seen through a profile. Playwright's errors can quote the link, so none gets out of here."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self, get_args
from urllib.parse import urlsplit

from playwright.async_api import Browser, ElementHandle, Error, Frame, Page
from pydantic import BaseModel

from moderator.calls.profile import ControlName, Profile, Sign
from moderator.errors import UserError

SECONDS_TO_ACT = 10
SECONDS_TO_ANSWER = 60
_SCRIPTS = Path(__file__).parent / "scripts"
_FIRST_FAULT = """([selectors, label]) => selectors.find((selector) => {
  try { document.querySelector(selector.split(" >> ")[0]) } catch { return true }
}) ?? (() => { try { new RegExp(label) } catch { return label } })()"""


class Message(BaseModel):
    id: str
    sender: str
    text: str
    sent: float | None = None


class Sight(BaseModel):
    """What the page shows. Each control and state comes with the selector or the text that matched."""

    controls: dict[ControlName, str] = {}
    states: dict[Sign, str] = {}
    notices: dict[Sign, str] = {}
    """Those states that stand where only the platform writes."""
    has_call_controls: bool = False
    """Even if they are hidden, as an idle toolbar is."""
    typed_name: str | None = None
    connected: bool = False
    headcount: int | None = None
    everyone: list[str] = []
    """Their names, where the platform lists them all."""
    chat_is_open: bool = False
    messages: list[Message] = []


class Chunk(BaseModel):
    key: str
    id: str
    route: Literal["webrtc", "webaudio"]
    rate: int
    pcm: str


class Mark(BaseModel):
    name: str
    seconds: float
    ago: float


class Heard(BaseModel):
    tracks: list[Chunk] = []
    marks: list[Mark] = []


class PageLost(Exception):
    """The page did not load, crashed, hung or was closed."""


def foremost(signs: dict[Sign, str]) -> Sign | None:
    return next((sign for sign in get_args(Sign) if sign in signs), None)


class CallPage:
    def __init__(self, page: Page, profile: Profile) -> None:
        self.profile = profile
        self._page = page
        self._crashed = False
        self._found: dict[ControlName, tuple[Frame, str]] = {}
        self._hands = asyncio.Lock()
        self._mouse_x = 0
        page.on("crash", lambda _: setattr(self, "_crashed", True))
        page.set_default_timeout(1000 * SECONDS_TO_ACT)

    @classmethod
    async def blank(cls, browser: Browser, profile: Profile) -> Self:
        try:
            # The profiles' texts are English.
            page = await browser.new_page(
                locale="en-US", permissions=["microphone", "camera"], accept_downloads=False
            )
            if fault := await page.evaluate(_FIRST_FAULT, [profile.selectors(), profile.chat.label]):
                raise UserError(f"The browser cannot read this in the profile: {fault}")
            sound, reader = ((_SCRIPTS / name).read_text("utf-8") for name in ("sound.js", "reader.js"))
            await page.add_init_script(f"{sound}\n({reader})({json.dumps(profile.model_dump())});")
        except Error:
            raise PageLost("the browser closed") from None
        return cls(page, profile)

    async def open(self, url: str) -> None:
        try:
            await self._page.goto(url, wait_until="commit", timeout=1000 * SECONDS_TO_ANSWER)
        except Error as error:
            code = re.search(r"net::ERR_\w+", error.message)
            raise PageLost(code[0] if code else "the page did not load") from None

    async def look(self) -> Sight:
        whole: dict[str, Any] = {}
        found: dict[ControlName, tuple[Frame, str]] = {}
        for frame, seen in await self._ask("look"):
            found |= {name: (frame, selector) for name, selector in seen["controls"].items()}
            for key, value in seen.items():
                had = whole.get(key)
                whole[key] = had | value if isinstance(had, dict) else had or value
        self._found = found
        return Sight.model_validate(whole)

    async def listen(self) -> Heard:
        parts = [Heard.model_validate(part) for _, part in await self._ask("listen")]
        return Heard(
            tracks=[chunk for part in parts for chunk in part.tracks],
            marks=[mark for part in parts for mark in part.marks],
        )

    async def survey(self) -> list[str]:
        return [selector for _, selectors in await self._ask("survey") for selector in selectors]

    async def click(self, control: ControlName) -> bool:
        """This and the other actions work on what the last `look` found, and return whether they could."""
        return await self._act(control, lambda element: element.click())

    async def type(self, control: ControlName, text: str) -> bool:
        async def press_keys(element: ElementHandle) -> None:
            # Zoom enables Join only after key events.
            await element.fill("")
            await element.type(text)

        return await self._act(control, press_keys)

    async def send(self, text: str) -> bool:
        async def paste(element: ElementHandle) -> None:
            # Typed keys would set off the editor's shortcuts for mentions and formatting.
            await element.fill(text)
            await element.press("Enter")

        return await self._act("chat_box", paste)

    async def stir(self) -> None:
        """An idle page hides its toolbar, and may stop receiving chat."""
        self._mouse_x = 1 - self._mouse_x
        async with self._hands:
            with suppress(Error):
                await self._page.mouse.move(400 + self._mouse_x, 300)

    async def screenshot(self, path: Path) -> Path | None:
        try:
            image = await self._page.screenshot()
        except Error:
            return None
        await asyncio.to_thread(path.touch, mode=0o600)
        await asyncio.to_thread(path.write_bytes, image)
        return path

    async def _act(self, control: ControlName, action: Callable[[ElementHandle], Awaitable[None]]) -> bool:
        if control not in self._found:
            return False
        frame, selector = self._found[control]
        try:
            async with self._hands, asyncio.timeout(SECONDS_TO_ANSWER):
                handle = await frame.evaluate_handle("(each) => moderatorReader.element(each)", selector)
                element = handle.as_element()
                assert element
                await action(element)
                with suppress(Error):
                    await handle.dispose()
        except Error, TimeoutError:
            return False
        return True

    async def _ask(self, method: str) -> list[tuple[Frame, Any]]:
        if self._crashed or self._page.is_closed():
            raise PageLost("the browser closed")
        answers = []
        for frame in self._page.frames:
            if _site(frame.url) != _site(self._page.url):
                continue
            try:
                async with asyncio.timeout(SECONDS_TO_ANSWER):
                    if answer := await frame.evaluate(f"window.moderatorReader?.{method}()"):
                        answers.append((frame, answer))
            except Error:
                continue  # It is between two pages.
            except TimeoutError:
                raise PageLost("the page stopped responding") from None
        return answers


def _site(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]
