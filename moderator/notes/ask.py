"""Answers to questions about a meeting, and a recap of its last minutes."""

from pydantic import BaseModel

from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.notes.evidence import quote
from moderator.notes.sentences import sentences_of
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.notes.words import stems

NOT_DISCUSSED = "That was not discussed."


class Answer(BaseModel):
    question: str
    text: str
    turns: list[int]


def ask(meeting: Meeting, question: str, settings: WriterSettings = DEFAULT_SETTINGS) -> Answer:
    wanted = set(stems(question))
    sentences = sentences_of(list(meeting.turns.values()))
    best = max(sentences, key=lambda sentence: len(wanted & set(stems(sentence.text))), default=None)
    if best is None or wanted.isdisjoint(stems(best.text)):
        return Answer(question=question, text=NOT_DISCUSSED, turns=[])
    return Answer(question=question, text=quote([best]), turns=list(best.turns))


def catch_up(meeting: Meeting, minutes: float, settings: WriterSettings = DEFAULT_SETTINGS) -> list[Line]:
    recent = [turn for turn in list(meeting.turns.values()) if turn.end > meeting.now - 60 * minutes]
    best = sorted(sentences_of(recent), key=lambda sentence: len(set(stems(sentence.text))))[-4:]
    return [
        Line(id="note-{}.{}".format(*said.key), section="note", text=quote([said]), turns=list(said.turns))
        for said in sorted(best, key=lambda sentence: sentence.key)
    ]
