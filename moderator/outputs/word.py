"""Minutes as a Word document."""

from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.document import Document
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph

from moderator.outputs.outline import Entry, Outline

_GREY = RGBColor(0x66, 0x6B, 0x73)
_LONGEST_PROPERTY = 255


def to_docx(outline: Outline) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = outline.title[:_LONGEST_PROPERTY], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    document.styles["Normal"].font.name = "Calibri"
    document.add_heading(outline.title, level=0)
    for label, value in outline.facts.items():
        paragraph = document.add_paragraph(style="No Spacing")
        paragraph.add_run(f"{label}: ").bold = True
        paragraph.add_run(value)
    for remark in outline.remarks:
        document.add_paragraph().add_run(remark).italic = True
    for section in outline.sections:
        document.add_heading(section.heading, level=section.level - 1)
        if section.remark:
            document.add_paragraph(section.remark)
        _add_entries(document, section.entries)
        if section.table:
            _add_table(document, section.table)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add_entries(document: Document, entries: list[Entry]) -> None:
    # Adding at the end searches the whole document each time, which takes seconds for a long transcript.
    paragraphs = [document.add_paragraph()] if entries else []
    paragraphs[:0] = [paragraphs[0].insert_paragraph_before() for _ in entries[1:]]
    for paragraph, entry in zip(paragraphs, entries, strict=True):
        _fill(paragraph, entry)


def _fill(paragraph: Paragraph, entry: Entry) -> None:
    if entry.turn is None:
        paragraph.style = "List Bullet"
    if entry.lead:
        paragraph.add_run(f"{entry.lead}: ").bold = True
    paragraph.add_run(entry.text)
    if entry.detail:
        paragraph.add_run(f" — {entry.detail}").italic = True
    if entry.cited:
        font = paragraph.add_run(f" ({entry.cited})").font
        font.size, font.color.rgb = Pt(9), _GREY


def _add_table(document: Document, rows: list[list[str]]) -> None:
    table = document.add_table(rows=0, cols=len(rows[0]), style="Light List Accent 1")
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
