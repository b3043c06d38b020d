"""The built-in output: each meeting's minutes, filed under its id."""

from pathlib import Path

from moderator.events import Ended, Event
from moderator.meeting import Meeting
from moderator.outputs.folder import check_folder, write_minutes
from moderator.plugins.settings import PluginSettings


class _Settings(PluginSettings):
    path: Path


class FolderOutput:
    def __init__(self) -> None:
        self._folder = _Settings.load("folder").path.expanduser()
        check_folder(self._folder / "new")

    def handle(self, event: Event, meeting: Meeting) -> None:
        if isinstance(event, Ended):
            write_minutes(self._folder / meeting.id, meeting)
