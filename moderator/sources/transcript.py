"""Reads a transcript file, whichever tool wrote it."""

import re
from pathlib import Path

from moderator.documents import files, markdown, word
from moderator.sources.cue import Cue
from moderator.sources.formats.captions import are_captions, read_captions
from moderator.sources.formats.dialogue import read_dialogue

MOST_CHARACTERS = 5_000_000
MOST_LINES = 200_000
LONGEST_LINE = 100_000

_MARKDOWN_SUFFIXES = {".md", ".markdown"}
_SUFFIXES = {".vtt", ".srt", ".sbv", ".txt", ".text", ".docx", *_MARKDOWN_SUFFIXES}
# Claimed so that the refusal talks about transcripts, and not about sound.
_OTHER_DOCUMENT_SUFFIXES = {".doc", ".pdf", ".rtf", ".odt", ".json", ".yaml", ".yml", ".ics", ".html", ".csv"}
_OTHER_TEXT = re.compile(
    r'\s*+(?:\{\s*+"|\[\s*+[{"]|<[?!]?(?:xml|html|doctype)|BEGIN:VCALENDAR)', re.IGNORECASE
)


def is_transcript(path: Path) -> bool:
    """Goes by the extension, and for a file with an unfamiliar one by WebVTT's signature."""
    if path.suffix.lower() in _SUFFIXES | _OTHER_DOCUMENT_SUFFIXES:
        return True
    try:
        if not path.is_file():  # Peeking into a pipe would use up its bytes.
            return False
        with path.open("rb") as stream:
            return b"WEBVTT" in stream.read(9)
    except OSError:
        return False


def read_transcript(path: Path) -> list[Cue]:
    """The file's cues in time order. Raises UserError if it holds none."""
    suffix = path.suffix.lower()
    with files.naming(path):
        data = files.read_file(path)
        text = files.tidy(_word_text(data) if word.is_archive(data) else files.decode(data))
        if suffix in _OTHER_DOCUMENT_SUFFIXES or _OTHER_TEXT.match(text):
            raise files.Unreadable("is not a transcript in a known format (VTT, SRT, DOCX, Markdown or text)")
        if len(text) > MOST_CHARACTERS:
            raise files.Unreadable(f"is longer than the limit of {MOST_CHARACTERS:,} characters")
        if suffix in _MARKDOWN_SUFFIXES:
            text = markdown.without_comments(text)
        lines = files.split_lines(text, MOST_LINES, LONGEST_LINE)
        cues = (
            read_captions(lines)
            if are_captions(lines)
            else read_dialogue(lines, suffix in _MARKDOWN_SUFFIXES)
        )
        if not cues:
            raise files.Unreadable("holds no speech: it has no captions with words and no 'Name: text' lines")
    return sorted(cues, key=lambda cue: cue.start)


def _word_text(data: bytes) -> str:
    paragraphs = []
    for block in word.read_word(data).blocks:
        if isinstance(block, word.Row):
            paragraphs.append(markdown.row(block.cells) if len(block.cells) > 1 else "".join(block.cells))
        elif block.heading_level is not None:
            paragraphs.append(f"# {block.text}")
        else:
            paragraphs.append(block.text if block.list_level is None else f"- {block.text}")
    return "\n\n".join(paragraphs)
