"""What the taking of notes and the recording of outcomes share: the meeting, the scribe and the summary."""

from moderator.meeting import Meeting
from moderator.notes.buffer import RollingContext, is_english
from moderator.notes.events import Line, Section
from moderator.notes.evidence import Evidence, key_of
from moderator.notes.scribe import Scribe, quoted
from moderator.notes.sentences import Sentence
from moderator.notes.settings import WriterSettings
from moderator.notes.subjects import with_subject

# Loading the writer costs more than hearing a clip this short, so its notes do without.
SHORT_CLIP = 100.0


class Desk:
    """A line's id names the sentence it is about, so work that is done twice makes no second line."""

    def __init__(self, meeting: Meeting, settings: WriterSettings) -> None:
        self.meeting = meeting
        self.scribe = Scribe(settings)
        self.context = RollingContext(meeting, meeting.notes.section("note"))

    def written(self, evidence: Evidence) -> Line:
        meeting, is_note = self.meeting, evidence.section == "note"
        if not is_english(meeting):
            line = quoted(evidence)
        elif is_note and meeting.now < SHORT_CLIP:
            line = Scribe.copied(evidence) or quoted(evidence)
        else:
            line = self.scribe.write(evidence, [line.text for line in self.context.summary()])
        line = line if is_note else with_subject(line, evidence, meeting)
        return line.model_copy(update={"item": meeting.agenda.item_at(evidence.focus.start)})

    def is_new(self, line: str) -> bool:
        return line not in self.meeting.notes.lines and line not in self.meeting.notes.edited

    def has_line(self, sentence: Sentence, *sections: Section) -> bool:
        return not all(self.is_new(Evidence(section, sentence).id) for section in sections)

    def own_lines(self) -> list[Line]:
        """Those that the chair has not touched."""
        notes = self.meeting.notes
        return [line for line in notes.lines.values() if line.id not in notes.edited and key_of(line.id)]
