import os
from types import SimpleNamespace

import pytest

from moderator.plugins import hookimpl, registry


@pytest.fixture(autouse=True)
def own_settings(monkeypatch):
    monkeypatch.setenv("MODERATOR_CONFIG", os.devnull)


@pytest.fixture
def offer():
    """Adds a plugin for one test, as `offer(outputs={"name": make})`."""

    def add(**kinds):
        hooks = {f"moderator_{kind}": hookimpl(lambda *, made=made: made) for kind, made in kinds.items()}
        registry.catalogue().add("test", SimpleNamespace(**hooks))

    yield add
    registry.catalogue.cache_clear()
