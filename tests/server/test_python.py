"""The Python API."""

import re
import threading
from pathlib import Path

import pytest

import moderator
from moderator import hearing
from moderator.audio import to_pcm
from moderator.store import Store, meeting_folders
from tests.commands import example_sound
from tests.outputs import sample
from tests.server.served import TALK


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MODERATOR_NO_NOTES", "1")
    Path("meeting.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ana>Let us settle the budget.\n")
    Path("agenda.md").write_text("- Budget\n- Paint")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert "Ana: Let us settle the budget." in capsys.readouterr().out
    assert Path("minutes.docx").read_bytes().startswith(b"PK")


def test_a_run_gives_the_stored_events_and_takes_controls_during_and_after(tmp_path):
    (file := tmp_path / "talk.txt").write_text(TALK * 50)
    with moderator.start(file, agenda="- Budget\n- Paint", speed=10, no_notes=True) as run:
        events = []
        for event in run:
            events.append(event)
            if event.type == "turn" and event.id == 1:
                run.control({"type": "rename", "speaker": "Ana", "name": "Anna"})
                with pytest.raises(moderator.UserError, match="no such turn"):
                    run.control({"type": "correct", "turn": 999, "text": "Never said."})
                run.end()
    with Store.open(run.id) as store:
        assert events == store.events()
    assert events[-1].type == "ended"
    run.control({"type": "correct", "turn": 1, "text": "Good evening."})
    assert "Anna" in (captions := run.minutes("vtt").decode())
    assert "Good evening." in captions


def test_a_stored_meeting_is_read_corrected_and_asked():
    with pytest.raises(moderator.UserError, match="no stored meetings"):
        moderator.stored()
    meeting_id, meeting = sample.stored(), moderator.stored()
    meeting.control({"type": "correct", "turn": 1, "text": "The ferry to Bergen leaves at noon."})
    assert (meeting.id, list(meeting)[-1].type) == (meeting_id, "correct")
    assert 1 in meeting.ask("When does the ferry leave?").turns
    assert b"Bergen" in meeting.minutes("md", ["transcript"])
    with pytest.raises(moderator.UserError, match="cannot include gossip"):
        meeting.minutes(include=["gossip"])


def test_sound_is_taken_in_while_the_models_load_and_not_off_the_record(monkeypatch):
    loaded, load = threading.Event(), hearing.load_speech
    public, private = example_sound(10, 18), example_sound(108, 116)
    with monkeypatch.context() as patch:
        patch.setattr("moderator.runner.speech_notices", lambda _: [])
        patch.setattr(hearing, "load_speech", lambda settings: loaded.wait() and load(settings))
        with moderator.start(no_notes=True) as run:
            run.push(public, name="Maya")
            run.control({"type": "record", "on": False})
            run.push(private, name="Maya")
            run.end()
            loaded.set()
    turns = [event for event in run if event.type == "turn"]
    assert turns[0].speaker == "Maya"
    assert "first item" in " ".join(turn.text for turn in turns).lower()
    # The clock runs from the start, so the first sound may come at any time.
    assert turns[-1].end - turns[0].start < 9
    assert not any("members" in turn.text or "football" in turn.text for turn in turns)


def test_stamped_tracks_keep_their_order_however_fast_they_come():
    pcm = bytearray(to_pcm(example_sound(0, 9.6)))
    with moderator.start(no_notes=True) as run:
        for tenth in range(96):
            run.push(pcm[tenth * 3200 :][:3200], name="Maya" if tenth < 44 else "Tom", at=tenth / 10)
    first, *_, last = [event for event in run if event.type == "turn"]
    assert (first.speaker, last.speaker) == ("Maya", "Tom")
    assert "good morning" in first.text.lower()


def test_a_sources_failure_is_raised_after_its_events():
    class Broken:
        lag = 0.0

        def source(self, journal, hear):
            return self

        async def run(self, emit):
            raise moderator.UserError("The line went dead.")

    events = []
    with (
        pytest.raises(moderator.UserError, match="went dead"),
        moderator.start(Broken(), no_notes=True) as run,
    ):
        events.extend(run)
    assert events[0].type == "started"


def test_what_is_refused_is_not_stored(tmp_path):
    with pytest.raises(moderator.UserError, match="does not exist"):
        moderator.start(tmp_path / "missing.wav")
    with pytest.raises(moderator.UserError, match="nudges"):
        moderator.start(nudges="loud")
    with pytest.raises(moderator.UserError, match="no recogniser"):
        moderator.start(recogniser="missing")
    with pytest.raises(moderator.UserError, match="speed"):
        moderator.start(speed=-1)
    with pytest.raises(TypeError, match="langauge"):
        moderator.start(langauge="de")
    assert meeting_folders() == []
