"""Runs a plugin's code in a thread that nothing has to wait for, not even the program's exit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from moderator.errors import UserError
from moderator.plugins.registry import cause_of


class PluginError(UserError):
    """A plugin failed or took too long. The message is a clause, such as "it gave no reply in 20 s"."""


def apart[T](work: Callable[[], T]) -> Future[T]:
    """Whatever `work` raises comes back as a PluginError."""
    outcome: Future[T] = Future()
    # A running future cannot be cancelled, so giving up on it never upsets the thread.
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(PluginError(cause_of(error)))

    threading.Thread(target=run, name="plugin", daemon=True).start()
    return outcome
