"""The paragraphs and tables of a Word document."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from moderator.documents.files import MEGABYTE, Unreadable

MOST_EXPANDED_BYTES = 50 * MEGABYTE
MOST_PARTS = 5_000
MOST_PARAGRAPHS = 50_000
MOST_TAGS = 1_500_000

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {
    f"{_W}tab": "\t",
    f"{_W}ptab": "\t",
    f"{_W}br": "\n",
    f"{_W}cr": "\n",
    f"{_W}noBreakHyphen": "-",
}


@dataclass(frozen=True)
class Paragraph:
    text: str
    heading_level: int | None = None
    list_level: int | None = None
    numbered: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Row:
    cells: list[str]


@dataclass(frozen=True)
class WordDocument:
    blocks: list[Paragraph | Row]
    links: list[str]


def is_archive(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_word(data: bytes) -> WordDocument:
    import docx  # Slow to import, and most files are text.

    try:
        _check_expansion(data)
        document = docx.Document(io.BytesIO(data))
        if document.element.xpath("count(//w:p)") > MOST_PARAGRAPHS:
            raise Unreadable(f"has more than the limit of {MOST_PARAGRAPHS:,} paragraphs")
        links = [link.target_ref for link in document.part.rels.values() if link.is_external]
        return WordDocument(list(_Body(document).blocks(document.element.body)), links)
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),  # The archive.
        *(LookupError, ValueError, SyntaxError, AttributeError, TypeError),  # The XML inside it.
    ):
        raise Unreadable("is damaged, cut short or not a Word document") from None


def _check_expansion(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > MOST_EXPANDED_BYTES:
            raise Unreadable(
                f"unpacks to more than the limit of {MOST_EXPANDED_BYTES // MEGABYTE} MB"
                f" or {MOST_PARTS:,} parts"
            )
        if sum(archive.read(part).count(b"<") for part in parts) > MOST_TAGS:
            raise Unreadable(f"has more than the limit of {MOST_TAGS:,} XML tags")


class _Body:
    """Walks the XML, because python-docx's own walk skips content controls and tracked insertions."""

    def __init__(self, document: Any) -> None:
        self._styles = {style.style_id: style for style in document.styles}
        self._numbered = _numbered_levels(document)

    def blocks(self, parent: Any) -> Iterator[Paragraph | Row]:
        for element in parent:
            if element.tag == f"{_W}p":
                yield self._paragraph(element)
            elif element.tag == f"{_W}tr":
                cells = element.xpath("w:tc | w:sdt/w:sdtContent/w:tc")
                yield Row(["\n".join(_text(p) for p in cell.iter(f"{_W}p")).strip() for cell in cells])
            else:
                yield from self.blocks(element)
                if element.tag == f"{_W}tbl":
                    yield Paragraph("")

    def _paragraph(self, element: Any) -> Paragraph:
        text = _text(element)
        style = self._styles.get(element.style)
        name = (style.name or "").lower() if style is not None else ""
        digit = re.search(r"[1-9]$", name)
        style_level = int(digit[0]) if digit else 1
        if name == "title" or name.startswith("heading"):
            return Paragraph(text, heading_level=0 if name == "title" else style_level)
        list_id = _value(element, "pPr/numPr/numId") or (style and _value(style.element, "pPr/numPr/numId"))
        if list_id and list_id != "0":
            level = int(_value(element, "pPr/numPr/ilvl") or 0)
            numbered = (list_id, level) in self._numbered
            return Paragraph(text, list_level=min(max(level, style_level - 1), 8), numbered=numbered)
        runs = [run for run in element.iter(f"{_W}r") if _text(run).strip()]
        return Paragraph(text, bold=bool(runs) and all(map(_is_bold, runs)))


def _numbered_levels(document: Any) -> set[tuple[str, int]]:
    """The lists and levels that show numbers or letters, as opposed to bullets."""
    parts = [link.target_part for link in document.part.rels.values() if link.reltype.endswith("/numbering")]
    if not parts:
        return set()
    levels = {
        definition.get(f"{_W}abstractNumId"): [
            number
            for number, level in enumerate(definition.findall(f"{_W}lvl")[:9])
            if _value(level, "numFmt") != "bullet"
        ]
        for definition in parts[0].element.findall(f"{_W}abstractNum")
    }
    return {
        (numbering.get(f"{_W}numId"), level)
        for numbering in parts[0].element.findall(f"{_W}num")
        for level in levels.get(_value(numbering, "abstractNumId"), [])
    }


def _value(element: Any, path: str) -> str | None:
    found = element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else str(found.get(f"{_W}val", "on"))


def _is_bold(run: Any) -> bool:
    return _value(run, "rPr/b") in ("on", "1", "true")


def _text(element: Any) -> str:
    if element.tag == f"{_W}t":
        return str(element.text or "")
    if element.tag in (f"{_W}pPr", f"{_W}del", f"{_W}moveFrom", _FALLBACK):
        return ""
    return _CHARACTERS.get(element.tag) or "".join(map(_text, element))
