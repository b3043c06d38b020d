"""The rare words that a meeting has made its own. Talk that goes on using them is detail, and not drift."""

from collections.abc import Collection, Iterable, Sequence

from moderator.agenda.events import Tangent
from moderator.agenda.space import Heard, stems_of

LEAST_RARITY = 0.8


class Jargon:
    def __init__(self) -> None:
        self._first_said: dict[str, float] = {}
        self._names: set[str] = set()

    def hear(self, heard: Heard) -> None:
        self._names.update(word for speaker in heard.passage.speakers for word in stems_of(speaker))
        for word in _rare(heard):
            self._first_said.setdefault(word, heard.passage.start)

    def used_in(self, talk: Sequence[Heard], tangents: Collection[Tangent]) -> set[str]:
        """The terms in `talk` that earlier talk brought in. Tangents bring in none."""
        said = {word for heard in talk for word in _rare(heard)} - self._names
        return {
            word
            for word in said
            if (first := self._first_said[word]) < talk[0].passage.start
            and not any(tangent.start <= first < tangent.end for tangent in tangents)
        }


def _rare(heard: Heard) -> Iterable[str]:
    return (word for word, rarity in heard.words.items() if rarity > LEAST_RARITY)
