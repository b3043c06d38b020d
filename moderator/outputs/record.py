"""The whole record of a meeting: the contents of minutes.json."""

from typing import Any

from moderator.follow_up import action_id
from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.outputs.text import in_time_order

Json = dict[str, Any]


def to_record(meeting: Meeting) -> Json:
    agenda, notes = meeting.agenda, meeting.notes
    count = len(agenda.items)

    def cited(line: Line) -> Json:
        return {"text": line.text, "turns": [turn for turn in line.turns if turn in meeting.turns]}

    def action(line: Line) -> Json:
        key = action_id(meeting.id, line.id)
        done = meeting.follow_up.is_closed(key)
        return cited(line) | {"owner": line.owner, "due": line.due, "id": key, "done": done}

    return {
        "id": meeting.id,
        "title": meeting.title,
        "date": meeting.date.isoformat(timespec="seconds"),
        "duration": meeting.now,
        "finished": meeting.ended,
        "language": meeting.language,
        "invitees": meeting.invitees,
        "speakers": [{"name": name, "seconds": round(time, 3)} for name, time in meeting.talk_time().items()],
        "turns": [turn.model_dump(exclude={"type", "at"}) for turn in in_time_order(meeting)],
        "items": [
            {
                "title": item.title,
                "planned_minutes": item.minutes,
                "owner": item.owner,
                "spans": agenda.spans(index, meeting.now),
                "off_agenda_seconds": round(agenda.seconds_off_agenda(index, meeting.now), 3),
                "notes": [cited(line) for line in notes.section("note") if line.item == index],
            }
            for index, item in enumerate(agenda.items)
        ],
        "relevance": [
            {"start": window.start, "end": window.end, "levels": agenda.levels(window)}
            for window in agenda.relevance
        ],
        "tangents": [t.model_dump(include={"start", "end", "text"}) for t in agenda.tangents.values()],
        "nudges": [
            nudge.model_dump(include={"at", "kind", "text"}) | {"dismissed": nudge.id in agenda.dismissed}
            for nudge in agenda.nudges.values()
        ],
        "parking_lot": agenda.parking_lot,
        "summary": [cited(line) for line in notes.section("summary")],
        "other_notes": [cited(line) for line in notes.section("note") if line.item not in range(count)],
        "decisions": [cited(line) for line in notes.section("decision")],
        "actions": [action(line) for line in notes.section("action")],
        "carried_actions": [
            carried.model_dump(mode="json") | {"done": meeting.follow_up.is_closed(carried.id)}
            for carried in meeting.follow_up.carried.values()
        ],
        "questions": [cited(line) for line in notes.section("question")],
        "notices": [n.model_dump(include={"subject", "level", "text"}) for n in meeting.notices.values()],
    }
