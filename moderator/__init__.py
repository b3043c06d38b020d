"""A live meeting moderator that runs on your own machine. `start` runs a meeting from Python."""

from importlib import import_module
from typing import TYPE_CHECKING

from moderator.errors import UserError

if TYPE_CHECKING:
    from moderator.api import Run, Stored, start, stored

__all__ = ["Run", "Stored", "UserError", "start", "stored"]


def __getattr__(name: str) -> object:
    # Late, since every command imports this file.
    if name in __all__:
        return getattr(import_module("moderator.api"), name)
    raise AttributeError(f"module 'moderator' has no attribute {name!r}")
