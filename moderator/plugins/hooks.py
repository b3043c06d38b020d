"""The hooks, and what their results must do. Each hook offers things by name; only a chosen one is made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import pluggy

if TYPE_CHECKING:
    from moderator.audio import Samples
    from moderator.events import Control, Event
    from moderator.journal import Journal
    from moderator.meeting import Meeting
    from moderator.notes.evidence import Evidence
    from moderator.notes.settings import WriterSettings
    from moderator.runner import Hear
    from moderator.sources.source import Source
    from moderator.speech.settings import SpeechSettings

hookspec = pluggy.HookspecMarker("moderator")


class Recogniser(Protocol):
    def transcribe(self, sound: Samples, language: str | None) -> str:
        """The words in up to 15 s of one speaker, or nothing if there are none."""


class Writer(Protocol):
    def write(self, evidence: Evidence, background: Sequence[str]) -> str:
        """One line of the minutes. It is checked against the evidence, like any other."""


class Output(Protocol):
    def handle(self, event: Event, meeting: Meeting) -> None:
        """Hears each stored event in order, `ended` last. `meeting` is its own copy, as of that event."""


@dataclass(frozen=True)
class Finished:
    """A meeting that has ended: a copy of its state, its log, and its sound if that was kept."""

    meeting: Meeting
    events: list[Event]
    audio: Path | None


class Pass(Protocol):
    needs_audio: bool

    def revise(self, finished: Finished) -> Iterable[Control]:
        """Corrections, of the kinds that the chair can make."""


class Joiner(Protocol):
    """A way into one call. Making it checks the link and the settings, before any meeting is stored."""

    def source(self, journal: Journal, hear: Hear) -> Source: ...


class Hooks(Protocol):
    @hookspec
    def moderator_sources(self) -> dict[str, Callable[..., Joiner]]:
        """Ways into a call. Each is given the link, and `settings`, a CallSettings."""

    @hookspec
    def moderator_recognisers(self) -> dict[str, Callable[[SpeechSettings], Recogniser]]: ...

    @hookspec
    def moderator_writers(self) -> dict[str, Callable[[WriterSettings], Writer]]: ...

    @hookspec
    def moderator_outputs(self) -> dict[str, Callable[[], Output]]: ...

    @hookspec
    def moderator_passes(self) -> dict[str, Callable[[], Pass]]: ...
