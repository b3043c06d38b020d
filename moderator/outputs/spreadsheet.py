"""A meeting's actions as CSV."""

import csv
from io import StringIO

from moderator.follow_up import action_id, actions_of
from moderator.meeting import Meeting
from moderator.outputs.text import citations, one_line


def to_csv(meeting: Meeting) -> str:
    times = {
        action_id(meeting.id, line.id): ", ".join(f"at {time}" for _, time in citations(meeting, line.turns))
        for line in meeting.notes.section("action")
    }
    file = StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(["Action", "Owner", "Due", "Status", "Meeting", "Date", "Said"])
    for action in actions_of(meeting).values():
        status = "done" if meeting.follow_up.is_closed(action.id) else "open"
        day = f"{action.date:%Y-%m-%d}"
        row = [action.text, action.owner, action.due, status, action.title, day, times.get(action.id)]
        writer.writerow(map(_text_cell, row))
    return file.getvalue()


def _text_cell(value: str | None) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = one_line(value or "")
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
