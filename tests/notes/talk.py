"""Small meetings for the tests of the notes. None of this is in the training material."""

from moderator.agenda.events import AgendaSet, ItemOpened
from moderator.agenda.model import AgendaItem
from moderator.events import Closing, Turn
from moderator.meeting import Meeting
from moderator.notes.evidence import gather
from moderator.notes.sentences import sentences_of
from moderator.notes.settings import DEFAULT_SETTINGS
from moderator.notes.stage import NotesStage
from moderator.sources.cue import Cue
from moderator.sources.playback import transcript_events
from moderator.stage import StageRunner

GARDEN = """
Maya Okafor: Morning, everyone. Can you all hear me?
Theo Brandt: Loud and clear.
Theo Brandt: The greenhouse heater failed twice in January and we lost about three hundred seedlings.
Lucia Ferro: The thermostat is fifteen years old and nobody makes spare parts for it any more.
Maya Okafor: Okay, then we replace the heater with a heat pump. Any objections?
Theo Brandt: Sounds good.
Lucia Ferro: The installer's quote is still sitting in my inbox.
Lucia Ferro: I'll forward it to the treasurer by Friday.
Theo Brandt: In a perfect world we'd build a second greenhouse as well.
Lucia Ferro: I already paid the water bill last week, by the way.
Maya Okafor: Let's move on to the plant sale.
Theo Brandt: Last year the plant sale raised four thousand euros, mostly from tomatoes and herbs.
Maya Okafor: Right, we'll hold the plant sale on Saturday.
Lucia Ferro: Agreed.
Theo Brandt: Should we charge an entrance fee?
Maya Okafor: No, that would just put people off.
Maya Okafor: Theo, can you design the posters before the twelfth?
Theo Brandt: Yes, will do.
Lucia Ferro: The car park is closed on Saturday because the council is resurfacing it.
Maya Okafor: Then scratch what I said. We'll hold the plant sale on Sunday instead.
Theo Brandt: Fine by me.
Lucia Ferro: Somebody needs to borrow the folding tables from the school.
Theo Brandt: We still don't know whether the insurance covers volunteers.
Maya Okafor: Thanks, everyone. Bye.
"""
AGENDA = AgendaSet(items=[AgendaItem(title="Greenhouse"), AgendaItem(title="Plant sale")])
SECONDS_A_TURN = 10


def events_of(script, seconds=SECONDS_A_TURN):
    rows = [row.split(": ", 1) for row in script.strip().splitlines()]
    cues = [
        Cue(who, place * seconds, (place + 1) * seconds - 1, text) for place, (who, text) in enumerate(rows)
    ]
    return list(transcript_events(cues))


def garden_events():
    """The second item is reported late, as the agenda stage does."""
    events = events_of(GARDEN)
    moves = [ItemOpened(at=30, item=0, since=20), ItemOpened(at=140, item=1, since=100)]
    return [AGENDA, *sorted([*events, *moves], key=lambda event: event.at)]


def turns_of(script):
    return [event for event in events_of(script) if isinstance(event, Turn)]


def evidence_of(section, script, index=-1, **facts):
    sentences = sentences_of(turns_of(script))
    return gather(section, sentences, index % len(sentences), **facts)


class Run:
    """A notes stage, and the log of all that went in and came out."""

    def __init__(self, log=(), settings=DEFAULT_SETTINGS):
        self.log = list(log)
        self._runner = StageRunner(lambda meeting: NotesStage(meeting, settings), Meeting.of(log))
        self.meeting = self._runner.meeting

    def feed(self, *events):
        for event in events:
            self.log += [event, *self._runner.feed(event)]
        return self

    def close(self):
        return self.feed(Closing(at=self.meeting.now))

    def lines(self, section):
        return self.meeting.notes.section(section)

    def text(self, *sections):
        lines = self.meeting.notes.lines.values()
        return " ".join(line.text for line in lines if not sections or line.section in sections)
