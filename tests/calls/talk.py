"""Speech for the stand-in calls, and the bot that is sent to hear it."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from functools import cache

import numpy as np

from moderator.audio import RATE
from moderator.sources.recording import Recording
from tests.calls.stand_in.media import Speech
from tests.commands import COMMAND, EXAMPLE
from tests.plugins.hosting import until

# Where the example meeting's first lines begin and end, in the pauses between them.
_CUTS = (0, 4.4, 9.7, 14.1, 22.5, 33.1, 42.9, 47.7)
_SCRIPT = [line.split(": ", 1) for line in (EXAMPLE / "script.txt").read_text("utf-8").splitlines()]


@cache
def _opening():
    blocks = []
    for block in Recording(EXAMPLE / "meeting.opus"):
        blocks.append(block)
        if sum(map(len, blocks)) > _CUTS[-1] * RATE:
            break
    return np.concatenate(blocks)


def lines(first, last):
    """The speech of those lines of the example meeting, counted from 0, and their words."""
    start = _CUTS[first]
    turns = [(_CUTS[n] - start, _CUTS[n + 1] - start, _SCRIPT[n][0]) for n in range(first, last + 1)]
    words = " ".join(text for _, text in _SCRIPT[first : last + 1])
    return Speech(_opening()[int(start * RATE) : int(_CUTS[last + 1] * RATE)], turns), words


class Bot:
    """A running `moderator join`, and the events that it has printed."""

    def __init__(self, process):
        self.process = process
        self.events = []
        self._reading = asyncio.gather(self._read(), process.stderr.read())

    def printed(self, kind, **fields):
        return [event for event in self.events if (fields | {"type": kind}).items() <= event.items()]

    async def prints(self, kind, **fields):
        await until(lambda: self.printed(kind, **fields) or self._reading.done())
        assert self.printed(kind, **fields), (self.events, await self._reading)

    async def finish(self, status=0):
        """Returns its standard error."""
        errors = (await self._reading)[1].decode()
        assert await self.process.wait() == status and "Traceback" not in errors, errors
        return errors

    async def _read(self):
        async for line in self.process.stdout:
            self.events.append(json.loads(line))


@asynccontextmanager
async def send_bot(network, link, *options):
    arguments = ["join", link, "--browser", network.browser, "--json", "--no-ui", "--no-notes", *options]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*COMMAND, *map(str, arguments), stdout=pipe, stderr=pipe)
    try:
        yield Bot(process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
