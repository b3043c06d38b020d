"""Recognisers and writers by name. A plugin's gets a time limit, and its host falls back on the built-in."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from moderator.audio import Samples
from moderator.notes.evidence import Evidence
from moderator.notes.settings import WriterSettings
from moderator.plugins.apart import PluginError, apart
from moderator.plugins.hooks import Recogniser, Writer
from moderator.plugins.registry import is_built_in, make
from moderator.speech.settings import SpeechSettings

# As long as the longest turn: a recogniser that takes longer can never keep up.
RECOGNISER_SECONDS = 15.0
REST_SECONDS = 120.0


class _Limit:
    """After a failure it refuses at once for a while, so that a meeting does not pay for it on every turn."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._last: Future[str] | None = None
        self._failure = ""
        self._rests_until = 0.0

    def text_from(self, work: Callable[[], str]) -> str:
        if self._failure and (time.monotonic() < self._rests_until or (self._last and not self._last.done())):
            raise PluginError(self._failure)
        self._last = apart(lambda: " ".join(str.split(work())))
        try:
            text = self._last.result(self._seconds)
        except (TimeoutError, PluginError) as error:
            self._failure = str(error) or f"it gave no reply in {self._seconds:g} s"
            self._rests_until = time.monotonic() + REST_SECONDS
            raise PluginError(self._failure) from None
        self._failure = ""
        return text


class _LimitedRecogniser:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._limit = recogniser, _Limit(RECOGNISER_SECONDS)

    def transcribe(self, sound: Samples, language: str | None) -> str:
        return self._limit.text_from(lambda: self._recogniser.transcribe(sound.copy(), language))


class _LimitedWriter:
    def __init__(self, writer: Writer, seconds: float) -> None:
        self._writer, self._limit = writer, _Limit(seconds)

    def write(self, evidence: Evidence, background: Sequence[str]) -> str:
        return self._limit.text_from(lambda: self._writer.write(evidence, list(background)))


def recogniser(name: str, settings: SpeechSettings) -> Recogniser:
    """A plugin's `transcribe` gives one line of text, or raises PluginError."""
    made: Recogniser = make("recognisers", name, settings)
    return made if is_built_in("recognisers", name) else _LimitedRecogniser(made)


def writer(name: str, settings: WriterSettings) -> Writer:
    """A plugin's `write` gives one line of text, or raises PluginError."""
    made: Writer = make("writers", name, settings)
    return made if is_built_in("writers", name) else _LimitedWriter(made, settings.llm_timeout)
