"""Finding the sentences that answer a question: QMSum's "locate" step."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moderator.inference.text_encoders import RERANKER, text_encoder
from moderator.notes.evidence import MOST_CITED, turns_of
from moderator.notes.sentences import Sentence
from moderator.notes.words import length, stems, words

Floats = NDArray[np.float64]

WINDOW_WORDS = 50
RERANKED = 32
ANSWER_WORDS = 62
# How far, in words, a match makes the talk around it likelier to hold the answer.
REACH = 220

# Words that belong to asking about a meeting, and say nothing of the subject.
_ASKING = frozenset(
    stems("""
        summarize summarise summary discuss discussion talk mention decide decision agree conclude conclusion
        opinion view propose proposal suggest suggestion recommend meeting group team people tell happen
        regarding concerning issue topic point main whole overall member made make give general recap today
    """)
)
_CHATTY = re.compile(r"\b(?:i|you|we|my|our|your)\b|'", re.I)


def subject_of(question: str) -> list[str]:
    return list(dict.fromkeys(word for word in stems(question) if word not in _ASKING))


def fit(question: str, text: str) -> float:
    """How well `text` answers, on the reranker's scale."""
    return float(text_encoder(RERANKER)(question, text)[0])


def locate(search: Search) -> list[Sentence]:
    """For a question of fact: the best sentence first."""
    sentences, worth = search.sentences, search.worth()
    chosen: list[Sentence] = []
    for index in np.argsort(-worth, kind="stable")[:20]:
        if (
            sum(length(sentence.gist) for sentence in chosen) >= ANSWER_WORDS
            or worth[index] < worth.max() - 1.1
        ):
            break
        sentence = sentences[index]
        if (
            stems(sentence.gist)
            and length(sentence.gist) > 1
            and len(turns_of([*chosen, sentence])) <= MOST_CITED
        ):
            chosen.append(sentence)
    return chosen


class Search:
    """The question's words shortlist windows of talk, and for English a cross-encoder judges those.

    `titles` holds that of each sentence's agenda item.
    """

    def __init__(
        self, sentences: Sequence[Sentence], question: str, titles: Sequence[str], reranked: bool
    ) -> None:
        self.sentences, self.question, self.reranked = sentences, question, reranked
        terms = subject_of(question)
        self.said = [Counter(stems(sentence.text)) for sentence in sentences]
        self._counts = np.array([[said[term] for term in terms] for said in self.said], float)
        label_stems = {
            label: stems(label) for label in {*titles, *(sentence.speaker for sentence in sentences)}
        }
        labels = [
            label_stems[s.speaker] + label_stems[title] for s, title in zip(sentences, titles, strict=True)
        ]
        labelled = np.array([[term in label for term in terms] for label in labels], float)
        self._sizes = np.array([length(sentence.text) for sentence in sentences])
        windows = _windows(self._sizes)
        found = np.array([self._counts[w].sum(axis=0) + 0.5 * labelled[w].max(axis=0) for w in windows])
        rarity = np.log(1 + (len(windows) + 1) / ((found > 0).sum(axis=0) + 1))
        self._rarity = rarity / rarity.sum()
        self.matches = (self._counts > 0) @ self._rarity
        self.nearness = self._near_the_words()
        lexical = (found / (found + 1)) @ self._rarity
        regional = np.array([self.nearness[window].mean() for window in windows])
        self.relevance = np.full(len(sentences), -np.inf)
        self.coverage = 0.0
        for number in np.argsort(-(lexical + regional), kind="stable")[:RERANKED]:
            window = windows[number]
            score = (
                _relevance(question, sentences[window], titles[window.start])
                if reranked
                else 20 * lexical[number]
            )
            self.relevance[window] = np.maximum(self.relevance[window], score)
            around = [found[max(0, number - reach) : number + reach + 1].max(axis=0) > 0 for reach in (1, 8)]
            self.coverage = max(self.coverage, float(np.mean(around, axis=0) @ self._rarity))

    def discussed(self, broadly: bool) -> bool:
        """Either the question's rarer words come together somewhere, or a window plainly answers it.

        A broad question names its topic in words of its own, which no one window answers.
        """
        if not self.reranked:
            return self.coverage >= 0.2
        return bool(self.relevance.max() + 8 * self.coverage**2 >= (-7.5 if broadly else -5.2))

    def worth(self) -> Floats:
        """How much each sentence belongs in the answer."""
        asked = set(words(self.question))
        own = np.array(
            [
                0.35 * min(len(said), 8) / 8
                + 0.15 * (set(words(sentence.speaker)) <= asked)
                - 0.45 * sentence.text.endswith("?")
                - 0.5 * len(_CHATTY.findall(sentence.gist)) / max(6, int(size))
                for sentence, said, size in zip(self.sentences, self.said, self._sizes, strict=True)
            ]
        )
        # What follows the question's words is often the answer, in other words.
        replies = np.concatenate([[0], self.matches[:-1]])
        answers = np.maximum(self.relevance - self.relevance.max(), -12) / 7
        nearness = self.nearness / max(1e-9, self.nearness.max())
        worth: Floats = answers + 0.3 * nearness + 0.6 * self.matches + 0.3 * replies + own
        return worth

    def _near_the_words(self) -> Floats:
        centres = np.cumsum(self._sizes) - self._sizes / 2
        nearness = np.zeros(len(centres))
        for term, weight in enumerate(self._rarity):
            density = np.zeros(len(centres))
            for place in np.flatnonzero(self._counts[:, term]):
                density += np.exp(-np.abs(centres - centres[place]) / REACH)
            nearness += weight * density / (density + 1.5)
        return nearness


def _windows(sizes: NDArray[np.int64]) -> list[slice]:
    """Runs of whole sentences that overlap by about half."""
    ends = np.cumsum(sizes)
    starts = np.unique(np.searchsorted(ends, np.arange(0, ends[-1], WINDOW_WORDS // 2), side="right"))
    stops = np.searchsorted(ends, ends[starts] - sizes[starts] + WINDOW_WORDS) + 1
    return [slice(int(start), int(stop)) for start, stop in zip(starts, stops, strict=True)]


def _relevance(question: str, window: Sequence[Sentence], title: str) -> float:
    speakers = [sentence.speaker for sentence in window]
    text = " ".join(
        sentence.gist if sentence.speaker == previous else f"{sentence.speaker}: {sentence.gist}"
        for sentence, previous in zip(window, ["", *speakers], strict=False)
    )
    return fit(question, f"{title}. {text}" if title else text)
