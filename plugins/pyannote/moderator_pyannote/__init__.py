"""A pass that hears the whole recording again with pyannote.audio, and puts turns under the right speaker."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import Field, FilePath

from moderator.errors import UserError
from moderator.events import Control
from moderator.plugins import hookimpl
from moderator.plugins.hooks import Finished, Pass
from moderator.plugins.settings import PluginSettings
from moderator_pyannote.relabel import Stretch, corrections, movable_turns

SECONDS_OF_A_REGULAR = 8.0


class Settings(PluginSettings):
    pipeline: str | None = None
    speaker_model: FilePath | None = None
    speakers: int | None = Field(default=None, ge=1)


class Relabel:
    needs_audio = True

    def __init__(self) -> None:
        self._settings = Settings.load("pyannote")

    def revise(self, finished: Finished) -> list[Control]:
        if not finished.audio or not movable_turns(finished):
            return []
        regulars = sum(seconds >= SECONDS_OF_A_REGULAR for seconds in finished.meeting.talk_time().values())
        found = self._diarize(finished.audio, regulars)
        return corrections(
            finished, [Stretch(*stretch) for stretch in found["stretches"]], found["counts_well"]
        )

    def _diarize(self, audio: Path, regulars: int) -> dict[str, Any]:
        """In a process of its own, which keeps torch out of the meeting's and ends when that one does."""
        with tempfile.TemporaryFile() as output:
            command = [
                sys.executable,
                "-m",
                f"{__name__}.worker",
                str(audio),
                str(regulars),
                self._settings.model_dump_json(),
            ]
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=output, stderr=subprocess.DEVNULL
            ) as worker:
                worker.wait()
            output.seek(0)
            result: dict[str, Any] = json.loads(output.read() or '{"failure": "pyannote.audio was killed"}')
        if "failure" in result:
            raise UserError(result["failure"])
        return result


@hookimpl
def moderator_passes() -> dict[str, Callable[[], Pass]]:
    return {"pyannote": Relabel}
