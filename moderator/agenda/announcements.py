"""Hearing somebody open an item by name, as in "Next up, the booking system"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from moderator.agenda import cues
from moderator.agenda.jargon import LEAST_RARITY
from moderator.agenda.model import AgendaItem
from moderator.agenda.passages import SENTENCE_END
from moderator.agenda.space import Space, stem, stems_of, words_of

# The name must come within this many words of the cue, and hold this share of what is telling in the title.
REACH = 12
SHARE_NAMED = 0.7
# With no cue, it takes this share of a title that has several telling words.
SHARE_QUOTED = 0.8
# Recognisers misspell the names of products and places. Short words are too often near one another.
SPELLING_LIKENESS, SHORTEST_MISSPELT = 0.85, 6


class Announcements:
    def __init__(self, space: Space, items: Sequence[AgendaItem]) -> None:
        titles = [
            space.weighted_words(cues.TREATMENT.sub("", item.title)) or space.weighted_words(item.title)
            for item in items
        ]
        listings = Counter(word for title in titles for word in title)
        self._titles = [{word: weight / listings[word] for word, weight in title.items()} for title in titles]
        self._every_word = [set(stems_of(item.title)) for item in items]
        self._rare = [
            word.lower()
            for item, title in zip(items, titles, strict=True)
            for word in words_of(item.title)
            if word.isalpha() and len(word) >= SHORTEST_MISSPELT and title.get(stem(word), 0) > LEAST_RARITY
        ]
        self._first = next((n for n, item in enumerate(items) if not cues.OPENING.search(item.title)), None)

    def item_opened(self, text: str) -> int | None:
        """None too where several are announced, since that is the agenda being read out."""
        named = {item for after in _after(cues.ANNOUNCING, text) for item in self._named_in(after)}
        named.update(item for sentence in SENTENCE_END.split(text) for item in self._named_alone(sentence))
        if not named and any(_after(cues.FIRST_ITEM, text)):
            return self._first
        return named.pop() if len(named) == 1 else None

    def items_quoted(self, text: str) -> list[int]:
        return [
            item for item in self._holding(set(stems_of(text)), SHARE_QUOTED) if len(self._titles[item]) > 1
        ]

    def _named_in(self, text: str) -> list[int]:
        said = [word.lower() for word in words_of(text)[:REACH]]
        meant = [name for word in said for name in get_close_matches(word, self._rare, 1, SPELLING_LIKENESS)]
        return self._holding(set(map(stem, said + meant)), SHARE_NAMED)

    def _named_alone(self, sentence: str) -> list[int]:
        if not (turning := cues.TURNING.match(sentence)):
            return []
        words = set(stems_of(sentence[turning.end() :]))
        return [item for item in self._holding(words, SHARE_NAMED) if words <= self._every_word[item]]

    def _holding(self, words: set[str], share: float) -> list[int]:
        return [
            item
            for item, title in enumerate(self._titles)
            if sum(title.get(word, 0) for word in words) > share * sum(title.values())
        ]


def _after(phrases: re.Pattern[str], text: str) -> Iterator[str]:
    """What follows each of `phrases`, unless its sentence puts the matter off."""
    for cue in phrases.finditer(text):
        before, after = text[: cue.start()], text[cue.end() :]
        if not cues.NOT_YET.search(f"{SENTENCE_END.split(before)[-1]} {SENTENCE_END.split(after)[0]}"):
            yield after
