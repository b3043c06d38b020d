"""The meeting's course from item to item, as the HTML report and the dashboard draw it."""

from typing import TypedDict

from moderator.meeting import Meeting


class Stretch(TypedDict):
    item: int
    start: float
    end: float


def timeline(meeting: Meeting) -> list[Stretch]:
    stretches = (
        Stretch(item=item, start=start, end=end)
        for item in range(len(meeting.agenda.items))
        for start, end in meeting.agenda.spans(item, meeting.now)
    )
    return sorted(stretches, key=lambda stretch: stretch["start"])
