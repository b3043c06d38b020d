"""The way for a plugin to carry a call. Its code runs on a loop of its own, so it can hold up only itself."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cache
from typing import Any, Protocol

from moderator.audio import Samples
from moderator.calls.events import Presence
from moderator.calls.relay import Relay
from moderator.calls.settings import CallSettings
from moderator.errors import UserError
from moderator.journal import Journal
from moderator.outputs.text import one_line
from moderator.plugins.registry import cause_of
from moderator.runner import Hear

POST_SECONDS = 15.0
LEAVE_SECONDS = 15.0


class Carrier(Protocol):
    name: str
    """The service's name, which the call is told."""
    longest_message: int

    async def attend(self, call: CarriedCall) -> None:
        """Returns when the call is over. It is cancelled when the meeting ends first."""

    async def post(self, text: str) -> None:
        """Raises unless the message reached the call's chat."""

    async def leave(self) -> None:
        """Called last, however `attend` ended."""


@cache
def _loop_of(service: str) -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=service, daemon=True).start()
    return loop


class CarriedCall:
    """A Joiner. Its carrier calls `admitted`, `push`, `chat`, `progress` and `notice`, from any thread."""

    def __init__(self, carrier: Carrier, name: str, settings: CallSettings) -> None:
        self.name = name
        self._carrier, self._settings = carrier, settings
        self._greeted = False
        self._over = False

    def source(self, journal: Journal, hear: Hear) -> Relay:
        carrier, chat = self._carrier, self._settings.chat
        self._relay = Relay(
            journal, hear, self._attend, self._post, carrier.longest_message, chat, carrier.name
        )
        return self._relay

    def admitted(self) -> None:
        self.progress("admitted", f"In the call, through {self._carrier.name}.")

    def push(
        self, samples: Samples, track: str = "", name: str | None = None, at: float | None = None
    ) -> None:
        """As PushedSound.push. What comes before the call has been told is dropped."""
        if self._greeted:
            self._relay.sound.push(samples, track, one_line(name or "")[:100], at)

    def chat(self, sender: str, text: str, sender_id: str) -> None:
        """Each new public message, once."""
        self._soon(lambda: self._relay.chat.hear(sender, text, sender_id))

    def progress(self, state: Presence, text: str, warning: bool = False) -> None:
        self._soon(lambda: self._relay.progress(state, text, warning))

    def notice(self, subject: str, text: str, warning: bool = False) -> None:
        self._soon(lambda: self._relay.notice(subject, text, warning))

    def _soon(self, action: Callable[[], None]) -> None:
        def act() -> None:
            if not self._over:
                action()

        with suppress(RuntimeError):  # The meeting's loop has closed.
            self._loop.call_soon_threadsafe(act)

    def _apart[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _loop_of(self._carrier.name)))

    async def _post(self, text: str) -> bool:
        with suppress(Exception):
            await asyncio.wait_for(self._apart(self._carrier.post(text)), POST_SECONDS)
            return True
        return False

    async def _greet(self) -> None:
        await self._relay.admitted.wait()
        await self._relay.chat.greet()
        self._greeted = True

    async def _attend(self) -> None:
        self._loop = asyncio.get_running_loop()
        attending, greeting = self._apart(self._carrier.attend(self)), asyncio.create_task(self._greet())
        leaving: asyncio.Future[Any] = asyncio.create_task(self._relay.leaving.wait())
        try:
            await asyncio.wait([attending, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not attending.done():
                greeting.cancel()
                await self._relay.chat.farewell()
                self._relay.progress("left", "Left the call.")
            elif error := attending.exception():
                self._fail(error)
        finally:
            self._over = True
            for task in (attending, greeting, leaving):
                task.cancel()
            await self._leave()

    def _fail(self, error: BaseException) -> None:
        """Once in the call, what was heard still makes a meeting."""
        admitted = self._relay.admitted.is_set()
        text = (
            f"{self._carrier.name} {'lost' if admitted else 'did not get into'} the call: {cause_of(error)}."
        )
        self._relay.progress("lost" if admitted else "refused", text, warning=True)
        if not admitted:
            raise UserError(text)

    async def _leave(self) -> None:
        try:
            await asyncio.wait_for(self._apart(self._carrier.leave()), LEAVE_SECONDS)
        except Exception as error:
            text = (
                f"{self._carrier.name}'s bot may still be in the call ({cause_of(error)}); remove it there."
            )
            self._relay.notice("leaving", text, warning=True)
