"""What the server does about a meeting whose audio has stopped."""

import asyncio

from moderator.journal import Journal
from moderator.notes.settings import DEFAULT_SETTINGS
from moderator.server.audio_socket import AudioIntake
from moderator.server.hosted import Hosted
from moderator.server.listing import summary_of
from moderator.sources.pushed import PushedSound
from moderator.store import Store


def test_missing_audio_is_warned_of_once_and_the_warning_goes_when_it_returns(tmp_path):
    with Store.create("Meeting", "audio stream", []) as store:
        hosted = Hosted(Journal(store), DEFAULT_SETTINGS, asyncio.Lock())
        hosted.audio = AudioIntake(PushedSound(tmp_path), hosted.end)
        hosted.audio.last_heard -= 60
        for _ in range(2):
            hosted.watch_audio(idle_minutes=10)
        assert summary_of(hosted).warnings == ["Nothing is sending audio to this meeting."]
        hosted.audio.admit(seconds=0.1)
        hosted.watch_audio(idle_minutes=10)
        assert summary_of(hosted).warnings == []
        assert [event.type for event in store.events()] == ["started", "notice", "notice"]
