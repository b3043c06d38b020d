"""Ctrl-C, and the keys of the live view."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from moderator.events import End, Record
from moderator.journal import Journal

KEYS = "m  mute or unmute     Ctrl-C  finish and write the minutes"


@contextmanager
def finish_on_interrupt(journal: Journal) -> Iterator[Callable[[], None]]:
    """The first interrupt ends the meeting in good order. The second cancels the current task."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    finishing = False

    def interrupt() -> None:
        nonlocal finishing
        if finishing and task:
            task.cancel()
        elif journal.live:
            finishing = True
            journal.control(End())
            print("Finishing the minutes. Press Ctrl-C again to abort.", file=sys.stderr)

    # Not the loop's add_signal_handler, which Windows lacks.
    before = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(interrupt))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield interrupt
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def controls_from_keyboard(journal: Journal, interrupt: Callable[[], None]) -> Iterator[None]:
    from prompt_toolkit.input import create_input
    from prompt_toolkit.keys import Keys

    keyboard = create_input()

    def pressed() -> None:
        for press in keyboard.read_keys():
            # In raw mode Ctrl-C is a key, not a signal.
            if press.key == Keys.ControlC:
                interrupt()
            elif press.key in ("m", "M") and journal.live:
                journal.control(Record(on=not journal.meeting.on_record))

    with keyboard.raw_mode(), keyboard.attach(pressed):
        yield
