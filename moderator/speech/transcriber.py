"""Turns utterances into turns: their language, their words and their speaker."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from moderator.audio import Samples
from moderator.events import Event, Language, Notice, Turn
from moderator.meeting import Meeting
from moderator.plugins.apart import PluginError
from moderator.plugins.models import recogniser
from moderator.speech.language import LanguageTracker
from moderator.speech.naming import Namer
from moderator.speech.recogniser import Recogniser, is_substantial, load_recogniser
from moderator.speech.segmenter import Utterance
from moderator.speech.settings import SpeechSettings
from moderator.speech.speakers import SpeakerTracker
from moderator.speech.voices import Vectors
from moderator.speech.whisper import Encoded


class Transcriber:
    """Picks up from where `meeting` stands. Voice prints are saved at `prints_file`, for a resume."""

    def __init__(self, meeting: Meeting, settings: SpeechSettings, prints_file: Path) -> None:
        chosen = recogniser(settings.recogniser, settings)
        # Beside a plugin, Whisper still tells the language, gives provisional text, and stands in for it.
        self._recogniser = chosen if isinstance(chosen, Recogniser) else load_recogniser(settings)
        self._plugin = None if chosen is self._recogniser else chosen
        self._plugin_has_failed = False
        self._whisper = self._recogniser.whisper
        self._languages = LanguageTracker(meeting.language)
        self._announced = meeting.language
        self._next_id = meeting.next_turn_id
        self._prints_file = prints_file
        self._mid_sentence = False
        self._namer = Namer()
        labels = " ".join([*meeting.talk_time(), *meeting.names])
        highest = max(map(int, re.findall(r"\bSpeaker (\d+)", labels)), default=0)
        self._speakers = SpeakerTracker(settings.speakers, first_number=highest + 1)
        if prints_file.exists():
            with np.load(prints_file) as saved:
                self._speakers.restore(saved)
                if "names" in saved:
                    self._namer.restore(saved["names"].item())
        self.follow(meeting)

    def follow(self, meeting: Meeting) -> None:
        """Take in the names, agenda and language as the chair has them now."""
        self._fixed_language = meeting.fixed_language
        self._announced = meeting.language
        items = meeting.agenda.items if meeting.agenda.has_agenda else []
        self._recogniser.expect(
            [
                *meeting.names.values(),
                *(item.owner or "" for item in items),
                *(item.title for item in items),
                *meeting.invitees,
                *(detail for item in items for detail in item.details),
            ]
        )

    def settle(
        self, utterance: Utterance, prints: Vectors | None, talkers: dict[str, float], now: float
    ) -> list[Event]:
        # A plugin that is told the language needs nothing of Whisper.
        encoded = cache(lambda: self._whisper.encode(utterance.sound))
        language, odds = (self._fixed_language, None) if self._fixed_language else self._detect(encoded())
        events: list[Event] = []
        try:
            text = self._plugin.transcribe(utterance.sound, language) if self._plugin else None
        except PluginError as error:
            text = None
            if not self._plugin_has_failed:
                warning = f"Whisper is standing in for the recogniser: {error}."
                events.append(Notice(at=now, subject="recogniser", level="warning", text=warning))
            self._plugin_has_failed = True
        if text is None:
            text = self._recogniser.words(utterance.sound, encoded(), language)
        if not text:
            return events
        if odds:
            self._languages.count(odds, encoded().seconds)
            if (current := self._languages.current) and current != self._announced:
                self._announced = current
                events.append(Language(at=now, language=current))
        voice = self._speakers.label(utterance, prints, is_substantial(text))
        speaker = self._namer.name(voice, talkers, utterance.end - utterance.start)
        self._save_voices()
        if not self._mid_sentence:
            text = text[0].upper() + text[1:]
        self._mid_sentence = text[-1] not in ".?!"
        turn = Turn(
            at=now, id=self._next_id, speaker=speaker, start=utterance.start, end=utterance.end, text=text
        )
        self._next_id += 1
        return [*events, turn]

    def provisional(self, sound: Samples, so_far: str) -> str:
        encoded = self._whisper.encode(sound)
        language = self._fixed_language or self._languages.current or self._detect(encoded)[0]
        return self._recogniser.provisional(encoded, language, so_far)

    def _save_voices(self) -> None:
        draft = self._prints_file.with_suffix(".new.npz")
        draft.touch(mode=0o600)
        np.savez(draft, names=self._namer.state(), **self._speakers.state())
        draft.replace(self._prints_file)

    def _detect(self, encoded: Encoded) -> tuple[str, dict[str, float]]:
        odds = self._whisper.language_odds(encoded)
        return self._languages.choose(odds, encoded.seconds), odds
