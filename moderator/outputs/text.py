"""Wording that all exports share."""

import re

from moderator.clock import timestamp
from moderator.events import Turn
from moderator.meeting import Meeting

# What XML forbids or a terminal obeys, and the overrides that make text read backwards.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """`text` with no line breaks and no control characters."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def duration(seconds: float) -> str:
    """45 is "45 s", 150 is "2 min 30 s", and from ten minutes on the seconds are left out."""
    whole = round(seconds) if seconds < 600 else round(seconds / 60) * 60
    parts = {"h": whole // 3600, "min": whole // 60 % 60, "s": whole % 60}
    return " ".join(f"{count} {unit}" for unit, count in parts.items() if count) or "0 s"


def owner_and_due(owner: str | None, due: str | None) -> list[str]:
    return [f"{label}: {value}" for label, value in (("Owner", owner), ("Due", due)) if value]


def in_time_order(meeting: Meeting) -> list[Turn]:
    return sorted(meeting.turns.values(), key=lambda turn: (turn.start, turn.id))


def citations(meeting: Meeting, turns: list[int]) -> list[tuple[int, str]]:
    """The first turn and the times of each unbroken run of cited turns, such as (7, "3:10–3:42")."""
    runs: list[list[Turn]] = []
    for turn in sorted(set(turns) & meeting.turns.keys()):
        if not runs or runs[-1][-1].id != turn - 1:
            runs.append([])
        runs[-1].append(meeting.turns[turn])
    return [
        (run[0].id, "–".join(dict.fromkeys(timestamp(turn.start) for turn in (run[0], run[-1]))))
        for run in runs
    ]
