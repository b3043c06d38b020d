"""Running a transcript through the agenda and notes stages, for the benchmarks of the minutes."""

import argparse
from pathlib import Path

from moderator.agenda.events import AgendaSet
from moderator.agenda.reading import read_agenda
from moderator.agenda.stage import AgendaStage
from moderator.events import Closing
from moderator.meeting import Meeting
from moderator.notes.settings import DEFAULT_SETTINGS
from moderator.notes.stage import NotesStage
from moderator.sources.cue import Cue
from moderator.sources.playback import transcript_events
from moderator.sources.transcript import read_transcript
from moderator.stage import StageRunner
from moderator.training.corpus_meetings import turns_of_record


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    return parser


def minuted(cues, items=(), settings=DEFAULT_SETTINGS):
    agenda = StageRunner(AgendaStage, Meeting.of([AgendaSet(items=list(items))]))
    notes = StageRunner(
        lambda meeting: NotesStage(meeting, settings), Meeting.of([AgendaSet(items=list(items))])
    )
    for event in transcript_events(cues):
        for each in (event, *agenda.feed(event)):
            notes.feed(each)
    closing = Closing(at=agenda.meeting.now)
    for each in (*agenda.feed(closing), closing):
        notes.feed(each)
    return notes.meeting


def read_pair(folder):
    """The cues and agenda items of a folder that holds a transcript and an agenda."""
    return read_transcript(next(folder.glob("transcript.*"))), read_agenda(folder / "agenda.md").items


def cues_of_record(record):
    return [Cue(turn.speaker, turn.start, turn.end, turn.text) for turn in turns_of_record(record)]


def spread(records, count):
    """An even sample, or all of them."""
    if not count or count >= len(records):
        return records
    return [records[place * len(records) // count] for place in range(count)]


def percent(part, whole):
    return f"{100 * part / whole:.0f} % ({part}/{whole})" if whole else "none"
