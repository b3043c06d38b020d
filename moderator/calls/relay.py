"""A call as a meeting's source, whether a browser, Zoom's stream or a bot service carries it."""

import asyncio
from collections.abc import Awaitable, Callable

from moderator.calls.chat import ChatModerator
from moderator.calls.events import CallProgress, Presence
from moderator.calls.settings import ChatSettings
from moderator.errors import UserError
from moderator.events import Control, End, Ended, Notice
from moderator.inputs import PushedInput
from moderator.journal import Journal
from moderator.runner import Hear
from moderator.sources.source import Emit


class Relay:
    """`attend` pushes to `sound` until the call ends or `leaving` is set, or raises UserError if refused."""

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
        self.admitted = asyncio.Event()
        self.leaving = asyncio.Event()

    @property
    def lag(self) -> float:
        return self._speech.lag

    async def run(self, emit: Emit) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._hear(emit))
            try:
                async with self.chat:
                    await self._attend()
            except UserError:
                # It never got in, so there is nothing to resume.
                if not self.journal.meeting.turns:
                    self.journal.announce(Ended())
                raise
            self.sound.stop()
            self.admitted.set()

    async def _hear(self, emit: Emit) -> None:
        # The meeting's clock starts here, so that a lobby is not charged to the first item.
        await self.admitted.wait()
        await self._speech.run(emit)

    def obey(self, control: Control) -> None:
        if isinstance(control, End):
            self.leaving.set()
        self._speech.obey(control)

    def notice(self, subject: str, text: str, warning: bool = False) -> None:
        said = self.journal.meeting.notices.get(subject)
        if not said or said.text != text:
            self.journal.announce(Notice(subject=subject, text=text, level="warning" if warning else "info"))

    def progress(self, state: Presence, text: str, warning: bool = False) -> None:
        if state == "admitted":
            self.admitted.set()
        if state != self.journal.meeting.call.state:
            self.journal.announce(CallProgress(state=state))
        self.notice("call", text, warning)
