"""The chat on a call's page: which messages are new, and whether a post arrived."""

import asyncio
import re
import time
from collections import Counter
from contextlib import suppress

from moderator.calls.page import CallPage, Message, Sight

SECONDS_TO_OPEN = 20.0
SECONDS_BETWEEN_OPENINGS = 4.0
SECONDS_TO_LOAD = 1.0
SECONDS_TO_ARRIVE = 10.0
CLOCK_DIFFERENCE_SECONDS = 300


class ChatPane:
    """What the chat held before the bot came is history: last week's `!leave` is no command."""

    def __init__(self, page: CallPage) -> None:
        self._page = page
        self._came = time.time()
        self._seen: set[tuple[str, int]] = set()
        self._changed: float | None = None
        self._tried_to_open = 0.0
        self._loaded = False
        self._ready = asyncio.Event()
        self._awaited = ""
        self._arrived = asyncio.Event()

    async def keep_open(self, sight: Sight) -> None:
        """Messages arrive only while the pane is open."""
        is_open = sight.chat_is_open or "chat_box" in sight.controls
        if not is_open and time.monotonic() - self._tried_to_open > SECONDS_BETWEEN_OPENINGS:
            if await self._page.click("open_chat"):
                self._tried_to_open = time.monotonic()
            else:
                await self._page.stir()

    def read(self, sight: Sight) -> list[Message]:
        new, now = self._unseen(sight.messages), time.monotonic()
        if not self._loaded:
            if new or (self._changed is None and (sight.chat_is_open or "chat_box" in sight.controls)):
                self._changed = now
            elif self._changed is not None:
                self._loaded = now - self._changed >= SECONDS_TO_LOAD
            return []
        if "chat_box" in sight.controls:
            self._ready.set()
        else:
            self._ready.clear()
        if self._awaited and any(self._awaited in _letters(message.text) for message in new):
            self._arrived.set()
        return [each for each in new if not each.sent or each.sent > self._came - CLOCK_DIFFERENCE_SECONDS]

    async def post(self, text: str) -> bool:
        """A host can bar guests from the chat and leave the box there, so the message must be seen."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ready.wait(), SECONDS_TO_OPEN)
            self._awaited = _letters(text)[:60]
            self._arrived.clear()
            return await self._page.send(text) and await asyncio.wait_for(
                self._arrived.wait(), SECONDS_TO_ARRIVE
            )
        return False

    def _unseen(self, messages: list[Message]) -> list[Message]:
        """Those above the first known message have been scrolled in from the past."""
        repeats: Counter[str] = Counter()
        new: list[Message] = []
        anchored = False
        for message in messages:
            # Where a page gives no ids, the same words may be sent twice.
            repeats[message.id] += 1
            if (key := (message.id, repeats[message.id])) not in self._seen:
                self._seen.add(key)
                new.append(message)
            elif not anchored:
                new, anchored = [], True
        return new


def _letters(text: str) -> str:
    """Editors change quotation marks and spacing."""
    return re.sub(r"\W", "", text)
