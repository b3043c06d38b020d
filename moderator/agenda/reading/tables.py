"""The rows of a table as agenda items."""

import re

from moderator.agenda.reading import times, vocabulary
from moderator.agenda.reading.item import Draft, are_people, parse_item
from moderator.documents.markdown import LINE_BREAK

_NUMBERING = re.compile(r"(?:(?:item|top) |#)?\d{1,3}(?:\.\d{1,2})*[a-z]?[.)]?|[a-z][.)]|", re.IGNORECASE)
_END_KEY = re.compile(r"end(?: time)?|until|finish", re.IGNORECASE)
_PERSON_KEY = re.compile(r"(?:full )?name|attendees?|participants?|members?", re.IGNORECASE)
_KEYS = (vocabulary.ITEM_KEY, vocabulary.DETAILS_KEY, vocabulary.OWNER_KEY, vocabulary.DURATION_KEY)


def people_in(rows: list[list[str]]) -> list[str] | None:
    """The names, if this is a table of people."""
    header = [vocabulary.label(cell) for cell in rows[0]]
    if any(key.fullmatch(cell) for cell in header for key in (vocabulary.ITEM_KEY, vocabulary.DURATION_KEY)):
        return None
    column = next((n for n, cell in enumerate(header) if _PERSON_KEY.fullmatch(cell)), None)
    return None if column is None else [row[column] for row in rows[1:] if column < len(row)]


def _count_keys(row: list[str]) -> int:
    return sum(any(key.fullmatch(vocabulary.label(cell)) for key in (*_KEYS, _PERSON_KEY)) for cell in row)


def is_full_header(row: list[str]) -> bool:
    return _count_keys(row) > 1


def is_header(row: list[str]) -> bool:
    """One known column name is enough in a row with no figures."""
    has_figures = any(re.search(r"\d", cell) for cell in row)
    return is_full_header(row) or (_count_keys(row) == 1 and not has_figures and not fields_in(row))


def fields_in(row: list[str]) -> list[str]:
    """A row such as "Date | 3 May | Room | 2B" as the header lines that it stands for."""
    if (
        not row
        or len(row) % 2
        or any(key.fullmatch(vocabulary.label(cell)) for cell in row[1::2] for key in _KEYS)
    ):
        return []
    lines = [f"{vocabulary.label(key)}: {value}" for key, value in zip(row[::2], row[1::2], strict=True)]
    heads_people = row[0].lower() == "name" or _PERSON_KEY.fullmatch(row[1])
    return lines if vocabulary.FIELD.fullmatch(lines[0]) and not heads_people else []


def could_be_a_field(row: list[str]) -> bool:
    """Among known fields, a row such as "Client | Annexe Ltd" is one more."""
    return (
        len(row) == 2
        and not is_header(row)
        and not re.search(r"\d", row[0])
        and not _by_content(row).is_timed
    )


def read_table(rows: list[list[str]]) -> list[Draft]:
    start = next((n for n, row in enumerate(rows[:4]) if is_header(row)), None)
    if start is None:
        drafts = [_by_content(row) for row in rows]
    else:
        header = [vocabulary.label(cell) for cell in rows[start]]
        body = [row for row in rows[start + 1 :] if row != rows[start]]
        column = _title_column(header, body)
        drafts = [_by_header(header, column, row) for row in body]
    return [draft for draft in drafts if draft.title]


def _title_column(header: list[str], body: list[list[str]]) -> int:
    """An "Item" column may hold only numbers, with the words under "Description"."""
    worded = [
        n for n in range(len(header)) if any(not _NUMBERING.fullmatch(row[n]) for row in body if row[n:])
    ]
    named = [n for key in _KEYS[:2] for n in worded if key.fullmatch(header[n])]
    unclaimed = [n for n in worded if not any(key.fullmatch(header[n]) for key in _KEYS)]
    return next(iter(named + unclaimed), 0)


def _lines(cell: str) -> list[str]:
    return [words for line in LINE_BREAK.split(cell) if (words := line.strip().lstrip("-•* "))]


def _from_cell(cell: str) -> Draft:
    title, *details = _lines(cell) or [""]
    draft = parse_item(re.sub(r"^\d{1,3}[.)] ", "", title))
    draft.details += details
    return draft


def _by_header(header: list[str], column: int, row: list[str]) -> Draft:
    cell = row[column] if column < len(row) else ""
    draft = _from_cell(cell)
    for position, (key, value) in enumerate(zip(header, row, strict=False)):
        if position == column or draft.take_field(key, ", ".join(_lines(value))):
            continue
        if _END_KEY.fullmatch(key) and draft.start is not None and (end := times.clock_range(value)):
            draft.minutes = draft.minutes or times.minutes_between(draft.start, end[0])
        elif _PERSON_KEY.fullmatch(key):
            draft.take_field("owner", value)
        elif vocabulary.DETAILS_KEY.fullmatch(key) or vocabulary.ITEM_KEY.fullmatch(key):
            draft.details += [line for line in _lines(value) if not _NUMBERING.fullmatch(line)]
        elif vocabulary.DURATION_KEY.fullmatch(key) and _is_stated(value):
            draft.details.append(f"{key}: {' '.join(_lines(value))}")
    return draft


def _is_stated(cell: str) -> bool:
    return bool(re.search(r"\w", cell)) and not vocabulary.PLACEHOLDER.fullmatch(cell)


def _by_content(row: list[str]) -> Draft:
    timing = Draft()
    cells = [cell for cell in row if not timing.take_time(cell) and not _NUMBERING.fullmatch(cell)]
    draft = _from_cell(cells[0] if cells else "")
    draft.minutes, draft.start = timing.minutes or draft.minutes, timing.start or draft.start
    for cell in cells[1:]:
        if not draft.owner and are_people(cell):
            draft.owner = cell
        else:
            draft.details += _lines(cell)
    return draft
