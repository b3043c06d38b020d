"""Running the agenda stage over the model-written meetings that it was not trained on."""

from benchmarks.scripted_agenda import WORKPLACE
from moderator.agenda.events import AgendaSet
from moderator.agenda.model import AgendaItem
from moderator.agenda.stage import AgendaStage
from moderator.events import Closing, Passing, Tick
from moderator.meeting import Meeting
from moderator.sources.cue import Cue
from moderator.sources.playback import transcript_events
from moderator.stage import StageRunner
from moderator.training.relevance.labelled import paced_turns
from moderator.training.relevance.material import read_scenes


def scenes(name):
    """The agenda's items, and the lines of each scene in the order spoken."""
    agenda, talk = read_scenes(WORKPLACE / f"{name}.md").values()
    return [AgendaItem(title=scene.title, owner=scene.owner) for scene in agenda], [
        scene.lines for scene in talk
    ]


class Room:
    """A stage, with the log that a journal would keep."""

    def __init__(self, items, *events, **settings):
        self.log = [AgendaSet(items=items), *events]
        self.settings = settings
        self.rebuild()

    def rebuild(self):
        stored = [event for event in self.log if not isinstance(event, Passing)]
        self.runner = StageRunner(lambda meeting: AgendaStage(meeting, **self.settings), Meeting.of(stored))
        self.meeting, self.agenda = self.runner.meeting, self.runner.meeting.agenda

    def send(self, event):
        event = event.model_copy(update={"at": max(event.at, self.meeting.now)})
        self.log += [event, *self.runner.feed(event)]

    def say(self, *scenes):
        """Speak at 150 words a minute, and give the start and the end."""
        start = self.meeting.now
        turns = paced_turns(line for lines in scenes for line in lines)
        cues = [Cue(turn.speaker, start + turn.start, start + turn.end, turn.text) for turn in turns]
        for event in transcript_events(cues, self.meeting.next_turn_id):
            if event.at > start:
                self.send(event)
        return start, self.meeting.now

    def wait(self, seconds):
        for _ in range(seconds):
            self.send(Tick(at=self.meeting.now + 1))

    def close(self):
        self.send(Closing())

    def nudges(self, kind="off_agenda"):
        return [nudge for nudge in self.agenda.nudges.values() if nudge.kind == kind]

    def opened(self):
        return [item for _, item in self.agenda.moves]
