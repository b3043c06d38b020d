"""What moderator itself offers, through the same hooks as any plugin. Each is imported when it is chosen."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from moderator.plugins import hookimpl

Offers = dict[str, Callable[..., Any]]


def _late(module: str, name: str) -> Callable[..., Any]:
    def make(*arguments: object, **options: object) -> object:
        return getattr(import_module(f"moderator.{module}"), name)(*arguments, **options)

    return make


@hookimpl
def moderator_sources() -> Offers:
    return {"browser": _late("calls.joiner", "BrowserCall")}


@hookimpl
def moderator_recognisers() -> Offers:
    return {"whisper": _late("speech.recogniser", "load_recogniser")}


@hookimpl
def moderator_writers() -> Offers:
    return {"llm": _late("notes.llm", "load_writer")}


@hookimpl
def moderator_outputs() -> Offers:
    return {"folder": _late("plugins.folder", "FolderOutput")}
