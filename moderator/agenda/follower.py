"""What the networks make of each passage."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from moderator.agenda import grading
from moderator.agenda.announcements import Announcements
from moderator.agenda.ear import Ear
from moderator.agenda.jargon import Jargon
from moderator.agenda.matching import Matcher
from moderator.agenda.model import AgendaItem
from moderator.agenda.networks import REVISABLE, Listener, Tracker
from moderator.agenda.novelty import Novelty
from moderator.agenda.passages import Passage
from moderator.agenda.space import Floats, Heard

# The corpora's titles were written after their meetings and overlap, so training learns to distrust titles.
# Those of a real agenda deserve more when choosing the open item.
KEENNESS = 0.45


@dataclass
class Reading:
    """`off` is the chance that the passage is part of a tangent; the next few passages revise it."""

    heard: Heard
    matches: Floats
    off: float = 0.0

    @property
    def passage(self) -> Passage:
        return self.heard.passage


class Follower:
    def __init__(self, ear: Ear, items: Sequence[AgendaItem]) -> None:
        self.ear = ear
        self.readings: deque[Reading] = deque(maxlen=REVISABLE)
        self.tracker = Tracker(ear.folder, len(items), KEENNESS)
        # Drift and relevance were trained on this one's beliefs.
        self._as_trained = Tracker(ear.folder, len(items))
        self.drift = Listener(ear.folder / "drift.onnx")
        self._novelty = Novelty(ear.space)
        self._matcher = Matcher(ear.space, ear.vector, items)
        self.announcements = Announcements(ear.space, items)
        self.jargon = Jargon()

    def describe(self, items: Sequence[AgendaItem]) -> None:
        self._matcher.describe(items)
        self.announcements = Announcements(self.ear.space, items)
        self.tracker.resize(len(items))
        self._as_trained.resize(len(items))
        for reading in self.readings:
            reading.matches = np.pad(reading.matches, ((0, len(items) - len(reading.matches)), (0, 0)))

    def insist(self, item: int) -> None:
        self.tracker.insist(item)
        self._as_trained.insist(item)

    def read(self, passage: Passage) -> None:
        heard = self.ear.hear(passage)
        self.jargon.hear(heard)
        self.readings.append(Reading(heard, self._matcher.features(heard)))
        features = self._novelty.features(heard), self.readings[-1].matches, heard.subject
        self.tracker.step(*features)
        overview = self._as_trained.step(*features)
        for reading, chance in zip(reversed(self.readings), self.drift.step(overview), strict=False):
            reading.off = float(chance)

    def levels(self, start: float, end: float, left_out: Sequence[tuple[float, float]]) -> list[int]:
        """Each item's relevance to the talk from `start` to `end`, less the stretches `left_out`."""
        seconds = np.array([each.passage.seconds_within(start, end) for each in self.readings], np.float32)
        if not (inside := np.flatnonzero(seconds)).size:
            return [0] * (len(self.tracker.belief) - 1)
        for position in inside:
            passage = self.readings[position].passage
            seconds[position] *= not any(first <= passage.start < last for first, last in left_out)
        beliefs = self._as_trained.hindsight(len(self.readings))[inside, 1:]
        matches = np.stack([self.readings[position].matches for position in inside])
        return grading.grade(self.ear.folder, seconds[inside], beliefs, matches)
