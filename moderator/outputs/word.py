"""Minutes as a Word document."""

from io import BytesIO

import docx
from docx.document import Document
from docx.shared import Pt, RGBColor

from moderator.outputs.outline import Entry, Outline

_GREY = RGBColor(0x66, 0x6B, 0x73)
_LONGEST_PROPERTY = 255


def to_docx(outline: Outline) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = outline.title[:_LONGEST_PROPERTY], "", ""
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
        for entry in section.entries:
            _add_entry(document, entry)
        if section.table:
            _add_table(document, section.table)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _add_entry(document: Document, entry: Entry) -> None:
    paragraph = document.add_paragraph(style="List Bullet" if entry.turn is None else None)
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
