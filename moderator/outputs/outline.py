"""What minutes for sending say, and in what order. Each format only decides how that looks.

Every string in an outline is one line of plain text, which the format must escape.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from moderator.clock import timestamp
from moderator.follow_up import action_id
from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.notes.events import Section as LineKind
from moderator.outputs.options import Extra
from moderator.outputs.text import citations, duration, in_time_order, one_line, owner_and_due


@dataclass
class Entry:
    """A bullet. `times` pairs a cited turn with its time, and `turn` is set on a line of the transcript."""

    text: str
    lead: str = ""
    detail: str = ""
    times: list[tuple[int, str]] = field(default_factory=list)
    turn: int | None = None

    def __post_init__(self) -> None:
        self.text, self.lead, self.detail = map(one_line, (self.text, self.lead, self.detail))

    @property
    def cited(self) -> str:
        return ", ".join(time for _, time in self.times)


@dataclass
class Section:
    """`table` starts with its header row. `remark` stands in for content that is not there."""

    heading: str
    level: int = 2
    entries: list[Entry] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)
    remark: str = ""

    def __post_init__(self) -> None:
        self.heading = one_line(self.heading)
        self.table = [[one_line(cell) for cell in row] for row in self.table]


@dataclass
class Outline:
    title: str
    facts: dict[str, str]
    remarks: list[str]
    sections: list[Section]


def outline(meeting: Meeting, include: Collection[Extra] = ()) -> Outline:
    remarks = [] if meeting.ended else ["This meeting was not finished, so these minutes may be incomplete."]
    if (notice := meeting.notices.get("notes")) and notice.text:
        remarks.append(one_line(notice.text))
    # An empty list would claim that nothing was decided, when it may be that nothing could be written.
    none = "" if notice and notice.text else "None recorded."
    sections = [
        Section("Overview", entries=_cited(meeting, meeting.notes.section("summary"))),
        _listing("Decisions", meeting, "decision", none),
        _listing("Actions", meeting, "action", none),
        Section("Actions from earlier meetings", entries=_carried(meeting)),
        _listing("Open questions", meeting, "question", ""),
    ]
    sections = [*filter(_has_content, sections), *_notes(meeting)]
    closing = [
        _time_by_item(meeting),
        Section("Parking lot", entries=[Entry(text) for text in meeting.agenda.parking_lot]),
        *_extras(meeting, include),
    ]
    sections += filter(_has_content, closing)
    return Outline(one_line(meeting.title) or "Meeting", _facts(meeting), remarks, sections)


def _has_content(section: Section) -> bool:
    return bool(section.entries or section.table[1:] or section.remark)


def _day(date: datetime) -> str:
    return f"{date.day} {date:%B %Y}"


def _facts(meeting: Meeting) -> dict[str, str]:
    facts = {
        "Date": f"{meeting.date:%A} {_day(meeting.date)}, {meeting.date:%H:%M}",
        "Length": duration(meeting.now),
        "Attendees": ", ".join(meeting.talk_time()),
        "Invited": ", ".join(meeting.invitees),
    }
    return {label: one_line(value) for label, value in facts.items() if one_line(value)}


def _listing(heading: str, meeting: Meeting, kind: LineKind, none: str) -> Section:
    entries = _cited(meeting, meeting.notes.section(kind))
    return Section(heading, entries=entries, remark="" if entries else none)


def _cited(meeting: Meeting, lines: Iterable[Line]) -> list[Entry]:
    return [
        Entry(
            line.text,
            detail=_action_detail(meeting, action_id(meeting.id, line.id), line.owner, line.due)
            if line.section == "action"
            else "",
            times=citations(meeting, line.turns),
        )
        for line in lines
    ]


def _action_detail(meeting: Meeting, action: str, owner: str | None, due: str | None) -> str:
    return " · ".join(owner_and_due(owner, due) + (["Done"] if meeting.follow_up.is_closed(action) else []))


def _carried(meeting: Meeting) -> list[Entry]:
    return [
        Entry(
            action.text,
            lead=f"{one_line(action.title)}, {_day(action.date)}",
            detail=_action_detail(meeting, action.id, action.owner, action.due),
        )
        for action in meeting.follow_up.carried.values()
    ]


def _notes(meeting: Meeting) -> Iterator[Section]:
    notes = meeting.notes.section("note")
    if not notes:
        return
    items = meeting.agenda.items
    yield Section("Notes", entries=_cited(meeting, (n for n in notes if n.item not in range(len(items)))))
    for index, item in enumerate(items):
        if entries := _cited(meeting, (note for note in notes if note.item == index)):
            yield Section(f"{index + 1}. {item.title}", level=3, entries=entries)


def _time_by_item(meeting: Meeting) -> Section:
    agenda = meeting.agenda
    table = [["Item", "Planned", "Actual", "Off agenda"]]
    for index, item in enumerate(agenda.items):
        off = agenda.seconds_off_agenda(index, meeting.now)
        reached = agenda.spans(index, meeting.now)
        table.append(
            [
                item.title,
                duration(item.minutes * 60) if item.minutes else "–",
                duration(agenda.seconds_used(index, meeting.now)) if reached else "Never reached",
                duration(off) if off else "–",
            ]
        )
    if not agenda.has_agenda and not any(item.minutes for item in agenda.items):
        return Section("Time by topic", table=[["Topic", "Time"], *([row[0], row[2]] for row in table[1:])])
    return Section("Time by item", table=table)


def _extras(meeting: Meeting, include: Collection[Extra]) -> Iterator[Section]:
    agenda = meeting.agenda
    if Extra.TANGENTS in include:
        tangents = agenda.tangents.values()
        entries = [Entry(t.text, lead=f"{timestamp(t.start)}–{timestamp(t.end)}") for t in tangents]
        yield Section("Tangents", entries=entries)
    if Extra.NUDGES in include:
        entries = [
            Entry(nudge.text, timestamp(nudge.at), "Dismissed" if nudge.id in agenda.dismissed else "")
            for nudge in agenda.nudges.values()
        ]
        yield Section("Nudges", entries=entries)
    if Extra.TALK_TIME in include:
        talk = meeting.talk_time()
        total = sum(talk.values()) or 1.0
        rows = [[name, duration(seconds), f"{seconds / total:.0%}"] for name, seconds in talk.items()]
        yield Section("Talk time", table=[["Speaker", "Time", "Share"], *rows])
    if Extra.TRANSCRIPT in include:
        entries = [
            Entry(turn.text, lead=f"{timestamp(turn.start)} {turn.speaker}", turn=turn.id)
            for turn in in_time_order(meeting)
        ]
        yield Section("Transcript", entries=entries)
