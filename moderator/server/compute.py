"""Where the server's meetings run their models."""

from typing import Protocol

from moderator.hearing import load_speech
from moderator.notes import stage as notes_stage
from moderator.runner import Runner
from moderator.scheduling import CORES, NOTES
from moderator.settings import Settings


class Compute(Protocol):
    """Each of these may block."""

    def cores(self) -> int: ...

    def runner(self, settings: Settings, hears: bool) -> Runner: ...


class ThisMachine:
    def __init__(self, settings: Settings) -> None:
        """Loads the models now, since a load would hold up whichever meetings were running by then."""
        Runner(settings, hears=True)
        load_speech(settings.speech())
        if not settings.no_notes:
            # In their own lane, so that the threads which they start inherit its low priority.
            NOTES.submit(notes_stage.load_models, settings.writing()).result()

    def cores(self) -> int:
        return CORES

    def runner(self, settings: Settings, hears: bool) -> Runner:
        return Runner(settings, hears)
