"""Answers to questions about a meeting, and a recap of its last minutes."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from moderator.errors import UserError
from moderator.meeting import Meeting
from moderator.notes.buffer import is_english
from moderator.notes.digest import digest
from moderator.notes.events import Line, Section
from moderator.notes.evidence import MOST_CITED, Evidence, quote, turns_of
from moderator.notes.likeness import likeness
from moderator.notes.locate import Search, fit, locate, subject_of
from moderator.notes.prompt import claim_of
from moderator.notes.recap import outcomes_of, recap
from moderator.notes.revisions import MOST_COMPARED
from moderator.notes.scribe import Scribe
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.notes.telling import introduction, told
from moderator.notes.words import stems

NOT_DISCUSSED = "That was not discussed."
MOST_QUESTION_CHARACTERS = 400
MISSED_MINUTES = 5
ALIKE = 0.45
# On the reranker's scale, where a passage that plainly answers is above 0 and an unrelated one near -10.
PLAIN_ANSWER, LEAST_RELEVANCE = 0.0, -4.0

_MISSED = re.compile(r"\b(?:(?:did|have) (?:I|we) miss(?:ed)?|catch (?:me|us) up)\W*$", re.I)
_BROAD = re.compile(
    r"\b(?:summar|recap|discuss|talk|think|thought|opinion|views?\b|attitude|sa(?:y|id) about|ideas?\b|propos"
    r"|suggest|recommend|present|conclu|(?:dis)?agree|deci[ds]|tell me about)",
    re.I,
)
_ASKS_WHY = re.compile(r"why\b|how come\b", re.I)
_ASKS_WHO = re.compile(r"who\b", re.I)
_LOOKS_BACK = re.compile(r"\b(?:did|was|were)\b", re.I)
_LISTS: dict[Section, re.Pattern[str]] = {
    "action": re.compile(r"\b(?:action(?:s| items?| points?)|tasks|to-?dos|next steps)\b", re.I),
    "question": re.compile(r"\b(?:open questions|left open|unresolved)\b", re.I),
    "decision": re.compile(r"\b(?:decisions?|decided?|agreed?|conclusions?)\b", re.I),
}


class Answer(BaseModel):
    """`notice` says what went wrong on the way, such as an LLM that failed."""

    question: str
    text: str
    turns: list[int]
    notice: str | None = Field(default=None, exclude=True)


def ask(meeting: Meeting, question: str, settings: WriterSettings = DEFAULT_SETTINGS) -> Answer:
    if not (asked := question.strip()[:MOST_QUESTION_CHARACTERS]):
        raise UserError("The question is empty.")
    scribe = Scribe(settings)
    section = next((section for section, pattern in _LISTS.items() if pattern.search(asked)), None)
    if _MISSED.search(asked):
        lines = recap(meeting, meeting.now - 60 * MISSED_MINUTES, scribe)
    elif subject_of(_LISTS[section].sub("", asked) if section else asked):
        lines = _specific(meeting, asked, section, scribe)
    else:
        lines = outcomes_of(meeting, section) if section else []
        lines = lines or _citable(recap(meeting, 0.0, scribe))
    return Answer(
        question=question,
        text=" ".join(line.text for line in lines) or NOT_DISCUSSED,
        turns=sorted({turn for line in lines for turn in line.turns}),
        notice=scribe.notices[0].text if scribe.notices else None,
    )


def catch_up(meeting: Meeting, minutes: float, settings: WriterSettings = DEFAULT_SETTINGS) -> list[Line]:
    return recap(meeting, meeting.now - 60 * minutes, Scribe(settings))


def _specific(meeting: Meeting, question: str, section: Section | None, scribe: Scribe) -> list[Line]:
    english, agenda = is_english(meeting), meeting.agenda
    sentences = sentences_of(list(meeting.turns.values()), english)
    items = (agenda.item_at(sentence.start) for sentence in sentences)
    titles = ["" if item is None else agenda.items[item].title for item in items]
    broad = english and bool(_BROAD.search(question))
    search = Search(sentences, question, titles, reranked=english) if sentences else None
    if not search or not search.discussed(broad and not section):
        return []
    summed_up = digest(search) if broad else []
    if not (found := summed_up or locate(search)):
        return []
    # The minutes know which of two decisions stands, and the talk alone does not.
    subject, located = set(subject_of(question)), set(turns_of(found))
    recorded = [
        line
        for line in (outcomes_of(meeting, section) if section else [])
        if (shared := len(subject.intersection(stems(line.text))))
        >= (1 if located & set(line.turns) else len(subject) / 2)
        and shared
    ]
    if recorded:
        return _citable(recorded)
    of_fact = english and not broad
    lead = _deciding(meeting, question) if of_fact else None
    if lead and fit(question, lead.text) > PLAIN_ANSWER:
        return [lead]
    if of_fact:
        found = _to_the_point(meeting, question, found)
    if lead and not (found := _beside(lead, found)):
        return [lead]
    if not english:
        text = quote(found)
    elif scribe.chosen and (first := _written_lead(found[0], scribe)):
        text = f"{first} {told(found[1:])}".strip()
    elif summed_up:
        text = introduction(question, found, sentences) + told(found, past=True)
    else:
        text = told(found, past=bool(_LOOKS_BACK.search(question)))
    return [*filter(None, [lead]), Line(id="answer", section="note", text=text, turns=turns_of(found))]


def _to_the_point(meeting: Meeting, question: str, found: list[Sentence]) -> list[Sentence]:
    """A statement that plainly answers goes first. Those from other items must name the subject."""
    scored = ((fit(question, each.gist), each) for each in found if not each.text.endswith("?"))
    score, best = max(scored, key=lambda each: each[0], default=(PLAIN_ANSWER, None))
    if score > PLAIN_ANSWER:
        found = sorted(found, key=lambda each: each is not best)
    if not meeting.agenda.has_agenda:
        return found
    item_at, subject = meeting.agenda.item_at, set(subject_of(question))
    home = item_at(found[0].start)
    return [each for each in found if item_at(each.start) == home or subject & set(stems(each.gist))]


def _deciding(meeting: Meeting, question: str) -> Line | None:
    """The decision or task that answers it. The talk alone would as soon give one that was reversed."""
    if _ASKS_WHY.match(question):
        return None
    sections: list[Section] = ["decision", "action"] if _ASKS_WHO.match(question) else ["decision"]
    outcomes = [line for section in sections for line in outcomes_of(meeting, section)[-MOST_COMPARED:]]
    near = (line for line in outcomes if likeness(question, claim_of(line)) >= ALIKE)
    scored = [(fit(question, claim_of(line)), line) for line in near]
    score, best = max(scored, key=lambda each: each[0], default=(LEAST_RELEVANCE, None))
    return best if score > LEAST_RELEVANCE else None


def _beside(decision: Line, found: Sequence[Sentence]) -> list[Sentence]:
    """What can be cited with it, other than its own words and earlier versions of them."""
    kept: list[Sentence] = []
    for sentence in found:
        version = (
            sentence.turns[0] <= max(decision.turns) and likeness(sentence.gist, claim_of(decision)) >= ALIKE
        )
        if not version and len({*decision.turns, *turns_of([*kept, sentence])}) <= MOST_CITED:
            kept.append(sentence)
    return kept


def _written_lead(sentence: Sentence, scribe: Scribe) -> str | None:
    """The chosen writer's line, unless that loses a word which might be the very answer."""
    text = scribe.write(Evidence("note", sentence)).text
    said = set(stems(sentence.gist))
    return text if len(said - set(stems(text))) <= len(said) // 10 else None


def _citable(lines: Sequence[Line]) -> list[Line]:
    """As many as one answer can cite: two decisions first, then what was said, then the other outcomes."""
    leading = [line for line in lines if line.section == "decision"][:2]
    kept: list[Line] = []
    for line in sorted(lines, key=lambda line: (line not in leading, line.section != "note")):
        if len({turn for each in (*kept, line) for turn in each.turns}) <= MOST_CITED:
            kept.append(line)
    return [line for line in lines if line in kept]
