"""Reads an agenda as people write it."""

import re
import sys
from datetime import UTC, datetime
from pathlib import Path

from moderator.agenda.model import Agenda
from moderator.agenda.reading import convert, limits, structured
from moderator.agenda.reading.document import read_document
from moderator.agenda.reading.links import join_link
from moderator.documents import files, markdown, word
from moderator.sources.formats.captions import are_captions

__all__ = ["parse_agenda", "read_agenda"]

_KINDS = {
    ".ics": "ics",
    ".ical": "ics",
    ".json": "json",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".csv": "csv",
    ".tsv": "csv",
}
_SIGNATURES = {
    "ics": re.compile(r"BEGIN:V(?:CALENDAR|EVENT)", re.IGNORECASE),
    "json": re.compile(r'\{\s*+["}]|\[\s*+[{"\[]'),
    "html": re.compile(r"<(?:!doctype html|html|body|[ou]l)\b", re.IGNORECASE),
    # Cells copied from a spreadsheet, which quotes those that hold several lines.
    "csv": re.compile(r'(?:[^\t\n]*+\t.*+\n)+(?:.*\t)?"[^"\t\n]*+\n[^"\t]*+"(?:\t|$)', re.MULTILINE),
}
# An agenda may say "10:00 → 10:30" as captions do, but it gives no seconds.
_SECONDS = re.compile(r"WEBVTT|\d:\d\d?[:.,]\d")
_YAML_ITEMS = re.compile(r"^(?:items|agenda|topics): *+\n *+- (?:title|topic|name): ", re.MULTILINE)


def read_agenda(path: Path, now: datetime | None = None) -> Agenda:
    """The path `-` is standard input. Only an invitation may have no items; `now` picks its occurrence."""
    from_input = str(path) == "-"
    with files.naming("Standard input" if from_input else path):
        data = files.read_stream(sys.stdin.buffer) if from_input else files.read_file(path)
        if word.is_archive(data):
            document = word.read_word(data)
            agenda = _read(convert.from_word(document), "text", now)
            return agenda.model_copy(update={"link": agenda.link or join_link("\n".join(document.links))})
        kind = _KINDS.get(path.suffix.lower())
        if kind == "ics":
            # Calendars fold long lines by bytes, sometimes in the middle of a character.
            data = re.sub(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", data)
        return _read(files.decode(data), kind, now)


def parse_agenda(text: str, now: datetime | None = None) -> Agenda:
    """Reads pasted text, in any of the formats that are text."""
    with files.naming("The agenda text"):
        return _read(text, None, now)


def _read(text: str, kind: str | None, now: datetime | None) -> Agenda:
    text = _unfenced(files.tidy(text))
    kind = kind or _kind_of(text)
    if kind != "json":
        limits.check_length(text)
    if kind == "ics":
        from moderator.agenda.reading.invitation import read_invitation  # Slow to import.

        return limits.checked(read_invitation(text, now or datetime.now(UTC)))
    if kind in ("json", "yaml"):
        agenda = structured.read_json(text) if kind == "json" else structured.read_yaml(text)
    elif _SECONDS.search(text) and are_captions(text.splitlines()):
        raise files.Unreadable("is a transcript, not an agenda")
    else:
        converter = {"html": convert.from_html, "csv": convert.from_csv}.get(kind)
        agenda = read_document(converter(text) if converter else text)
    if not agenda.items:
        raise files.Unreadable("holds no agenda items; write one topic a line, or a list or a table of them")
    return limits.checked(agenda)


def _unfenced(text: str) -> str:
    """What is copied from a chat or a README often brings its code fence."""
    opening, _, rest = text.strip().partition("\n")
    is_fenced = markdown.FENCE.fullmatch(opening.strip()) and rest.endswith("```") and rest.count("```") == 1
    return rest.removesuffix("```") if is_fenced else text


def _kind_of(text: str) -> str:
    start = text.lstrip()[:10_000]
    for kind, signature in _SIGNATURES.items():
        if signature.match(start):
            return kind
    return "yaml" if _YAML_ITEMS.search(start) else "text"
