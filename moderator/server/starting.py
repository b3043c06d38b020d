"""From a request for a new meeting, as JSON or as a form with files, to a running one."""

import asyncio
import ntpath
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from moderator.agenda.model import Agenda
from moderator.agenda.reading import parse_agenda, read_agenda
from moderator.calls.link import parse_link
from moderator.calls.settings import CallSettings, ChatSettings
from moderator.errors import UserError
from moderator.inputs import FileInput
from moderator.paths import meetings_home
from moderator.plugins.hooks import Joiner
from moderator.plugins.registry import make
from moderator.preparation import NewMeeting
from moderator.server import limits
from moderator.server.hosted import Hosted
from moderator.server.meetings import FullError, Meetings
from moderator.server.order import Order
from moderator.server.schemas import Choices, Start

_INBOX = ".upload-"
_FIELDS = {*Start.model_fields, "file"}
_CHUNK_BYTES = 2**18
_LONGEST_STEM = 50


async def start_meeting(request: web.Request, meetings: Meetings) -> Hosted:
    try:
        with meetings.place(), _inbox() as inbox:
            # A sender that has vanished must not hold its place for good.
            async with asyncio.timeout(limits.STALLED_UPLOAD_SECONDS) as stall:
                if request.content_type == "multipart/form-data":
                    start, files = await _read_form(request, inbox, meetings.settings.max_upload_mb, stall)
                else:
                    start, files = Start.model_validate_json(await request.read() or b"{}"), {}
            return await _start(meetings, start, files.get("file"), files.get("agenda"))
    except TimeoutError:
        raise web.HTTPRequestTimeout(text=f"Nothing came for {limits.STALLED_UPLOAD_SECONDS} s.") from None
    except FullError as error:
        raise web.HTTPServiceUnavailable(text=str(error), headers={"Retry-After": "60"}) from None
    except UserError as error:
        raise web.HTTPBadRequest(text=str(error)) from None


def clear_inboxes() -> None:
    """Uploads that a crash left half received."""
    for inbox in meetings_home().glob(f"{_INBOX}*"):
        shutil.rmtree(inbox)


async def _start(meetings: Meetings, start: Start, upload: Path | None, agenda_file: Path | None) -> Hosted:
    if upload and start.link:
        raise UserError("Give a link or a file, not both.")
    agenda = await asyncio.to_thread(_agenda, start, agenda_file)
    new = await asyncio.to_thread(NewMeeting, agenda, start.title, start.follows)
    choices = Choices(**start.model_dump(include=set(Choices.model_fields)))
    if upload:
        with _by_name(upload):
            checked = await asyncio.to_thread(FileInput, upload)
        checked.close()
        order = Order(kind="file", choices=choices, hears=checked.hears, speed=start.speed)
        return await meetings.start(order, new, upload.name, upload.stem, upload=upload)
    if start.link:
        # Whichever source joins it, the link must be one of a known platform.
        source = parse_link(start.link, start.passcode).source
        joiner = await asyncio.to_thread(_joiner, start)
        return await meetings.start(Order(kind="call", choices=choices), new, source, source, joiner=joiner)
    order = Order(kind="audio", choices=choices, microphone=start.microphone)
    return await meetings.start(
        order, new, "browser microphone" if start.microphone else "audio stream", "Meeting"
    )


def _agenda(start: Start, file: Path | None) -> Agenda | None:
    if file:
        with _by_name(file):
            return read_agenda(file)
    return parse_agenda(start.agenda) if start.agenda and start.agenda.strip() else None


def _joiner(start: Start) -> Joiner:
    given = start.model_dump(include={"name", "passcode"}, exclude_none=True)
    settings = CallSettings(**given, chat=ChatSettings(private=start.private))
    joiner: Joiner = make("sources", start.via, start.link, settings=settings)
    return joiner


@contextmanager
def _inbox() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_INBOX, dir=meetings_home()) as folder:
        yield Path(folder)


@contextmanager
def _by_name(file: Path) -> Iterator[None]:
    """A refusal names the file as its sender knows it."""
    try:
        yield
    except UserError as error:
        raise UserError(str(error).replace(f"{file.parent}{os.sep}", "")) from None


async def _read_form(
    request: web.Request, inbox: Path, most_mb: int, stall: asyncio.Timeout
) -> tuple[Start, dict[str, Path]]:
    room = most_mb * 10**6
    too_large = web.HTTPRequestEntityTooLarge(room, 0, text=f"The upload is over the limit of {most_mb} MB.")
    if (request.content_length or 0) > room:
        raise too_large
    fields: dict[str, str] = {}
    files: dict[str, Path] = {}
    try:
        async for part in await request.multipart():
            if not isinstance(part, BodyPartReader) or not (name := part.name):
                raise UserError("The form holds a field with no name.")
            if name not in _FIELDS:
                raise UserError(f"The form holds {name[:40]!r}, which a meeting does not take.")
            if name in fields or name in files:
                raise UserError(f"The form holds {name} twice.")
            if name != "file" and not (name == "agenda" and part.filename):
                fields[name] = (await part.read()).decode()
                continue
            files[name] = path = _new_file(inbox / name, part.filename or "")
            with path.open("wb") as file:
                while chunk := await part.read_chunk(_CHUNK_BYTES):
                    if (room := room - len(chunk)) < 0:
                        raise too_large
                    await asyncio.to_thread(file.write, chunk)
                    stall.reschedule(asyncio.get_running_loop().time() + limits.STALLED_UPLOAD_SECONDS)
    except ValueError, AssertionError, HttpProcessingError:  # aiohttp has each of these for a bad form.
        raise UserError("The request is not a well-formed form in UTF-8.") from None
    return Start.model_validate({name: value for name, value in fields.items() if value}), files


def _new_file(folder: Path, sent_name: str) -> Path:
    """Its name tells its format and titles the meeting, so all of that is kept which is safe anywhere."""
    sent = PureWindowsPath(re.sub(r'[\x00-\x1f<>:"|?*\ud800-\udfff]', "_", sent_name))
    stem = sent.stem[:_LONGEST_STEM].strip(". ")
    folder.mkdir(mode=0o700)
    path = folder / f"{stem if stem and not ntpath.isreserved(stem) else 'upload'}{sent.suffix[:10]}"
    path.touch(mode=0o600)
    return path
