"""Users' files as bytes and text, within limits, with errors that name the file."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from moderator.errors import UserError

MEGABYTE = 1_000_000
MOST_BYTES = 20 * MEGABYTE

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")
# Byte-order marks of joined files, zero-width spaces, direction marks, DOS's end mark, terminal colours.
_INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f\u202a-\u202e\x1a\x7f\x9b]|\x1b\[[\d;]{0,20}m")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")


class Unreadable(Exception):
    """Why some content cannot be read, worded to follow the file's name: "is empty"."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Turns what goes wrong while reading into one sentence about `source`."""
    try:
        yield
    except Unreadable as cause:
        raise UserError(f"{source} {cause}.") from None
    except FileNotFoundError:
        raise UserError(f"{source} does not exist.") from None
    except IsADirectoryError:
        raise UserError(f"{source} is a folder, not a file.") from None
    except OSError as error:
        raise UserError(f"{source} cannot be read: {error.strerror or error}.") from None


def read_file(path: Path) -> bytes:
    with path.open("rb") as stream:
        return read_stream(stream)


def read_stream(stream: BinaryIO) -> bytes:
    data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Unreadable(f"is larger than the limit of {MOST_BYTES // MEGABYTE} MB")
    if data.startswith((b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise Unreadable("is a PDF, RTF, old-style or locked Office file; save it as .docx or text")
    return data


def decode(data: bytes) -> str:
    """Unicode only: a legacy code page cannot be told from its neighbours, and a guess would garble names."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise Unreadable(
            f"is not UTF-8 or UTF-16 text (at byte {error.start}); if it is text, save it as UTF-8"
        ) from None


def normal(text: str) -> str:
    """The text with plain spaces and line ends, and one spelling of each accented letter."""
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    if _CONTROL.search(text):
        raise Unreadable("holds binary data, not text")
    return unicodedata.normalize("NFC", "\n".join(text.splitlines()))


def tidy(text: str) -> str:
    """A whole file's text, made normal."""
    text = normal(text)
    if not text.strip():
        raise Unreadable("is empty")
    return text


def split_lines(text: str, most: int, longest: int) -> list[str]:
    lines = text.split("\n", most)
    if len(lines) > most:
        raise Unreadable(f"has more than the limit of {most:,} lines")
    for number, line in enumerate(lines, 1):
        if len(line) > longest:
            raise Unreadable(f"has more than the limit of {longest:,} characters on line {number}")
    return lines
