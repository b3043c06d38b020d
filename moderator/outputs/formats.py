"""A meeting as a file, in any of the formats."""

import json
from collections.abc import Collection

from moderator.errors import UserError
from moderator.meeting import Meeting
from moderator.outputs.mail import to_email
from moderator.outputs.markdown import to_markdown
from moderator.outputs.options import Extra, Format
from moderator.outputs.outline import outline
from moderator.outputs.record import to_record
from moderator.outputs.spreadsheet import to_csv
from moderator.outputs.subtitles import to_srt, to_vtt


def render(meeting: Meeting, format: str, include: Collection[Extra] = ()) -> bytes:
    """`include` adds to the formats that are for sending: md, html, docx and email."""
    match format:
        case Format.MD:
            return to_markdown(outline(meeting, include)).encode()
        case Format.EMAIL:
            return to_email(outline(meeting, include)).encode()
        case Format.HTML:
            # Jinja and python-docx are slow to import, and most runs need neither.
            from moderator.outputs.report import to_html

            return to_html(outline(meeting, include), meeting).encode()
        case Format.DOCX:
            from moderator.outputs.word import to_docx

            return to_docx(outline(meeting, include))
        case Format.JSON:
            return f"{json.dumps(to_record(meeting), ensure_ascii=False, indent=2)}\n".encode()
        case Format.VTT:
            return to_vtt(meeting).encode()
        case Format.SRT:
            return to_srt(meeting).encode()
        case Format.CSV:
            # Excel reads UTF-8 only when it starts with a byte order mark.
            return to_csv(meeting).encode("utf-8-sig")
    raise UserError(f"There is no format {format}; choose from {', '.join(Format)}.")
