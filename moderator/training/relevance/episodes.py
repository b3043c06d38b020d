"""Augmentation: TCR's added, removed and synthetic topics, reordered agendas, and spliced-in tangents."""

import random
from collections.abc import Iterator
from dataclasses import replace

from moderator.agenda.model import AgendaItem
from moderator.agenda.space import Heard, stems_of
from moderator.training.relevance.labelled import ASIDE, BEFORE_OPENING, TANGENT, UNLABELLED
from moderator.training.relevance.library import WRITTEN, Episode, Library, Takes

OPEN_ENDED = ("Updates", "Any other business", "AOB", "Round table", "Announcements")
SYNTHETIC = "Synthetic"


class Composer:
    def __init__(self, library: Library, chance: random.Random) -> None:
        self._library, self._chance = library, chance
        self._written_items = [takes for meeting in library.meetings.values() for takes in meeting]

    def episodes(self, variants: int) -> Iterator[Episode]:
        """`variants` of each recorded meeting, the first as it was, and more of each written one."""
        for recorded in self._library.recorded:
            yield recorded
            for _ in range(variants - 1):
                yield self._varied(recorded)
        for _ in range(len(self._library.recorded) * variants // 8):
            yield self._varied(self._synthetic())
        for meeting in self._library.meetings.values():
            # Real items run for minutes, so meetings with longer scenes are used more.
            for _ in range(variants * max(1, sum(len(takes.whole[0]) for takes in meeting) ** 2 // 190)):
                yield self._workplace(meeting)

    def _sometimes(self, share: float) -> bool:
        return self._chance.random() < share

    def _varied(self, original: Episode) -> Episode:
        episode = replace(
            original, items=[*original.items], heard=[*original.heard], labels=[*original.labels]
        )
        if len(episode.items) > 2 and self._sometimes(0.25):
            self._remove_topic(episode)
        if len(episode.items) > 2 and self._sometimes(0.2):
            self._nest_topics(episode)
        if self._sometimes(0.3):
            episode.items = [self._shortened(item) for item in episode.items]
        if self._sometimes(0.8 if episode.kind == SYNTHETIC else 0.25):
            kin = [
                each for each in self._library.recorded if each.kind == episode.kind
            ] or self._library.recorded
            self._add_topics(episode, [item for each in kin for item in each.items])
        if self._sometimes(0.6 if episode.kind == SYNTHETIC else 0.3):
            _reorder(episode, self._chance.sample(range(len(episode.items)), len(episode.items)))
        self._interrupt(episode, first=12, gaps=(18, 50))
        if self._sometimes(0.3):
            self._greet(episode)
        return episode

    def _synthetic(self) -> Episode:
        """Two to five topics from different meetings, back to back."""
        episode = Episode(SYNTHETIC, SYNTHETIC, [], [], [])
        recorded = self._library.recorded
        for source in self._chance.sample(recorded, min(len(recorded), self._chance.randint(2, 5))):
            label = self._chance.choice(source.labels)
            if label >= 0:
                heard = [each for each, own in zip(source.heard, source.labels, strict=True) if own == label]
                _insert(
                    episode, len(episode.heard), heard[: self._chance.randint(25, 80)], len(episode.items)
                )
                episode.items.append(source.items[label])
        return episode if episode.items else recorded[0]

    def _workplace(self, meeting: list[Takes]) -> Episode:
        chance, scenes = self._chance, self._library.scenes
        topics = chance.sample(meeting, len(meeting))
        if self._sometimes(0.3):
            # What is a tangent in one meeting is on the agenda of another.
            pool = chance.choice(
                [self._written_items] * 2 + [scenes["Work that is on no agenda"], scenes["Small talk"]]
            )
            if (guest := chance.choice(pool)) not in topics:
                topics.insert(chance.randrange(len(topics) + 1), guest)
        owners = self._sometimes(0.5)
        # An item is not always led by the person it is listed under.
        leaders = [(chance.choice(topics) if self._sometimes(0.25) else takes).item.owner for takes in topics]
        items = [
            AgendaItem(title=takes.item.title, owner=leader if owners else None)
            for takes, leader in zip(topics, leaders, strict=True)
        ]
        episode = Episode(WRITTEN, meeting[0].group, items, [], [])
        for item, takes in enumerate(topics[: -1 if self._sometimes(0.3) else None]):
            _insert(episode, len(episode.heard), self._take(takes, announced=0.7), item)
        if self._sometimes(0.2):
            self._revisit(episode)
        self._interrupt(episode, first=5, gaps=(7, 30))
        if self._sometimes(0.1):
            items[chance.randrange(len(items))] = AgendaItem(title=chance.choice(OPEN_ENDED))
        if self._sometimes(0.2):
            self._add_topics(episode, [takes.item for takes in self._written_items])
        if self._sometimes(0.45):
            order = list(range(len(episode.items)))
            for _ in range(chance.choice([1, 1, 1, 6])):
                order.insert(chance.randrange(len(order)), order.pop(chance.randrange(len(order))))
            _reorder(episode, order)
        if self._sometimes(0.85):
            self._greet(episode)
        _insert(episode, len(episode.heard), self._scene("Goodbyes"), ASIDE)
        return episode

    def _take(self, takes: Takes, announced: float) -> list[Heard]:
        return self._chance.choice(takes.whole if self._sometimes(announced) else takes.unannounced)

    def _scene(self, group: str) -> list[Heard]:
        return self._take(self._chance.choice(self._library.scenes[group]), announced=0.6)

    def _greet(self, episode: Episode) -> None:
        for group in ["Procedure", "Small talk", "Procedure"][: self._chance.choice([1, 1, 1, 2, 3])]:
            heard = self._scene(group)
            _insert(episode, 0, heard[: self._chance.randint(1, 2 * len(heard))], BEFORE_OPENING)

    def _shortened(self, item: AgendaItem) -> AgendaItem:
        """Annotators write a sentence where an agenda has its two or three rarest words."""
        words = item.title.split()
        rarity = [sum(self._library.space.weighted_words(word).values()) for word in words]
        kept = sorted(sorted(range(len(words)), key=lambda at: -rarity[at])[: self._chance.randint(2, 3)])
        return item.model_copy(update={"title": " ".join(words[at] for at in kept)})

    def _add_topics(self, episode: Episode, pool: list[AgendaItem]) -> None:
        """Items that are never reached: a few as in TCR, or most of a long standing agenda."""
        standing = self._sometimes(0.5 if episode.kind == SYNTHETIC else 0.06)
        for _ in range(self._chance.randint(6, 20) if standing else self._chance.randint(1, 3)):
            if not _shares_words(item := self._chance.choice(pool), episode.items):
                order = list(range(len(episode.items)))
                order.insert(
                    self._chance.randint(0, len(order)) if self._sometimes(0.5) else len(order), len(order)
                )
                episode.items.append(item)
                _reorder(episode, order)

    def _remove_topic(self, episode: Episode) -> None:
        gone = self._chance.randrange(len(episode.items))
        if kept := [position for position, label in enumerate(episode.labels) if label != gone]:
            episode.heard = [episode.heard[position] for position in kept]
            episode.labels = [episode.labels[position] for position in kept]
            _reorder(episode, [item for item in range(len(episode.items)) if item != gone])

    def _nest_topics(self, episode: Episode) -> None:
        """Neighbouring topics become the points of one long item."""
        first = self._chance.randrange(len(episode.items) - 1)
        nested = range(first, min(len(episode.items), first + self._chance.randint(2, 4)))
        title, *details = (self._shortened(episode.items[item]).title for item in nested)
        episode.items[first] = AgendaItem(title=title, details=details)
        episode.labels = [first if label in nested else label for label in episode.labels]
        _reorder(episode, [item for item in range(len(episode.items)) if item not in nested[1:]])

    def _revisit(self, episode: Episode) -> None:
        item = self._chance.choice(episode.labels)
        end = len(episode.labels) - episode.labels[::-1].index(item)
        start = end - episode.labels.count(item) // 2
        heard = episode.heard[start:end]
        del episode.heard[start:end], episode.labels[start:end]
        _insert(episode, len(episode.heard), heard, item)

    def _interrupt(self, episode: Episode, first: int, gaps: tuple[int, int]) -> None:
        position = first + self._chance.randrange(gaps[1])
        while position <= len(episode.heard):
            if self._sometimes(0.25):
                heard, label = self._scene(self._chance.choice(["Jokes", "Jokes", "Procedure"])), ASIDE
            else:
                heard, label = self._tangent(episode), TANGENT
                # Talk most often wanders just as an item ends.
                labels = episode.labels
                ends = [
                    at
                    for at in range(position, min(position + 4, len(labels)))
                    if labels[at] != labels[at - 1]
                ]
                position = ends[0] if ends and self._sometimes(0.5) else position
            if episode.labels[position - 1] != BEFORE_OPENING:
                _insert(episode, position, self._voiced(heard, episode), label)
            position += len(heard) + self._chance.randint(*gaps)

    def _tangent(self, host: Episode) -> list[Heard]:
        chance, scenes = self._chance, self._library.scenes
        strangers = [each for each in self._library.recorded if each.series != host.series]
        if strangers and host.kind != SYNTHETIC and self._sometimes(0.05 if host.kind == WRITTEN else 0.8):
            kin = [each for each in strangers if each.kind == host.kind]
            source = chance.choice(kin if kin and self._sometimes(0.6) else strangers).heard
            length = chance.randint(10, 26) if self._sometimes(0.2) else chance.randint(5, 10)
            start = chance.randrange(max(1, len(source) - length))
            return source[start : start + length]
        pool = chance.choice([scenes["Small talk"], scenes["Work that is on no agenda"], self._written_items])
        pool = [
            each for each in pool if each.group != host.series and not _shares_words(each.item, host.items)
        ]
        return [
            passage
            for takes in chance.sample(pool, min(len(pool), chance.choice([1, 1, 1, 2, 3])))
            for passage in self._take(takes, announced=0 if takes.group in self._library.meetings else 0.6)
        ]

    def _voiced(self, heard: list[Heard], host: Episode) -> list[Heard]:
        """Under the names of the host's speakers."""
        return [
            replace(
                each, passage=replace(each.passage, speakers=self._chance.choice(host.heard).passage.speakers)
            )
            for each in heard
        ]


def _insert(episode: Episode, position: int, heard: list[Heard], label: int) -> None:
    episode.heard[position:position] = heard
    episode.labels[position:position] = [label] * len(heard)


def _reorder(episode: Episode, order: list[int]) -> None:
    episode.items = [episode.items[item] for item in order]
    moved = {old: new for new, old in enumerate(order)}
    episode.labels = [label if label < 0 else moved.get(label, UNLABELLED) for label in episode.labels]


def _shares_words(item: AgendaItem, agenda: list[AgendaItem]) -> bool:
    """Whether most of the item's title is already in the title of one on the agenda."""
    stems = set(stems_of(item.title))
    return any(2 * len(stems & set(stems_of(other.title))) >= len(stems) for other in agenda)
