"""How well a passage matches what the agenda says about each item."""

import re
from collections import Counter, deque
from collections.abc import Callable, Sequence

import numpy as np

from moderator.agenda import cues
from moderator.agenda.model import AgendaItem
from moderator.agenda.space import Floats, Heard, Space, stems_of, unit

MOST_DETAILS = 16
WIDTHS = (1, 3, 7)
MEASURES = 2 * len(WIDTHS) + 3
# The feature that says how much more like an item the latest passage's subject is than like the others.
SUBJECT_LEAD = MEASURES + len(WIDTHS)
# The last features do not say what a passage is about: an owner being named, and facts about the item.
FACTS = 6
_WINDOWS = np.array([[age < width for age in range(max(WIDTHS))] for width in WIDTHS], dtype=np.float32)


def is_open_ended(item: AgendaItem) -> bool:
    """Whether the agenda leaves the item's subject to those present."""
    return bool(cues.ANYTHING_GOES.search(item.title) or cues.ANY_WORK.fullmatch(item.title))


class Matcher:
    def __init__(self, space: Space, encode: Callable[[str], Floats], items: Sequence[AgendaItem]) -> None:
        self._space, self._encode = space, encode
        self._recent: deque[Heard] = deque(maxlen=max(WIDTHS))
        self._said: Counter[str] = Counter()
        self._heard = 0
        self._usual = np.zeros((0, MEASURES), dtype=np.float32)
        self._mentions = np.zeros(0, dtype=np.float32)
        self.describe(items)

    def describe(self, items: Sequence[AgendaItem]) -> None:
        """Items may be added or gain details; those already known keep their positions."""
        texts = [[item.title, *item.details[:MOST_DETAILS]] for item in items]
        parts = [np.stack([self._encode(text) for text in item]) for item in texts]
        parts = [np.vstack([each, unit(each.sum(axis=0))]) if len(each) > 1 else each for each in parts]
        self._first_parts = np.cumsum([0, *map(len, parts[:-1])])
        self._vectors = np.concatenate(parts)
        self._subjects = self._space.expanded_subjects(self._vectors)
        self._words = [self._space.weighted_words(" ".join(item)) for item in texts]
        self._listings = Counter(word for words in self._words for word in words)
        self._owners = [_names(item.owner or "") for item in items]
        self._titles = [set(stems_of(item.title)) for item in items]
        self._facts = np.array(
            [
                [bool(item.owner), is_open_ended(item), number == 0, number == len(items) - 1, 1 / len(items)]
                for number, item in enumerate(items)
            ],
            dtype=np.float32,
        )
        added = len(items) - len(self._usual)
        self._usual = np.pad(self._usual, ((0, added), (0, 0)))
        self._mentions = np.pad(self._mentions, (0, added))

    def features(self, heard: Heard) -> Floats:
        """One row an item."""
        self._recent.appendleft(heard)
        measures = np.concatenate([self._by_meaning(), self._by_words(heard.words)], axis=1)
        against_all = measures - measures.mean(axis=0)
        ranked = np.sort(measures, axis=0)
        rival = np.where(measures == ranked[-1], ranked[-2] if len(ranked) > 1 else 0, ranked[-1])
        # Some titles resemble all of a meeting's talk, and others none of it.
        unusual = measures - self._usual
        self._heard += 1
        self._usual += unusual / min(self._heard + 4, 120)
        return np.concatenate(
            [measures, against_all, measures - rival, unusual, self._by_owner(heard), self._facts],
            axis=1,
            dtype=np.float32,
        )

    def _by_meaning(self) -> Floats:
        windows = _WINDOWS[:, : len(self._recent)]
        vectors = unit(windows @ np.stack([heard.vector for heard in self._recent]))
        subjects = unit(windows @ np.stack([heard.subject for heard in self._recent]))
        likeness = np.concatenate([self._vectors @ vectors.T, self._subjects @ subjects.T], axis=1)
        return np.maximum.reduceat(likeness, self._first_parts)

    def _by_words(self, said: dict[str, float]) -> Floats:
        """The item's words that were just said; the same, favouring first mentions; and a fading sum."""
        found = np.zeros((len(self._words), 3), dtype=np.float32)
        for word in (word for word in said if word in self._listings):
            self._said[word] += 1
            for item, words in enumerate(self._words):
                if word in words:
                    weight = words[word] / self._listings[word] / len(words) ** 0.25
                    found[item, :2] += weight, weight / self._said[word] ** 0.5
        self._mentions = 0.8 * self._mentions + 0.4 * found[:, 0]
        found[:, 2] = self._mentions
        return np.tanh(found)

    def _by_owner(self, heard: Heard) -> Floats:
        """The share of the passage spoken by each item's owner, the share spoken by somebody whom the
        title names, and whether the passage names the owner."""
        found = np.zeros((len(self._owners), 3), dtype=np.float32)
        for speaker, share in heard.passage.speakers.items():
            if names := set(stems_of(speaker)):
                found[:, 1] += [share * len(names & title) / len(names) for title in self._titles]
        if any(self._owners):
            named = _names(heard.passage.text)
            speakers = [(_names(speaker), share) for speaker, share in heard.passage.speakers.items()]
            for item, owner in enumerate(self._owners):
                found[item, ::2] = (
                    sum(share for names, share in speakers if names & owner),
                    bool(owner & named),
                )
        return found


def _names(text: str) -> set[str]:
    return {word for word in re.findall(r"[^\W\d_]{2,}", text) if word[0].isupper()}
