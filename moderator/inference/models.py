"""Models that are fetched, and perhaps converted, on first use."""

import hashlib
import importlib
import json
import logging
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from moderator.errors import UserError
from moderator.paths import models_home

_CHECKSUMS = "checksums.json"
_CHECKED = ".checked"


class ModelUnavailableError(UserError):
    """A model is not in the models folder, and could not be fetched."""


@dataclass(frozen=True)
class Model:
    """A folder under MODERATOR_MODELS, made from `files` of the Hugging Face repository `repo`.

    `convert` names a function, as "module:function", that is called in a process of its own with the
    folder of fetched files, the folder to fill, and `arguments`. Without one the files are used as they
    come. `name` must change whenever the folder's contents would.
    """

    name: str
    purpose: str
    repo: str
    files: Sequence[str]
    convert: str | None = None
    arguments: Sequence[str] = ()

    @property
    def folder(self) -> Path:
        return models_home() / self.name

    @property
    def tried(self) -> bool:
        """Whether an attempt to get the model was begun and not finished."""
        return self._work.is_dir()

    @property
    def _work(self) -> Path:
        return models_home() / f".{self.name}"

    def ensure(self) -> Path:
        """The model's folder, which appears whole or not at all."""
        if self.folder.is_dir():
            self._check()
            return self.folder
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        work = self._work
        with FileLock(f"{work}.lock"):
            if not self.folder.is_dir():
                made = self._fetch(work / "fetched")
                if self.convert:
                    made = self._converted(made, work / "converted")
                (made / _CHECKSUMS).write_text(json.dumps(_checksums(made), indent=1), "utf-8")
                (made / _CHECKED).write_text(_sizes_and_times(made), "utf-8")
                made.rename(self.folder)
                shutil.rmtree(work)
        return self.folder

    def damaged_files(self) -> list[Path]:
        """Files that have changed since the folder was made, as in a copy that was cut short."""
        try:
            expected = json.loads((self.folder / _CHECKSUMS).read_bytes())
        except OSError, ValueError:
            return [self.folder / _CHECKSUMS]
        actual = _checksums(self.folder)
        return [self.folder / name for name, checksum in expected.items() if actual.get(name) != checksum]

    def _check(self) -> None:
        """Checksums take seconds, so they are compared only when a file's size or time has changed."""
        state, checked = _sizes_and_times(self.folder), self.folder / _CHECKED
        if not (self.folder / _CHECKSUMS).exists() or (
            checked.exists() and checked.read_text("utf-8") == state
        ):
            return
        if damaged := self.damaged_files():
            raise UserError(f"{damaged[0]} is damaged or missing; delete {self.folder} to fetch it again.")
        with suppress(OSError):  # The folder may be read-only.
            checked.write_text(state, "utf-8")

    def _fetch(self, target: Path) -> Path:
        """Files that an interrupted attempt left in `target` are not fetched again."""
        from huggingface_hub import hf_hub_download

        # Its only warning in normal use asks for a token, which none of these models needs.
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        target.mkdir(parents=True, exist_ok=True)
        if self.files:
            print(f"Fetching {self.repo} ({self.purpose}); this is needed only once.", file=sys.stderr)
        for file in self.files:
            try:
                hf_hub_download(self.repo, file, local_dir=target)
            except Exception as error:  # The client raises its own, its HTTP library's and the system's.
                reason = error.strerror if isinstance(error, OSError) else None
                raise ModelUnavailableError(
                    f"{self.folder} is missing, and {file} could not be fetched from {self.repo} on"
                    f" huggingface.co ({reason or 'offline, refused or cut off'}); connect, or copy the"
                    " models folder from another machine."
                ) from error
        shutil.rmtree(target / ".cache", ignore_errors=True)
        return target

    def _converted(self, source: Path, target: Path) -> Path:
        print(f"Converting {self.repo}; this can take a minute.", file=sys.stderr)
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        job = json.dumps([self.convert, str(source), str(target), *self.arguments])
        # Its own process keeps torch, and torch's memory, out of the meeting.
        done = subprocess.run([sys.executable, "-m", __name__, job], capture_output=True, text=True)
        if done.returncode:
            last_line = (done.stderr.strip().splitlines() or ["it was killed"])[-1]
            raise UserError(f"Converting {self.repo} into {self.folder} failed: {last_line}")
        return target


def _checksums(folder: Path) -> dict[str, str]:
    checksums = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            checksums[path.relative_to(folder).as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return checksums


def _sizes_and_times(folder: Path) -> str:
    files = (path.stat() for path in folder.rglob("*") if path.is_file() and path.name != _CHECKED)
    return json.dumps(sorted((file.st_size, int(file.st_mtime)) for file in files))


def _convert(function: str, source: str, target: str, *arguments: str) -> None:
    module, name = function.split(":")
    getattr(importlib.import_module(module), name)(Path(source), Path(target), *arguments)


if __name__ == "__main__":
    _convert(*json.loads(sys.argv[1]))
