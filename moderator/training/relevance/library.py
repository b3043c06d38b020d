"""All the training talk, cut into passages and heard once, ready to be composed into episodes."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from moderator.agenda import cues
from moderator.agenda.model import AgendaItem
from moderator.agenda.passages import Passage, passages_of
from moderator.agenda.space import PROCEDURE, SMALL_TALK, WORK, Heard, Space
from moderator.inference.sentences import sentence_encoder
from moderator.training.relevance.fit_space import Sample, fit_kinds, fit_opener, fit_space
from moderator.training.relevance.labelled import BEFORE_OPENING, UNLABELLED, LabelledMeeting, paced_turns
from moderator.training.relevance.material import FOLDER, Scene, read_scenes

FOLDS = 5
# The share of recorded passages from within a topic that the layers learn from.
RECORDED_SHARE = 0.3
WRITTEN = "Written"
KIND_OF_GROUP = {
    "Small talk": SMALL_TALK,
    "Remarks": SMALL_TALK,
    "Jokes": SMALL_TALK,
    "Procedure": PROCEDURE,
    "Goodbyes": PROCEDURE,
}
# Unlabelled talk at a meeting's start is its opening if it is no longer than this many passages.
LONGEST_OPENING = 12


@dataclass
class Episode:
    """A meeting as the networks hear it. A label is an item's position, or one of `labelled`'s marks."""

    kind: str
    series: str
    items: list[AgendaItem]
    heard: list[Heard]
    labels: list[int]


@dataclass(frozen=True)
class Takes:
    """One scene: as written, without its first line (which hands over), and each of those misheard."""

    item: AgendaItem
    group: str
    whole: list[list[Heard]]
    unannounced: list[list[Heard]]


@dataclass(frozen=True)
class Library:
    space: Space
    recorded: list[Episode]
    meetings: dict[str, list[Takes]]
    scenes: dict[str, list[Takes]]


@dataclass(frozen=True)
class _Lesson:
    """A passage that the space's layers learn from, unless it is in the fold that they will be used on."""

    fold: int
    passage: Passage
    kind: int
    opens: bool


def build_library(recorded: Sequence[LabelledMeeting], chance: random.Random) -> Library:
    cut = [each for meeting in recorded if (each := (meeting, *_labelled_passages(meeting)))[1]]
    meetings = read_scenes(*sorted(FOLDER.glob("meetings-*.md")))
    scenes = read_scenes(FOLDER / "chats.md", FOLDER / "lines.md")
    takes = {
        (group, scene.title): _takes(scene) for group, each in (meetings | scenes).items() for scene in each
    }
    # A written meeting's scenes share a fold; other scenes are spread over the folds.
    folds = {(group, title): _fold(group if group in meetings else title) for group, title in takes}
    titles = [item.title for meeting in recorded for item in meeting.items] + [title for _, title in takes]
    space = fit_space(
        [
            _sample(
                meeting.kind, meeting.id, [p for p, own in zip(passages, labels, strict=True) if own == label]
            )
            for meeting, passages, labels in cut
            for label in sorted(set(labels))
        ],
        [_sample(WRITTEN, "/".join(key), each[0]) for key, each in takes.items()],
        sentence_encoder().vectors(titles),
    )
    lessons = [
        _Lesson(
            folds[group, title], passage, KIND_OF_GROUP.get(group, WORK), group in meetings and not position
        )
        for (group, title), each in takes.items()
        for take in each[::2]
        for position, passage in enumerate(take)
    ]
    for meeting, passages, labels in cut:
        for passage, before, label in zip(passages[1:], labels, labels[1:], strict=False):
            if (opens := 0 <= label != before) or chance.random() < RECORDED_SHARE:
                lessons.append(_Lesson(_fold(meeting.id), passage, WORK, opens))
    # The networks must learn how the layers score talk that those were not trained on.
    *unseen, space = _with_layers(space, lessons)

    def hear(fold: int, passages: list[Passage]) -> list[Heard]:
        return [unseen[fold].hear(passage, sentence_encoder().vector(passage.text)) for passage in passages]

    def staged(group: str, scene: Scene) -> Takes:
        heard = [hear(folds[group, scene.title], take) for take in takes[group, scene.title]]
        return Takes(AgendaItem(title=scene.title, owner=scene.owner), group, heard[::2], heard[1::2])

    return Library(
        space,
        [
            Episode(m.kind, m.series, m.items, hear(_fold(m.id), passages), labels)
            for m, passages, labels in cut
        ],
        {group: [staged(group, scene) for scene in members] for group, members in meetings.items()},
        {group: [staged(group, scene) for scene in members] for group, members in scenes.items()},
    )


def _fold(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def _with_layers(space: Space, lessons: list[_Lesson]) -> Iterator[Space]:
    """One space fitted without each fold, then one fitted on everything."""
    texts = [lesson.passage.text for lesson in lessons]
    vectors = sentence_encoder().vectors(texts)
    phrasings = np.stack(list(map(space.phrasing, texts, vectors, map(cues.steering, texts), strict=True)))
    for fold in range(FOLDS + 1):
        kept = [position for position, lesson in enumerate(lessons) if lesson.fold != fold]
        kinds = fit_kinds(vectors[kept], [lessons[position].kind for position in kept])
        opener = fit_opener(phrasings[kept], [lessons[position].opens for position in kept])
        yield replace(space, kinds=kinds, opener=opener)


def _sample(kind: str, source: str, passages: list[Passage]) -> Sample:
    return Sample(kind, source, passages, sentence_encoder().vectors([each.text for each in passages]))


def _labelled_passages(meeting: LabelledMeeting) -> tuple[list[Passage], list[int]]:
    """A passage takes the label of the turn that it overlaps most."""
    passages, labels = passages_of(meeting.turns), []
    for passage in passages:
        turns = [meeting.turns[turn - 1] for turn in passage.turns]
        longest = max(turns, key=lambda turn: min(turn.end, passage.end) - max(turn.start, passage.start))
        labels.append(meeting.labels[longest.id - 1])
    opening = next((position for position, label in enumerate(labels) if label != UNLABELLED), 0)
    if opening <= LONGEST_OPENING:
        labels[:opening] = [BEFORE_OPENING] * opening
    return passages, labels


def _takes(scene: Scene) -> list[list[Passage]]:
    chance = random.Random(scene.title)
    noisy = [(speaker, misheard(text, chance)) for speaker, text in scene.lines]
    return [
        passages_of(paced_turns(lines))
        for spoken in (scene.lines, noisy)
        for lines in (spoken, spoken[1:] or spoken)
    ]


def misheard(text: str, chance: random.Random, rate: float = 0.15) -> str:
    """Some words lost, and some with a letter wrong, as a recogniser leaves them."""
    words = text.split()
    for position, word in enumerate(words):
        if position and chance.random() < rate:
            letter = chance.randrange(len(word))
            words[position] = chance.choice(
                ["", word[:letter] + chance.choice("aeinorst") + word[letter + 1 :]]
            )
    return " ".join(filter(None, words))
