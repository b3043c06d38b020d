"""A call whose sound and chat are carried to us by another service, as a source."""

import asyncio
from collections.abc import Awaitable, Callable

from moderator.calls.chat import ChatModerator
from moderator.calls.events import CallProgress, Presence
from moderator.calls.settings import ChatSettings
from moderator.events import Control, End, Notice
from moderator.inputs import PushedInput
from moderator.journal import Journal
from moderator.runner import Hear
from moderator.sources.source import Emit


class Relay:
    """`attend` pushes to `sound` until the call ends or `leaving` is set. The meeting then finishes."""

    def __init__(
        self,
        journal: Journal,
        hear: Hear,
        attend: Callable[[], Awaitable[None]],
        post: Callable[[str], Awaitable[bool]],
        longest: int,
        settings: ChatSettings,
        via: str | None = None,
    ) -> None:
        pushed = PushedInput()
        self._speech = pushed.source(journal, hear)
        self._attend = attend
        self.journal = journal
        self.sound = pushed.sound
        self.chat = ChatModerator(
            journal, post, longest, settings, hear.settings.writing(), hear.settings.keep_audio, via
        )
        self.leaving = asyncio.Event()

    @property
    def lag(self) -> float:
        return self._speech.lag

    async def run(self, emit: Emit) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._speech.run(emit))
            async with self.chat:
                await self._attend()
            self.sound.stop()

    def obey(self, control: Control) -> None:
        if isinstance(control, End):
            self.leaving.set()
        self._speech.obey(control)

    def notice(self, subject: str, text: str, warning: bool = False) -> None:
        said = self.journal.meeting.notices.get(subject)
        if not said or said.text != text:
            self.journal.announce(Notice(subject=subject, text=text, level="warning" if warning else "info"))

    def progress(self, state: Presence, text: str, warning: bool = False) -> None:
        if state != self.journal.meeting.call.state:
            self.journal.announce(CallProgress(state=state))
        self.notice("call", text, warning)
