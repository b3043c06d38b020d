"""Taking the running notes, and summing them up at the close."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from moderator.events import Event, Notice
from moderator.notes.assent import is_turned_down
from moderator.notes.buffer import is_english
from moderator.notes.consensus import is_motion
from moderator.notes.desk import SHORT_CLIP, Desk
from moderator.notes.events import Line, LineWithdrawn
from moderator.notes.evidence import gather
from moderator.notes.excerpts import excerpt
from moderator.notes.overview import overview
from moderator.notes.prompt import claim_of
from moderator.notes.selection import noteworthy, portions
from moderator.notes.sentences import Sentence
from moderator.notes.settings import WriterSettings
from moderator.notes.summariser import summariser_for
from moderator.notes.tangents import NOTE_MARGIN, in_tangent

NOT_ENGLISH = Notice(
    subject="notes",
    text="The writer knows only English. Talk in other languages is minuted in quotes, and its decisions,"
    " actions and open questions were not looked for.",
)


class NoteTaker:
    def __init__(self, desk: Desk, settings: WriterSettings) -> None:
        self._desk, self._meeting = desk, desk.meeting
        self._summariser = summariser_for(settings, desk.scribe)

    def note(self, turns: Sequence[int]) -> Iterator[Event]:
        meeting, context, talk = self._meeting, self._desk.context, excerpt(self._meeting, turns)
        if not is_english(meeting) and NOT_ENGLISH.subject not in meeting.notices:
            yield NOT_ENGLISH
        free = [talk.sentences[index] for index in talk.inside if self._is_free(talk.sentences, index)]
        for item, sentences in groupby(free, key=lambda sentence: meeting.agenda.item_at(sentence.start)):
            for portion, count in portions(list(sentences)):
                for note in self._notes_on(portion, count, item, talk.sentences):
                    # A quote brings the sentence before it, which may be a note already.
                    if not any(claim_of(old) in note.text for old in context.summary()):
                        yield note
                        context.add(note)

    def rewritten(self, line: Line, turn: int, position: int) -> Line | None:
        """`line`, which is about the sentence at `position` in `turn`, from the talk as it now stands."""
        if not (talk := excerpt(self._meeting, [turn])).inside:
            return None
        index = min(talk.inside, key=lambda index: abs(talk.sentences[index].position - position))
        note = self._desk.written(gather("note", talk.sentences, index))
        return line.model_copy(update={"text": note.text, "turns": note.turns})

    def sum_up(self) -> Iterator[Event]:
        lines = (self._summariser and self._summariser.overview(self._meeting)) or overview(self._meeting)
        ids = {line.id for line in lines}
        yield from (
            LineWithdrawn(id=old.id)
            for old in self._desk.own_lines()
            if old.section == "summary" and old.id not in ids
        )
        yield from (line for line in lines if self._desk.is_new(line.id))

    def _is_free(self, talk: Sequence[Sentence], index: int) -> bool:
        """Noted without its fate, a motion or a rejected idea would read as the plan."""
        sentence = talk[index]
        return not (
            in_tangent(self._meeting, sentence.start, NOTE_MARGIN)
            or self._desk.has_line(sentence, "note", "decision", "action", "question")
            or (is_english(self._meeting) and (is_motion(sentence) or is_turned_down(talk, index)))
        )

    def _notes_on(
        self, portion: Sequence[Sentence], count: int, item: int | None, talk: Sequence[Sentence]
    ) -> Iterator[Line]:
        meeting, summary = self._meeting, self._desk.context.summary()
        english = is_english(meeting)
        if self._summariser and english and meeting.now >= SHORT_CLIP:
            notes = self._summariser.notes(portion, count, [line.text for line in summary])
            yield from (note.model_copy(update={"item": item}) for note in notes)
            if notes:
                return
        topic = meeting.agenda.items[item].title if item is not None and meeting.agenda.has_agenda else ""
        known = [claim_of(line) for line in summary]
        for sentence, worth in noteworthy(portion, count, english, topic, known).items():
            note = self._desk.written(gather("note", talk, talk.index(sentence)))
            yield note.model_copy(update={"worth": worth})
