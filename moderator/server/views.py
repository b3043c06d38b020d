"""What the pages show, as named parts of JSON. A page renders these and folds nothing itself."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from moderator.agenda.events import Nudge
from moderator.events import Turn
from moderator.follow_up import action_id
from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.outputs.text import citations, in_time_order
from moderator.outputs.timeline import timeline

Parts = dict[str, Any]

TIME_NUDGE_SHOWN_SECONDS = 45
DRIFT_NUDGE_SHOWN_SECONDS = 10
SAMPLE_QUOTES = 3


def room_parts(meeting: Meeting) -> Parts:
    """All that the room view is ever sent."""
    agenda = meeting.agenda
    nudge, unreached = _standing_nudge(meeting), agenda.never_reached
    return {
        "clock": {"now": int(meeting.now), "ended": meeting.ended},
        "agenda": {
            "title": meeting.title,
            "given": agenda.has_agenda,
            "current": None if meeting.ended else agenda.current,
            "items": [
                {
                    "title": item.title,
                    "owner": item.owner,
                    "details": list(item.details),
                    "planned": item.minutes and round(item.minutes * 60),
                    "used": int(agenda.seconds_used(index, meeting.now)),
                    "reached": index not in unreached,
                }
                for index, item in enumerate(agenda.items)
            ],
        },
        "nudge": nudge and nudge.model_dump(include={"id", "kind", "text"}),
    }


def changing_parts(meeting: Meeting, live: bool) -> Parts:
    """The chair's parts that change as time passes. They take no longer in a long meeting."""
    partial = meeting.partial if meeting.on_record else None
    return room_parts(meeting) | {
        "status": {
            "live": live and not meeting.ended,
            "on_record": meeting.on_record,
            "on_topic": meeting.agenda.on_topic,
        },
        "timeline": timeline(meeting),
        "partial": partial and partial.text,
        "health": meeting.health and meeting.health.model_dump(include={"lag", "level"}),
    }


def settled_parts(meeting: Meeting) -> Parts:
    """The chair's parts that only a stored event can change."""
    agenda, follow_up = meeting.agenda, meeting.follow_up
    owners = [item.owner for item in agenda.items if item.owner]
    nudge_about = {nudge.tangent: nudge.id for nudge in agenda.nudges.values()}
    return {
        "about": {
            "id": meeting.id,
            "date": meeting.date.isoformat(),
            "invitees": list(dict.fromkeys([*meeting.invitees, *owners])),
            "language": meeting.language,
            "fixed_language": meeting.fixed_language,
        },
        "call": asdict(meeting.call),
        "struck": len(meeting.struck),
        "speakers": _speakers(meeting),
        "marks": _marks(meeting),
        "lines": [_minutes_line(meeting, line) for line in meeting.notes.lines.values()],
        "carried": [
            action.model_dump(mode="json") | {"done": follow_up.is_closed(action.id)}
            for action in follow_up.carried.values()
        ],
        "tangents": [
            tangent.model_dump(include={"id", "start", "end"})
            | {
                "text": agenda.parked.get(tangent.id) or tangent.text,
                "kept": tangent.id in agenda.parked,
                "nudge": nudge_about.get(tangent.id),
            }
            for tangent in agenda.tangents.values()
        ],
        "nudges": [
            nudge.model_dump(include={"id", "at", "text"}) | {"dismissed": nudge.id in agenda.dismissed}
            for nudge in agenda.nudges.values()
        ],
        "notices": [
            notice.model_dump(include={"subject", "text", "level"})
            for notice in meeting.notices.values()
            if notice.text
        ],
    }


def cited_text(meeting: Meeting, text: str, turns: list[int]) -> Parts:
    return {"text": text, "turns": turns, "times": citations(meeting, turns)}


def _minutes_line(meeting: Meeting, line: Line) -> Parts:
    action = action_id(meeting.id, line.id)
    return (
        line.model_dump(include={"id", "section", "item", "owner", "due"})
        | cited_text(meeting, line.text, line.turns)
        | {"action": action, "done": meeting.follow_up.is_closed(action)}
    )


def _standing_nudge(meeting: Meeting) -> Nudge | None:
    agenda = meeting.agenda
    if meeting.ended:
        return None
    for nudge in reversed(agenda.nudges.values()):
        age = meeting.now - nudge.at
        if nudge.id in agenda.dismissed:
            continue
        if nudge.kind == "off_agenda":
            drifting = not agenda.on_topic and nudge.tangent == max(agenda.tangents, default=None)
            if drifting or age < DRIFT_NUDGE_SHOWN_SECONDS:
                return nudge
        elif age < TIME_NUDGE_SHOWN_SECONDS and (nudge.kind != "overrun" or nudge.item == agenda.current):
            return nudge
    return None


def _speakers(meeting: Meeting) -> list[Parts]:
    spoken: dict[str, list[Turn]] = defaultdict(list)
    for turn in meeting.turns.values():
        spoken[turn.speaker].append(turn)
    return [
        {
            "name": name,
            "seconds": round(seconds, 1),
            "quotes": [t.id for t in heapq.nlargest(SAMPLE_QUOTES, spoken[name], key=lambda t: len(t.text))],
        }
        for name, seconds in meeting.talk_time().items()
    ]


def _marks(meeting: Meeting) -> Parts:
    """For the transcript: the turn at which each item opens, and the turns that are off the agenda."""
    turns = in_time_order(meeting)
    middles = [(turn.start + turn.end) / 2 for turn in turns]
    return {
        "openings": {
            turns[first].id: item
            for since, item in meeting.agenda.moves
            if item is not None and (first := bisect_right(middles, since)) < len(turns)
        },
        "off": [
            turn.id
            for tangent in meeting.agenda.tangents.values()
            for turn in turns[bisect_right(middles, tangent.start) : bisect_right(middles, tangent.end)]
        ],
    }
