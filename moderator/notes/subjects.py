"""Saying what a bare "approved" or "I'll review it" was about."""

import re

from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.notes.evidence import MOST_CITED, Evidence
from moderator.notes.prompt import claim_of
from moderator.notes.sentences import sentences_of
from moderator.notes.words import stems, words

# An item's last minutes are often given to the next one, so one that was open a little earlier counts too.
ITEMS_BACK = (0.0, 60.0, 150.0, 300.0)
NAMED_WITHIN = 1800.0
_BETWEEN_PHRASES = re.compile(r"\s*(?:[:;,()?]|\s(?:for|to|as|on|and|[-–—])\s)\s*")


def with_subject(line: Line, evidence: Evidence, meeting: Meeting) -> Line:
    """A thin line, with the agenda item's name after it. That name must have been said, and is cited."""
    claim = set(stems(claim_of(line)))
    thin = len(claim) <= 2 if evidence.wording else len(claim) <= 1 and line.section == "action"
    if not thin or len(line.turns) >= MOST_CITED:
        return line
    time = evidence.focus.start
    recent = [
        turn for turn in meeting.turns.values() if time - NAMED_WITHIN < turn.end and turn.start <= time
    ]
    sentences = sentences_of(recent)
    for item in dict.fromkeys(meeting.agenda.item_at(time - back) for back in ITEMS_BACK):
        if item is None or not meeting.agenda.has_agenda:
            continue
        name = max(_BETWEEN_PHRASES.split(meeting.agenda.items[item].title), key=len).rstrip(".")
        if not (named := set(stems(name))) or named & claim:
            return line
        spelt = {word for word in words(name) if stems(word)}
        for sentence in reversed(sentences):
            if len(sentence.turns) == 1 and sentence.start <= time and spelt <= set(words(sentence.text)):
                text = re.sub(r"\.?$", lambda _: f" ({name}).", line.text, count=1)
                return line.model_copy(update={"text": text, "turns": sorted({*line.turns, *sentence.turns})})
    return line


def subject_of_line(line: Line) -> str | None:
    return found[1] if (found := re.search(r" \(([^()]+)\)\.$", line.text)) else None
