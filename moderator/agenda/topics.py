"""Finding and naming the topics of a meeting that has no agenda."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence

from moderator.agenda import wording
from moderator.agenda.boundaries import AHEAD, Boundaries
from moderator.agenda.breaks import is_on_break, resumed_at
from moderator.agenda.ear import Ear
from moderator.agenda.events import ItemOpened, TopicFound
from moderator.agenda.grading import DISCUSSED_SECONDS, level
from moderator.agenda.naming import key_phrases
from moderator.agenda.networks import REVISABLE
from moderator.agenda.passages import Passage
from moderator.agenda.space import PROCEDURE, Heard
from moderator.events import Closing, Event
from moderator.meeting import Meeting

# A change of topic is settled once this many passages have followed it.
SETTLING = AHEAD + 1
LEAST_CHANCE = 0.3
SHORTEST_TOPIC = 4
# A topic is named again as more of it is heard.
NAMED_AFTER = (12, 30)


class TopicFinder:
    doubts_item = False

    def __init__(self, meeting: Meeting, ear: Ear) -> None:
        self._agenda, self._ear = meeting.agenda, ear
        self._boundaries = Boundaries(ear)
        self._talk: deque[Heard] = deque(maxlen=REVISABLE)

    def recall(self, passage: Passage) -> None:
        self._talk.append(self._ear.hear(passage))
        self._boundaries.hear(self._talk[-1])

    def hear(self, passage: Passage) -> Iterator[Event]:
        self.recall(passage)
        agenda, talk = self._agenda, list(self._talk)
        if is_on_break(agenda) and agenda.moves:
            if (since := resumed_at(agenda, talk)) is not None:
                yield ItemOpened(item=agenda.moves[-2][1], since=since)
        elif agenda.current is None:
            if len(talk) >= 3 and all(heard.kinds[PROCEDURE] < 0.5 for heard in talk[-3:]):
                yield from self._open(talk[-3:])
        elif agenda.current in agenda.found:
            talk = [heard for heard in talk if heard.passage.start >= agenda.moves[-1][0]]
            if len(talk) > SHORTEST_TOPIC + SETTLING and self._boundaries.chance > LEAST_CHANCE:
                yield from self._open(talk[-SETTLING - 1 :])
            elif len(talk) in NAMED_AFTER:
                yield self._named(agenda.current, talk)

    def react(self, event: Event) -> Iterator[Event]:
        if isinstance(event, Closing) and not self._agenda.items and self._talk:
            yield from self._open(self._talk)

    def levels(self, start: float, end: float) -> list[int]:
        seconds: Counter[int | None] = Counter()
        for heard in self._talk:
            seconds[self._agenda.item_at(heard.passage.start)] += round(
                heard.passage.seconds_within(start, end)
            )
        return [
            level(seconds[item], seconds.total()) if seconds[item] > DISCUSSED_SECONDS else 0
            for item in range(len(self._agenda.items))
        ]

    def _open(self, talk: Sequence[Heard]) -> Iterator[Event]:
        item = len(self._agenda.items)
        yield self._named(item, talk)
        yield ItemOpened(item=item, since=talk[0].passage.start)

    def _named(self, item: int, talk: Sequence[Heard]) -> TopicFound:
        speakers = {speaker for heard in self._talk for speaker in heard.passage.speakers}
        title = wording.listed(key_phrases(self._ear, talk, speakers)) or f"topic {item + 1}"
        turns = sorted({turn for heard in talk for turn in heard.passage.turns})
        return TopicFound(item=item, title=title[0].upper() + title[1:], turns=turns)
