"""Which talk is left out of the minutes because it strayed from the agenda."""

from moderator.meeting import Meeting
from moderator.notes.likeness import likeness
from moderator.notes.prompt import claim_of
from moderator.notes.revisions import MOST_COMPARED, RELATED, time_of
from moderator.notes.words import stems

# A tangent's edges are uncertain. A decision often comes just before one, and a note there is seldom missed.
OUTCOME_MARGIN = 15.0
NOTE_MARGIN = -7.0
FAMILIAR_SHARE = 0.75
REMEMBERED = 1800.0


def in_tangent(meeting: Meeting, time: float, margin: float = 0.0) -> bool:
    """Whether `time` is at least `margin` inside a tangent."""
    tangents = list(meeting.agenda.tangents.values())
    return any(tangent.start + margin <= time < tangent.end - margin for tangent in tangents)


def strays(meeting: Meeting, outcome: str, time: float) -> bool:
    """A tangent can be a false alarm, so a task or decision in one is dropped only if it is foreign too."""
    return in_tangent(meeting, time, OUTCOME_MARGIN) and not (
        _has_familiar_words(meeting, outcome, time) or _bears_on_the_work(meeting, outcome)
    )


def _has_familiar_words(meeting: Meeting, outcome: str, time: float) -> bool:
    """A line in words that were also used on topic gives away nothing of the tangent."""
    nearby = (turn for turn in meeting.turns.values() if abs(turn.start - time) < REMEMBERED)
    said = " ".join(turn.text for turn in nearby if not in_tangent(meeting, turn.start, NOTE_MARGIN))
    content = set(stems(outcome))
    return len(content.intersection(stems(said))) >= FAMILIAR_SHARE * len(content)


def _bears_on_the_work(meeting: Meeting, outcome: str) -> bool:
    lines = list(meeting.notes.lines.values())[-MOST_COMPARED:]
    work = [claim_of(line) for line in lines if not in_tangent(meeting, time_of(line, meeting), NOTE_MARGIN)]
    if meeting.agenda.has_agenda:
        work += [item.title for item in meeting.agenda.items]
    return any(likeness(outcome, each) >= RELATED for each in work)
