"""How a meeting was asked for. This lies in its folder while it runs, so that a restart can carry it on."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from moderator.inputs import FileInput, PushedInput
from moderator.server.schemas import Choices
from moderator.settings import Settings

ORDER = "served.json"
_UPLOAD = "upload"


class Order(BaseModel):
    """It holds no call's link, since that is a secret."""

    kind: Literal["audio", "file", "call"]
    choices: Choices = Choices()
    hears: bool = True
    speed: float = 0.0
    microphone: bool = False

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / ORDER).read_bytes())

    def save(self, folder: Path, upload: Path | None) -> None:
        if upload:
            (folder / _UPLOAD).mkdir(mode=0o700)
            upload.rename(folder / _UPLOAD / upload.name)
        (folder / ORDER).touch(mode=0o600)
        (folder / ORDER).write_text(self.model_dump_json(), "utf-8")

    def settings(self, servers: Settings) -> Settings:
        return replace(servers, **self.choices.model_dump(exclude_defaults=True))

    def input(self, folder: Path) -> FileInput | PushedInput:
        """For a call, this is only the sound that a crash left waiting."""
        if self.kind == "file":
            return FileInput(min((folder / _UPLOAD).iterdir()), self.speed)
        return PushedInput(self.microphone)


def discard_order(folder: Path) -> None:
    shutil.rmtree(folder / _UPLOAD, ignore_errors=True)
    (folder / ORDER).unlink(missing_ok=True)
