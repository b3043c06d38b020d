"""Training the model of topic boundaries."""

import shutil

import pytest

from moderator.agenda.boundaries import WEIGHTS
from moderator.errors import UserError
from moderator.paths import bundled
from moderator.training import topics
from moderator.training.relevance.material import read_scenes
from tests.agenda_meetings import WORKPLACE, Room, scenes
from tests.training.tiny import invoke, write_json


@pytest.mark.training
def test_trained_boundaries_are_used_and_fall_near_the_true_ones(tmp_path, monkeypatch):
    folder = shutil.copytree(bundled("models/relevance"), tmp_path / "model")
    shipped = (folder / WEIGHTS).read_bytes()
    meeting = topics.segmented_scenes(list(read_scenes(WORKPLACE / "bakery.md").values())[1])
    record = {
        "utterances": [turn.model_dump() for turn in meeting.turns],
        "topics": [{"start": start} for start in (0, *meeting.changes)],
    }
    monkeypatch.setattr(topics, "read_scenes", lambda *_: {})
    invoke("train", "topics", write_json(tmp_path / "ami.jsonl", record), "--out", folder)
    assert (folder / WEIGHTS).read_bytes() != shipped
    room = Room([], relevance_model=folder)
    room.say(*scenes("bakery")[1])
    found = [since for since, _ in room.agenda.moves[1:]]
    assert len(found) >= 3
    assert sum(min(abs(since - true) for true in meeting.changes) < 20 for since in found) >= 0.75 * len(
        found
    )


def test_a_file_without_topics_is_refused(tmp_path):
    with pytest.raises(UserError, match="not an AMI or ICSI file"):
        topics.read_segmented(write_json(tmp_path / "other.jsonl", {"text": "hello"}))
