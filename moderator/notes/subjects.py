"""Saying what a bare "approved" or "I'll review it" was about."""

import re
from collections.abc import Sequence

from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.notes.evidence import MOST_CITED, Evidence, has_pronoun_object
from moderator.notes.prompt import claim_of
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.words import stems, words

# An item's last minutes are often given to the next one, so one that was open a little earlier counts too.
ITEMS_BACK = (0.0, 60.0, 150.0, 300.0)
NAMED_WITHIN = 1800.0
MOST_NAME_WORDS = 8
_ANY_PROPOSAL = re.compile(r"\b(?:the|this) (?:[a-z]+ )?(?:change|proposal|draft|document|paper)\.$")
_BETWEEN_PHRASES = re.compile(r"\s*(?:[:;,()?]|\s(?:for|to|as|on|and|[-–—])\s)\s*")


def with_subject(line: Line, evidence: Evidence, meeting: Meeting) -> Line:
    """A thin line, with the agenda item's name after it. That name must have been said, and is cited."""
    claim = set(stems(claim_of(line)))
    unnamed = line.section == "action" and len(claim) <= (3 if _ANY_PROPOSAL.search(line.text) else 1)
    thin = unnamed or (evidence.wording and len(claim) <= 2)
    if not thin or len(line.turns) >= MOST_CITED:
        return line
    time = evidence.focus.start
    recent = [
        turn for turn in meeting.turns.values() if time - NAMED_WITHIN < turn.end and turn.start <= time
    ]
    said = [each for each in sentences_of(recent) if len(each.turns) == 1 and each.start <= time]
    for item in dict.fromkeys(meeting.agenda.item_at(time - back) for back in ITEMS_BACK):
        if item is None or not meeting.agenda.has_agenda:
            continue
        whole = meeting.agenda.items[item].title
        title = max(_BETWEEN_PHRASES.split(whole), key=len).rstrip(".")
        if claim.intersection(stems(title)):
            break
        if found := _as_said(title, said):
            name, sentence = found
            text = f"{line.text.removesuffix('.')} ({name})."
            return line.model_copy(update={"text": text, "turns": sorted({*line.turns, *sentence.turns})})
        if claim.intersection(stems(whole)):
            # It is about this item, though nobody named it, so an earlier item's name would be wrong.
            break
    return line


def _as_said(title: str, said: Sequence[Sentence]) -> tuple[str, Sentence] | None:
    """The title, or the longest run of its words that was said, with the latest sentence that has it."""
    parts = title.split()[:MOST_NAME_WORDS]
    spoken = [(sentence, set(words(sentence.text))) for sentence in reversed(said)]
    for size in range(len(parts), 0, -1):
        for start in range(len(parts) - size + 1):
            name = " ".join(parts[start : start + size])
            if len(stems(name)) >= (1 if size == len(parts) else 2):
                for sentence, heard in spoken:
                    if heard.issuperset(words(name)):
                        return name, sentence
    return None


def is_bare(line: Line, evidence: Evidence) -> bool:
    """Whether it is an undated task that quotes an "it" which nothing explains."""
    alone = "“" in line.text and line.turns == list(evidence.focus.turns) and line.text.count(". ") == 0
    vague = has_pronoun_object(evidence.focus) and len(stems(evidence.focus.gist)) < 5
    return line.section == "action" and not line.due and alone and vague


def subject_of_line(line: Line) -> str | None:
    return found[1] if (found := re.search(r" \(([^()]+)\)\.$", line.text)) else None
