"""The --out folder, which holds one meeting's minutes and never loses them to another's."""

import json
import tempfile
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
    try:
        tempfile.TemporaryFile(
            dir=next(place for place in (folder, *folder.parents) if place.exists())
        ).close()
    except OSError as error:
        raise UserError(f"Cannot write minutes in {folder}: {error.strerror}.") from error


def write_minutes(folder: Path, meeting: Meeting) -> None:
    try:
        # Again, since another meeting may have finished there while this one ran.
        check_folder(folder, meeting.id)
    except UserError as error:
        raise UserError(f"{error} These are stored: run `moderator minutes {meeting.id}`.") from error
    folder.mkdir(parents=True, exist_ok=True)
    for format in ("json", "md"):
        (folder / f"minutes.{format}").write_bytes(render(meeting, format))


def _id_in(record: Path) -> object:
    try:
        return json.loads(record.read_bytes())["id"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
