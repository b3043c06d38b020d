"""Whether a document's first line is its title or its first item."""

import re

from moderator.agenda.reading import vocabulary
from moderator.agenda.reading.item import parse_item
from moderator.agenda.reading.lines import Line
from moderator.agenda.reading.outline import is_agenda_heading, is_aside

LONGEST_TITLE = 120

# The word has to end the phrase: "Sales weekly" is a meeting, and "Weekly numbers" a topic.
_MEETING = re.compile(
    r"\b(?:meeting|sync|stand-?up|weekly|monthly|call|committee|council|board|workshop|kick-?off|all[- ]hands"
    r"|retro(?:spective)?|1:1|huddle|besprechung|réunion|reunión)\b(?! [^\W\d])",
    re.IGNORECASE,
)
_BUSINESS = re.compile(r"(?:review|approv|adopt|agree|minutes|last|next|previous)", re.IGNORECASE)


def take_title(lines: list[Line]) -> str | None:
    """Removes the title from the lines, so that it is not taken for an item."""
    position = next((n for n, line in enumerate(lines) if line.kind != "row" or len(line.cells) > 1), None)
    if position is None:
        return None
    first, rest = lines[position], lines[position + 1 :]
    if first.kind == "row" and sum(map(bool, first.cells)) == 1:
        first = Line("heading", "".join(first.cells), level=1)
    if not rest or not _could_be_title(first) or not _is_set_off(first, rest):
        return None
    del lines[position]
    return " ".join(first.text.rstrip(":").split())


def _could_be_title(line: Line) -> bool:
    text = line.text.rstrip(":")
    if line.marker or line.kind == "row" or is_agenda_heading(line) or is_aside(line):
        return False
    if vocabulary.FIELD.fullmatch(text) or vocabulary.is_date(text):
        return False
    return len(text) <= LONGEST_TITLE and (0 < line.level < 3 or not text.endswith((".", "!", ",")))


def _is_set_off(first: Line, rest: list[Line]) -> bool:
    draft = parse_item(first.text)
    if draft.start is not None and first.kind == "text" and not first.text.startswith(draft.title):
        return False
    names_meeting = vocabulary.AGENDA_WORD.search(first.text) or _MEETING.search(first.text)
    if (names_meeting and not _BUSINESS.match(first.text)) or any(map(is_agenda_heading, rest)):
        return True
    if first.kind == "heading":
        return not any(
            line.kind == "heading" and line.level == first.level and not is_aside(line) for line in rest
        )
    second = rest[0]
    return not draft.is_timed and any(
        [
            second.after_blank and not all(line.after_blank for line in rest[1:]),
            vocabulary.FIELD.fullmatch(second.text) or vocabulary.is_date(second.text),
            second.kind in ("row", "heading") or parse_item(second.text).start is not None,
            any(line.marker in ("number", "roman") and not line.indent for line in rest),
            all(line.kind != "text" for line in rest),
        ]
    )
