"""Sources that take a call's link and contact nobody: each says one turn, then waits, lags or fails."""

import asyncio
from functools import partial

from moderator.events import End, Turn
from moderator.plugins import hookimpl


class Scripted:
    def __init__(self, link, settings, lag=0.0, fails=False):
        self._link, self.lag, self._fails = link, lag, fails
        self._ended = asyncio.Event()

    def source(self, journal, hear):
        return self

    async def run(self, emit):
        await emit(Turn(at=3, id=1, speaker="Ana", start=0, end=3, text="Can everyone hear me?"))
        if self._fails:
            raise RuntimeError(f"Lost {self._link}")
        await self._ended.wait()

    def obey(self, control):
        if isinstance(control, End):
            self._ended.set()


@hookimpl
def moderator_sources():
    return {
        "waiting": Scripted,
        "lagging": partial(Scripted, lag=60.0),
        "failing": partial(Scripted, fails=True),
    }
