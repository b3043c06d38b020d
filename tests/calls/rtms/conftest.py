import pytest

from moderator.calls import chat
from moderator.calls.rtms import call, captions, connection


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(connection, "BACKOFF_SECONDS", (0.02, 0.05))
    monkeypatch.setattr(call, "REPLAY_WAIT_SECONDS", 0.1)
    monkeypatch.setattr(call, "_WATCH_SECONDS", 0.02)
    monkeypatch.setattr(captions, "RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setattr(chat, "SECONDS_BETWEEN_POSTS", 0)
