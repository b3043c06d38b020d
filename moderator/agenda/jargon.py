"""The rare words that a meeting has made its own. Talk that goes on using them is detail, and not drift."""

from collections.abc import Collection, Iterable, Sequence

from moderator.agenda.events import Tangent
from moderator.agenda.model import AgendaItem
from moderator.agenda.space import Heard, Space, stems_of

LEAST_RARITY = 0.8


class Jargon:
    def __init__(self, space: Space, items: Sequence[AgendaItem]) -> None:
        self._space = space
        self._first_said: dict[str, float] = {}
        self._names: set[str] = set()
        self.describe(items)

    def describe(self, items: Sequence[AgendaItem]) -> None:
        agenda = " ".join(text for item in items for text in (item.title, *item.details))
        self._first_said |= dict.fromkeys(_rare(self._space.weighted_words(agenda)), -1.0)

    def hear(self, heard: Heard) -> None:
        self._names.update(word for speaker in heard.passage.speakers for word in stems_of(speaker))
        for word in _rare(heard.words):
            self._first_said.setdefault(word, heard.passage.start)

    def used_in(self, talk: Sequence[Heard], tangents: Collection[Tangent]) -> set[str]:
        """The terms in `talk` that the agenda or earlier talk brought in. Tangents bring in none."""
        said = {word for heard in talk for word in _rare(heard.words)} - self._names
        return {
            word
            for word in said
            if (first := self._first_said[word]) < talk[0].passage.start
            and not any(tangent.start <= first < tangent.end for tangent in tangents)
        }


def _rare(words: dict[str, float]) -> Iterable[str]:
    return (word for word, rarity in words.items() if rarity > LEAST_RARITY)
