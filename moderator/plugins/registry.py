"""Finds the plugins, and makes what the user chose by name."""

from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from typing import Any, Literal

import pluggy

from moderator.errors import UserError, first_of
from moderator.plugins import built_in
from moderator.plugins.hooks import Hooks

Kind = Literal["sources", "recognisers", "writers", "outputs", "passes"]
_ONE: dict[Kind, str] = {
    "sources": "source",
    "recognisers": "recogniser",
    "writers": "writer",
    "outputs": "output",
    "passes": "pass",
}
BUILT_IN = "built in"


@dataclass(frozen=True)
class Offer:
    plugin: str
    make: Any


@dataclass
class Catalogue:
    """`broken` holds the reason for each plugin that could not be loaded."""

    offers: dict[Kind, dict[str, Offer]] = field(default_factory=lambda: {kind: {} for kind in _ONE})
    broken: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, plugin: object) -> None:
        # A manager for each, so that one plugin's failing hook does not hide the others' results.
        manager = pluggy.PluginManager("moderator")
        manager.add_hookspecs(Hooks)
        manager.register(plugin, name)
        manager.check_pending()
        found = {
            (kind, offered): Offer(name, make)
            for kind in _ONE
            for result in getattr(manager.hook, f"moderator_{kind}")()
            for offered, make in result.items()
        }
        for kind, offered in found:
            if taken := self.offers[kind].get(offered):
                raise UserError(f"the {_ONE[kind]} name {offered} is taken ({taken.plugin})")
        for (kind, offered), offer in found.items():
            self.offers[kind][offered] = offer


@cache
def catalogue() -> Catalogue:
    """The built-ins, and every installed plugin."""
    found = deepcopy(_built_ins())
    for entry in sorted(entry_points(group="moderator"), key=lambda entry: entry.name):
        try:
            found.add(entry.name, entry.load())
        except (Exception, SystemExit) as error:
            found.broken[entry.name] = f"{type(error).__name__}: {error}".splitlines()[0]
    return found


@cache
def _built_ins() -> Catalogue:
    found = Catalogue()
    found.add(BUILT_IN, built_in)
    return found


def is_built_in(kind: Kind, name: str) -> bool:
    return name in _built_ins().offers[kind]


def make(kind: Kind, name: str, *arguments: object, **options: object) -> Any:
    """A meeting that chooses only built-ins runs no installed plugin's code, not even its imports."""
    if is_built_in(kind, name):
        return _built_ins().offers[kind][name].make(*arguments, **options)
    found = catalogue()
    if name not in found.offers[kind]:
        broken = "".join(
            f"; the plugin {plugin} did not load ({why})" for plugin, why in found.broken.items()
        )
        raise UserError(f"There is no {_ONE[kind]} {name}, only {_listed(found, kind)}{broken}.")
    try:
        return found.offers[kind][name].make(*arguments, **options)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"The {_ONE[kind]} {name} could not start: {cause_of(error)}.") from error


def cause_of(error: BaseException) -> str:
    """Only a UserError is sure to quote no secret and nothing that was said."""
    error = first_of(error)
    return str(error).rstrip(".") if isinstance(error, UserError | ImportError) else type(error).__name__


def _listed(found: Catalogue, kind: Kind) -> str:
    return ", ".join(found.offers[kind]) or "those that a plugin adds"
