"""Hearing somebody open an item by name, as in "Next up, the booking system"."""

from collections import Counter
from collections.abc import Sequence

from moderator.agenda import cues
from moderator.agenda.model import AgendaItem
from moderator.agenda.passages import SENTENCE_END
from moderator.agenda.space import Space, stems_of

# The name must come within this many words of the cue, and hold this share of what is telling in the title.
REACH = 12
SHARE_NAMED = 0.6


class Announcements:
    def __init__(self, space: Space, items: Sequence[AgendaItem]) -> None:
        titles = [space.weighted_words(item.title) for item in items]
        listings = Counter(word for title in titles for word in title)
        self._titles = [{word: weight / listings[word] for word, weight in title.items()} for title in titles]

    def item_opened(self, text: str) -> int | None:
        """None too where several are announced, since that is the agenda being read out."""
        named: set[int] = set()
        for cue in cues.ANNOUNCING.finditer(text):
            before, after = text[: cue.start()], text[cue.end() :]
            sentence = f"{SENTENCE_END.split(before)[-1]} {SENTENCE_END.split(after)[0]}"
            if not cues.NOT_YET.search(sentence):
                named.update(self._named_in(set(stems_of(after)[:REACH])))
        return named.pop() if len(named) == 1 else None

    def _named_in(self, words: set[str]) -> list[int]:
        return [
            item
            for item, title in enumerate(self._titles)
            if sum(title.get(word, 0) for word in words) > SHARE_NAMED * sum(title.values())
        ]
