"""Sound as a source of turns, taken in from the first moment while the speech models load.

It imports those late: they are slow to import, and a transcript needs none of them.
"""

import asyncio
import threading

from moderator.events import Control, Notice
from moderator.journal import Journal
from moderator.sources.source import Emit, Sound, Source
from moderator.sources.steering import start_sound, steer_sound
from moderator.speech.models import whisper
from moderator.speech.settings import SpeechSettings

# Meetings that start together must not each load a copy.
_loading = threading.Lock()


def load_speech(settings: SpeechSettings) -> None:
    from moderator.speech.voices import voice_model
    from moderator.speech.whisper import load_whisper

    with _loading:
        voice_model(settings.speaker_model)
        load_whisper(settings.whisper)


def speech_notices(settings: SpeechSettings) -> list[Notice]:
    """Fetches what is missing and refuses what cannot be used, but leaves a fetched Whisper to load later."""
    from moderator.speech.voices import BuiltInVoices, voice_model

    if not whisper(settings.whisper).folder.is_dir():
        load_speech(settings)
    if not isinstance(voice_model(settings.speaker_model), BuiltInVoices):
        return []
    text = "Using the built-in voice model, as the default one could not be fetched."
    return [Notice(subject="voices", text=text)]


class Hearing:
    def __init__(self, journal: Journal, settings: SpeechSettings, sound: Sound, origin: float) -> None:
        self._journal, self._settings, self._sound, self._origin = journal, settings, sound, origin
        self._stream: Source | None = None
        self._missed: list[Control] = []
        sound.on_record = journal.meeting.on_record

    @property
    def lag(self) -> float:
        return self._stream.lag if self._stream else 0.0

    async def run(self, emit: Emit) -> None:
        if self._sound.live:
            start_sound(self._sound, self._journal)
        try:
            self._stream = await asyncio.to_thread(self._load)
            if not self._sound.live:
                start_sound(self._sound, self._journal)
            for control in self._missed:
                self._stream.obey(control)
            await self._stream.run(emit)
        finally:
            self._sound.stop()

    def obey(self, control: Control) -> None:
        steer_sound(self._sound, control)
        if self._stream:
            self._stream.obey(control)
        else:
            self._missed.append(control)

    def _load(self) -> Source:
        from moderator.speech.stream import SpeechStream

        load_speech(self._settings)
        return SpeechStream(self._sound, self._journal, self._settings, self._origin)
