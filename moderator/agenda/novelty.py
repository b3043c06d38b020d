"""How a passage stands against the meeting's own earlier talk."""

from collections import defaultdict, deque

import numpy as np

from moderator.agenda.space import Floats, Heard, Space, unit

# About two and a half hours of passages.
REMEMBERED = 720
# Each view compares the last `width` passages with the talk that is at least `lag` passages old. The
# longer lags look back past the start of a tangent, which soon resembles itself.
VIEWS = ((1, 1), (1, 4), (1, 9), (2, 2), (2, 16), (2, 32), (4, 4), (4, 10), (7, 7))
DISTINCT_VIEWS = [0, 3, 6, 8]
WORD_LAGS = np.array([1, 4, 9, 16, 32])
STRETCH = 3
# The last features say who has the floor. That tells when an item changes, but drift is about what is said.
FLOOR_FEATURES = 4
_FADING = np.array([0.4, 0.15, 0.05], dtype=np.float32)
_WIDTHS = np.array([[age < width for age in range(7)] for width, _ in VIEWS], dtype=np.float32)


class Usual:
    """A running mean that forgets, so that each meeting is judged by its own habits."""

    def __init__(self, size: int) -> None:
        self.mean = np.zeros(size, dtype=np.float32)
        self._count = 0

    def surprise(self, values: Floats) -> Floats:
        difference: Floats = values - self.mean
        self._count += 1
        self.mean += difference / min(self._count, 60)
        return difference * (self._count > 1)


class Novelty:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._floor: dict[str, Floats] = defaultdict(lambda: np.zeros(3, dtype=np.float32))
        self._opened = 0.0
        self._count = 0
        self._recent: deque[Floats] = deque(maxlen=_WIDTHS.shape[1])
        # A ring: copying a megabyte for each passage would fragment the heap.
        self._stretches = np.zeros((REMEMBERED + 1, space.whitening.shape[1]), dtype=np.float32)
        self._vectors: deque[Floats] = deque(maxlen=9)
        self._manner = np.zeros_like(space.talk_mean)
        self._first_said: dict[str, int] = {}
        self._usual = Usual(3 * len(VIEWS) + 2 * len(WORD_LAGS) + len(DISTINCT_VIEWS))
        self._unevenness = Usual(len(VIEWS))

    def features(self, heard: Heard) -> Floats:
        self._recent.appendleft(heard.subject)
        recent = np.stack(self._recent)
        views = unit(_WIDTHS[:, : len(recent)] @ recent)
        stretch = unit(recent[:STRETCH].sum(axis=0))
        familiarity = np.concatenate(
            [self._of_subject(views, stretch), self._of_words(heard.words), self._of_manner(heard.vector)]
        )
        opened, self._opened = self._opened, heard.opens
        surprise = self._usual.surprise(familiarity)
        self._unevenness.surprise(np.abs(surprise[: len(VIEWS)]))
        self._count += 1
        return np.concatenate(
            [
                familiarity,
                surprise,
                self._unevenness.mean[DISTINCT_VIEWS],
                heard.kinds,
                heard.cues,
                [heard.opens, opened],
                self._stock_subjects(views[DISTINCT_VIEWS]),
                [np.log(min(self._count, 100)), np.log1p(sum(heard.words.values()))],
                self._count > WORD_LAGS,
                self._of_floor(heard.passage.speakers),
            ],
            dtype=np.float32,
        )

    def _stock_subjects(self, views: Floats) -> Floats:
        """How clearly talk is about some known subject, at work and outside it. It is a yardstick: talk
        that is clearly about something, and is like no item, has left the agenda."""
        likeness, at_work = self._space.subjects @ views.T, self._space.at_work
        return np.concatenate([likeness[at_work].max(axis=0), likeness[~at_work].max(axis=0)])

    def _of_floor(self, speakers: dict[str, float]) -> list[float]:
        """How far those speaking now are those who have been: just now, lately and for minutes."""
        held = sum((share * self._floor[speaker] for speaker, share in speakers.items()), np.zeros(3))
        for speaker, shares in self._floor.items():
            shares += _FADING * (speakers.get(speaker, 0.0) - shares)
        shift = sum(abs(shares[0] - shares[2]) for shares in self._floor.values())
        return [*held, shift]

    def _of_subject(self, views: Floats, stretch: Floats) -> Floats:
        latest = self._count % len(self._stretches)
        self._stretches[latest] = stretch
        likeness = np.roll(views @ self._stretches[: self._count + 1].T, -latest - 1, axis=1)
        found = np.zeros((3, len(VIEWS)), dtype=np.float32)
        for view, (_, lag) in enumerate(VIEWS):
            if len(old := likeness[view, :-lag]):
                best = np.sort(old)[-3:]
                found[:, view] = best.sum() / len(best), old.sum() / len(old), old[-4:].max()
        return found.ravel()

    def _of_manner(self, vector: Floats) -> Floats:
        """With manner of speech left in, against all the talk before the last few passages."""
        if len(self._vectors) == self._vectors.maxlen:
            self._manner = 0.99 * self._manner + self._vectors[-1]
        self._vectors.appendleft(vector - self._space.talk_mean)
        recent = np.stack(self._vectors)[: _WIDTHS.shape[1]]
        return np.asarray(unit(_WIDTHS[DISTINCT_VIEWS, : len(recent)] @ recent) @ unit(self._manner))

    def _of_words(self, words: dict[str, float]) -> Floats:
        ages = np.array([self._count - self._first_said.setdefault(word, self._count) for word in words])
        weights = np.array(list(words.values()), dtype=np.float32)
        known = ages >= WORD_LAGS[:, None]
        return np.concatenate([known @ weights / (weights.sum() + 1), np.sqrt(known @ weights**3) / 2])
