"""What the agenda benchmarks share: running the stage as a replay does, and the plain cosine baseline."""

import argparse
from pathlib import Path

import numpy as np

from moderator.agenda.events import AgendaSet
from moderator.agenda.passages import passages_of
from moderator.agenda.space import unit
from moderator.agenda.stage import AgendaStage
from moderator.events import Closing, Language, Turn
from moderator.inference.sentences import ENGLISH, MULTILINGUAL, sentence_encoder
from moderator.meeting import Meeting
from moderator.sources.cue import Cue
from moderator.sources.playback import transcript_events
from moderator.stage import StageRunner
from moderator.training.relevance.vector_cache import cache_vectors

# A nudge this long after a tangent's end still counts as catching it.
LATE_SECONDS = 15


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, help="a folder made by `moderator train relevance`")
    parser.add_argument("--nudges", default="gentle", choices=["quiet", "gentle", "strict"])
    parser.add_argument("--cache", type=Path, help="keep sentence vectors in this folder between runs")
    options = parser.parse_args()
    if options.cache:
        cache_vectors(options.cache, ENGLISH)
    return options


def cues_of(turns):
    return [Cue(turn.speaker, turn.start, turn.end, turn.text) for turn in turns]


def moderated(items, cues, options, language="en"):
    """The meeting, once the agenda stage has heard all of it."""
    meeting = Meeting.of([AgendaSet(items=items), Language(language=language)])
    runner = StageRunner(lambda begun: AgendaStage(begun, options.nudges, options.model), meeting)
    for event in transcript_events(cues):
        runner.feed(event)
    runner.feed(Closing(at=meeting.now))
    return meeting


def drift_nudges(meeting):
    return [nudge for nudge in meeting.agenda.nudges.values() if nudge.kind == "off_agenda"]


def cosines(items, cues, width=5, language="en"):
    """The passages, and for each the cosine of the last `width` of them with every item's title."""
    encoder = sentence_encoder(ENGLISH if language == "en" else MULTILINGUAL)
    passages = passages_of(event for event in transcript_events(cues) if isinstance(event, Turn))
    vectors = encoder.vectors([passage.text for passage in passages])
    recent = [vectors[max(0, end - width) : end].sum(axis=0) for end in range(1, len(vectors) + 1)]
    return passages, unit(np.stack(recent)) @ encoder.vectors([item.title for item in items]).T


def cosine_alarms(passages, likeness, threshold, cool_down=120):
    """The times at which talk is less like every title than `threshold`."""
    alarms = []
    for passage, best in zip(passages, likeness.max(axis=1), strict=True):
        if best < threshold and passage.end > 60 and not (alarms and passage.end - alarms[-1] < cool_down):
            alarms.append(passage.end)
    return alarms


def first_within(times, start, end):
    return next((time for time in times if start <= time <= end + LATE_SECONDS), None)
