"""The ways into a meeting that need no call: a file, and sound that a program pushes. Each is a Joiner."""

from datetime import datetime
from pathlib import Path

from moderator.errors import UserError
from moderator.events import Control, Turn
from moderator.journal import Journal
from moderator.kept_audio import seconds_kept
from moderator.runner import Hear
from moderator.sources.pushed import PushedSound
from moderator.sources.recording import Recording
from moderator.sources.replay import ReplayedSound, ReplayedTranscript
from moderator.sources.source import Source
from moderator.sources.transcript import is_transcript, read_transcript
from moderator.store import SPOOL


class FileInput:
    """A recording or a transcript. Making it refuses anything else."""

    def __init__(self, file: Path, speed: float = 0.0) -> None:
        if not file.is_file():
            raise UserError(
                f"{file} is a folder, not a file." if file.is_dir() else f"{file} does not exist."
            )
        if not file.stat().st_size:
            raise UserError(f"{file} is empty.")
        self._content = read_transcript(file) if is_transcript(file) else Recording(file)
        self._speed = speed
        self.hears = isinstance(self._content, Recording)
        # A recording is nearer to the meeting's date than its replay is.
        self.date = datetime.fromtimestamp(file.stat().st_mtime).astimezone()

    @property
    def cut_short(self) -> bool:
        return isinstance(self._content, Recording) and self._content.cut_short

    def source(self, journal: Journal, hear: Hear) -> Source:
        if not isinstance(self._content, Recording):
            return ReplayedTranscript(self._content, self._speed, journal.meeting)
        # It picks up after the last turn, and after anything struck or off the record.
        times = (
            e.end if isinstance(e, Turn) else e.at for e in journal.history if isinstance(e, Turn | Control)
        )
        origin = max(times, default=0.0)
        return hear(ReplayedSound(self._content, self._speed, skip=origin), origin)

    def close(self) -> None:
        if isinstance(self._content, Recording):
            self._content.close()


class PushedInput:
    """Push to `sound` once the source is made."""

    sound: PushedSound

    def __init__(self, overhears: bool = False) -> None:
        self._overhears = overhears

    def source(self, journal: Journal, hear: Hear) -> Source:
        self.sound = PushedSound(journal.store.folder / SPOOL, self._overhears)
        return hear(self.sound, live_origin(journal))


def live_origin(journal: Journal) -> float:
    """The meeting time at which live sound begins, or goes on after a crash."""
    return max(journal.meeting.now, seconds_kept(journal.store.folder))
