"""The agenda stage: follows the open item, grades relevance and keeps time."""

from collections import Counter, deque
from collections.abc import Iterator

import numpy as np

from moderator.agenda.events import ItemOpened, Relevance
from moderator.agenda.manner import MANNERS
from moderator.agenda.model import Strictness
from moderator.agenda.passages import Passage, PassageCutter
from moderator.agenda.timers import Timers
from moderator.events import Closing, Event, Tick, Turn
from moderator.inference.models import Model
from moderator.inference.sentences import ENGLISH, sentence_encoder
from moderator.meeting import Meeting

MODELS: tuple[Model, ...] = (ENGLISH,)
WINDOW = 300.0


class AgendaStage:
    def __init__(self, meeting: Meeting, strictness: Strictness = "gentle") -> None:
        self._meeting = meeting
        self._cutter = PassageCutter()
        self._recent: deque[Passage] = deque(maxlen=4)
        self._timers = Timers(meeting.agenda, MANNERS[strictness])

    def handle(self, event: Event) -> Iterator[Event]:
        if isinstance(event, Turn) and self._meeting.agenda.items:
            for passage in self._cutter.add(event):
                yield from self._follow(passage)
        if isinstance(event, Tick | Turn) and (nudge := self._timers.due(self._meeting.now)):
            yield nudge
        if isinstance(event, Turn | Closing):
            yield from self._windows(closing=isinstance(event, Closing))

    def _follow(self, passage: Passage) -> Iterator[Event]:
        agenda, encoder = self._meeting.agenda, sentence_encoder()
        self._recent.append(passage)
        talk = encoder.vectors([each.text for each in self._recent]).mean(axis=0)
        scores = encoder.vectors([item.title for item in agenda.items]) @ talk
        best = int(np.argmax(scores))
        if scores[best] > (0.1 if agenda.current is None else scores[agenda.current] + 0.05):
            yield ItemOpened(item=best, since=self._recent[len(self._recent) // 2].start)

    def _windows(self, closing: bool) -> Iterator[Event]:
        agenda, now = self._meeting.agenda, self._meeting.now
        while (start := len(agenda.relevance) * WINDOW) < now and (closing or start + WINDOW <= now):
            end = min(start + WINDOW, now)
            seconds = Counter(agenda.item_at(second) for second in range(int(start), int(end)))
            levels = [
                sum(seconds[item] > least for least in (30, 90, 180)) for item in range(len(agenda.items))
            ]
            yield Relevance(start=start, end=end, levels=levels)
