"""Running a Joiner with the samples collected in place of speech recognition."""

import asyncio
import inspect
import socket
from contextlib import asynccontextmanager

import numpy as np
from aiohttp import web

from moderator.audio import from_pcm
from moderator.events import Control, Ended
from moderator.journal import Journal
from moderator.runner import Hear
from moderator.settings import Settings
from moderator.sources.steering import steer_sound
from moderator.store import Store


def in_loop(test):
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    run.__signature__, run.__name__ = inspect.signature(test), test.__name__
    run.__dict__.update(test.__dict__)
    return run


async def until(condition, seconds=90):
    async with asyncio.timeout(seconds):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@asynccontextmanager
async def serving(app):
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def voice(seed, seconds=0.4):
    """PCM with no zero in it, so that the silence around it can be told from it."""
    chance, count = np.random.default_rng(seed), round(16_000 * seconds)
    return (chance.integers(500, 8000, count) * chance.choice([-1, 1], count)).astype("<i2").tobytes()


class Hosted:
    """One meeting. It stands in for the speech stage too."""

    def __init__(self, joiner, title="Meeting"):
        self.journal = Journal(Store.create(title, "test", []))
        self.blocks = []
        self.lag = 0.0
        source = joiner.source(self.journal, Hear(Settings(), self._hear))
        self.journal.listeners.append(lambda event: isinstance(event, Control) and source.obey(event))
        self.journal.live = True
        self.task = asyncio.create_task(self._run(source))

    @property
    def meeting(self):
        return self.journal.meeting

    def has_heard(self, *pcms):
        """Whether the sound so far, silence aside, is exactly these."""
        mix = np.concatenate([np.zeros(0, np.float32), *self.blocks])
        heard, wanted = mix[mix != 0], from_pcm(b"".join(pcms))
        # The spool's files round by a step.
        return len(heard) == len(wanted) and np.allclose(heard, wanted, atol=1e-4)

    def talkers(self):
        return set(self.sound.talkers(0, self.sound.heard))

    async def finished(self):
        await asyncio.wait_for(self.task, 60)

    async def run(self, emit):
        self.sound.start(self.journal.announce)
        try:
            while (block := await asyncio.to_thread(self.sound.read)) is not None:
                self.blocks.append(block)
        finally:
            self.sound.stop()

    def obey(self, control):
        steer_sound(self.sound, control)

    def _hear(self, sound, origin):
        self.sound = sound
        return self

    async def _run(self, source):
        await source.run(None)
        self.journal.announce(Ended())
