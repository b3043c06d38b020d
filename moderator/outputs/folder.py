"""The --out folder, which holds one meeting's minutes and never loses them to another's."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from moderator.errors import UserError
from moderator.meeting import Meeting
from moderator.outputs.formats import render


def check_folder(folder: Path, meeting_id: str | None = None) -> None:
    record = folder / "minutes.json"
    if (record.exists() or (folder / "minutes.md").exists()) and (
        not meeting_id or _id_in(record) != meeting_id
    ):
        raise UserError(f"{folder} already holds the minutes of another meeting; choose another --out.")
    with _writing_in(folder):
        nearest = next(place for place in (folder, *folder.parents) if place.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def write_minutes(folder: Path, meeting: Meeting) -> None:
    try:
        # Again, since another meeting may have finished there while this one ran.
        check_folder(folder, meeting.id)
        with _writing_in(folder):
            folder.mkdir(parents=True, exist_ok=True)
            # Written aside first, so that a full disk leaves no minutes that are cut short.
            with tempfile.TemporaryDirectory(dir=folder) as aside:
                files = [Path(aside, f"minutes.{format}") for format in ("json", "md")]
                for file in files:
                    file.write_bytes(render(meeting, file.suffix[1:]))
                for file in files:
                    file.replace(folder / file.name)
    except UserError as error:
        raise UserError(f"{error} These are stored: run `moderator minutes {meeting.id}`.") from error


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write minutes in {folder}: {error.strerror}.") from error


def _id_in(record: Path) -> object:
    try:
        return json.loads(record.read_bytes())["id"]
    except OSError, ValueError, KeyError, TypeError:
        return None
