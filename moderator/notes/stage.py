"""The stage that writes the minutes as the meeting goes."""

from collections.abc import Iterator

from moderator.events import Closing, Event, Turn
from moderator.inference.models import Model
from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.notes.evidence import Evidence, quote
from moderator.notes.sentences import sentences_of
from moderator.notes.settings import DEFAULT_SETTINGS, WriterSettings
from moderator.notes.words import stems

NOTE_EVERY = 100.0


def models_needed(settings: WriterSettings = DEFAULT_SETTINGS) -> list[Model]:
    return []


class NotesStage:
    def __init__(self, meeting: Meeting, settings: WriterSettings = DEFAULT_SETTINGS) -> None:
        self._meeting = meeting
        done = max((turn for line in meeting.notes.section("note") for turn in line.turns), default=0)
        self._waiting = [turn for turn in meeting.turns.values() if turn.id > done]

    def handle(self, event: Event) -> Iterator[Event]:
        if isinstance(event, Turn):
            self._waiting.append(event)
        if self._waiting and (isinstance(event, Closing) or event.at - self._waiting[0].start > NOTE_EVERY):
            sentences, self._waiting = sentences_of(self._waiting), []
            if sentences:
                best = max(sentences, key=lambda sentence: len(set(stems(sentence.text))))
                yield Line(
                    id=Evidence("note", best).id,
                    section="note",
                    text=quote([best]),
                    turns=list(best.turns),
                    item=self._meeting.agenda.item_at(best.start),
                )
