"""Reading labelled meetings, and a small real training run."""

import json
import random

import pytest

from moderator.errors import UserError
from moderator.training.relevance import library
from moderator.training.relevance.episodes import Composer
from moderator.training.relevance.labelled import TANGENT, UNLABELLED, read_labelled
from moderator.training.relevance.material import read_scenes
from moderator.training.relevance.train import train
from tests.agenda_meetings import Room, scenes


def qmsum(name, **fields):
    items, talk = scenes(name)
    first, second = len(talk[0]), len(talk[0]) + len(talk[1])
    lines = [line for scene in talk[:3] for line in scene]
    return {
        "id": name,
        "topic_list": [
            {"topic": items[2].title, "relevant_text_span": [[str(second), str(len(lines) - 1)]]},
            {"topic": items[0].title, "relevant_text_span": [[str(first), str(second - 1)]]},
        ],
        "meeting_transcripts": [{"speaker": speaker, "content": text} for speaker, text in lines],
    } | fields


def written(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture
def little_material(tmp_path, monkeypatch):
    """The first two meetings of the bundled material, and two scenes of each other group."""

    def read(*paths):
        groups = read_scenes(*paths)
        if "Small talk" in groups:
            return {group: members[:2] for group, members in groups.items()}
        return dict(list(groups.items())[:2])

    monkeypatch.setattr(library, "read_scenes", read)


def test_qmsum_topics_are_ordered_by_their_first_turn(tmp_path):
    [meeting] = read_labelled(written(tmp_path / "a.jsonl", qmsum("bakery")))
    assert [item.title for item in meeting.items] == ["Wholesale orders", "Allergen labels"]
    assert list(dict.fromkeys(meeting.labels)) == [UNLABELLED, 0, 1]
    assert meeting.turns[0].end == 12 / 2.5


def test_meetings_that_are_reported_on_are_never_trained_on(tmp_path):
    records = [qmsum("bakery", id="ES2003a"), qmsum("bakery", split="val"), qmsum("bakery", id="kept")]
    assert [each.id for each in read_labelled(written(tmp_path / "a.jsonl", *records), True)] == ["kept"]


def test_ami_subtopics_count_for_their_topic(tmp_path):
    def topic(label, spans, subtopics=()):
        return {"label": label, "description": None, "spans": spans, "subtopics": subtopics}

    record = {
        "id": "ES1",
        "corpus": "ami",
        "utterances": [{"speaker": "A", "start": at, "end": at + 1, "text": "the T_V_ ."} for at in range(3)],
        "topics": [topic("opening", [[0, 0]]), topic("costing", [[1, 1]], [topic("chips", [[2, 2]])])],
    }
    [meeting] = read_labelled(written(tmp_path / "a.jsonl", record))
    assert (meeting.labels, meeting.items[0].title, meeting.turns[2].text) == (
        [UNLABELLED, 0, 0],
        "costing",
        "the TV.",
    )


def test_tcr_lines_are_pooled_and_added_topics_come_last(tmp_path):
    def topic(*starts):
        return {
            "transcripts": [
                {"speaker": "A", "start_s": at, "end_s": at + 5, "contents": "Hi."} for at in starts
            ]
        }

    topics = {"Added": topic(), "Hiring": topic(5.0), "Budget": topic(0.0, 10.0)}
    [meeting] = read_labelled(written(tmp_path / "a.json", {"SIM": {"one": {"topics": topics}}}))
    assert ([item.title for item in meeting.items], meeting.labels) == (
        ["Budget", "Hiring", "Added"],
        [0, 1, 0],
    )


@pytest.mark.parametrize("name", ["missing.jsonl", "other.jsonl", "other.json"])
def test_other_files_are_refused_by_name(tmp_path, name):
    for made in ("other.jsonl", "other.json"):
        written(tmp_path / made, {"text": "hello"})
    with pytest.raises(UserError, match=name):
        read_labelled(tmp_path / name)


def test_augmentation_keeps_each_passage_with_its_item(tmp_path, little_material):
    chance = random.Random(0)
    made = library.build_library(read_labelled(written(tmp_path / "a.jsonl", qmsum("bakery"))), chance)
    titles = {
        heard.passage.text: takes.item.title
        for meeting in made.meetings.values()
        for takes in meeting
        for heard in takes.whole[0]
    }
    episodes = [each for each in Composer(made, chance).episodes(4) if each.kind == library.WRITTEN]
    pairs = [
        (titles[heard.passage.text], each.items[label].title)
        for each in episodes
        for heard, label in zip(each.heard, each.labels, strict=True)
        if label >= 0 and heard.passage.text in titles
    ]
    # The rest were renamed "Updates" or the like.
    assert sum(true == given for true, given in pairs) > 0.9 * len(pairs) > 100
    assert any(TANGENT in each.labels for each in episodes)
    assert any(len(each.items) > len({label for label in each.labels if label >= 0}) for each in episodes)


@pytest.mark.training
def test_a_model_trained_on_a_little_follows_a_meeting(tmp_path, little_material):
    train(
        [written(tmp_path / "a.jsonl", qmsum("bakery"), qmsum("reunion"))], tmp_path / "model", 4, 8, 0, None
    )
    items, (hello, battery, _, lab, *_) = scenes("devices")
    room = Room(items, relevance_model=tmp_path / "model")
    room.say(hello, battery, lab)
    room.close()
    assert (room.opened()[0], room.agenda.current) == (0, 1)
    assert room.agenda.relevance[0].levels[0] > 0
