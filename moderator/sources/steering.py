"""Starting a meeting's sound, and passing on the controls that cannot wait for the models."""

import asyncio

from moderator.events import Control, End, Notice, Record
from moderator.journal import Journal
from moderator.sources.source import Sound


def start_sound(sound: Sound, journal: Journal) -> None:
    loop = asyncio.get_running_loop()

    def tell(notice: Notice) -> None:
        loop.call_soon_threadsafe(journal.announce, notice)

    sound.start(tell)


def steer_sound(sound: Sound, control: Control) -> None:
    if isinstance(control, End):
        sound.stop()
    elif isinstance(control, Record):
        sound.on_record = control.on
