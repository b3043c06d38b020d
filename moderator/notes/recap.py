"""A recap of a meeting from some time on, of fixed size, whether or not notes were taken."""

from moderator.meeting import Meeting
from moderator.notes.buffer import RollingContext, is_english
from moderator.notes.events import Line, Section
from moderator.notes.evidence import Evidence, gather
from moderator.notes.likeness import representative
from moderator.notes.prompt import claim_of
from moderator.notes.scribe import Scribe, quoted
from moderator.notes.selection import WORDS_TO_A_NOTE, noteworthy
from moderator.notes.sentences import sentences_of
from moderator.notes.tangents import in_tangent
from moderator.notes.words import length

MOST_NOTES = 6
MOST_OUTCOMES = 8
# Someone is waiting, so the rest keep the speaker's words.
MOST_WRITTEN = 2


def recap(meeting: Meeting, since: float, scribe: Scribe) -> list[Line]:
    """The latest decisions and actions, the summary of older talk, and fresh notes on what has none yet."""
    english = is_english(meeting)
    turns = {turn.id: turn for turn in list(meeting.turns.values()) if turn.end > since}
    lines = [line for line in list(meeting.notes.lines.values()) if not turns.keys().isdisjoint(line.turns)]
    outcomes = [line for line in lines if line.section in ("decision", "action")][-MOST_OUTCOMES:]
    notes = [line for line in lines if line.section == "note"]
    noted = max((turn for note in notes for turn in note.turns), default=-1)
    taken = {turn for line in outcomes for turn in line.turns}
    verbatim = [turn for turn in turns.values() if turn.id > noted and not in_tangent(meeting, turn.start)]
    sentences = sentences_of((turn for turn in verbatim if turn.id not in taken), english)
    words = sum(length(sentence.text) for sentence in sentences)
    count = min(MOST_NOTES, -(-words // WORDS_TO_A_NOTE), MOST_NOTES if not notes else 2)

    summary = RollingContext(meeting, notes).summary()
    kept = representative([claim_of(line) for line in summary], MOST_NOTES - count, english)
    fresh: list[Evidence] = [
        gather("note", sentences, sentences.index(sentence))
        for sentence in noteworthy(sentences, count, english)
    ]
    written = [
        _line(evidence, scribe, english, place < MOST_WRITTEN).model_copy(
            update={"at": meeting.now, "item": meeting.agenda.item_at(evidence.focus.start)}
        )
        for place, evidence in enumerate(fresh)
    ]
    return sorted([*outcomes, *(summary[place] for place in kept), *written], key=lambda line: line.turns)


def _line(evidence: Evidence, scribe: Scribe, english: bool, in_time: bool) -> Line:
    if english and in_time:
        return scribe.write(evidence, hurried=True)
    return (scribe.copied(evidence) if english else None) or quoted(evidence)


def outcomes_of(meeting: Meeting, section: Section) -> list[Line]:
    return [line for line in list(meeting.notes.lines.values()) if line.section == section and line.turns]
