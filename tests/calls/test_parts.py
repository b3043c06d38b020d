"""The parts of the bot that need no browser."""

import base64

import numpy as np
import pytest
from typer.testing import CliRunner

from moderator.calls import tracks as tracks_module
from moderator.calls.chat_pane import ChatPane
from moderator.calls.page import Chunk, Message, Sight
from moderator.calls.profile import load_profile
from moderator.calls.settings import CallSettings
from moderator.calls.tracks import Tracks
from moderator.cli.app import app
from moderator.errors import UserError
from tests.calls.stand_in.room import LINKS

pytestmark = pytest.mark.calls


def chunk(track, level, route="webrtc"):
    pcm = (level * 32767 * np.sin(np.arange(9600) / 20)).astype("<i2")
    return Chunk(key=track, id=track, route=route, rate=48_000, pcm=base64.b64encode(pcm).decode())


def heard(tracks, *chunks):
    return [key for key, samples in tracks.choose(list(chunks)).items() if samples.std() > 0.1]


def test_copies_are_passed_over_until_the_original_goes_dead(monkeypatch):
    tracks, played = Tracks("mainAudio"), chunk("played", 0.3, "webaudio")
    assert heard(tracks, chunk("copy", 0.3), chunk("mainAudio-1", 0.3), played) == ["mainAudio-1"]
    assert heard(tracks, chunk("copy", 0.3), chunk("mainAudio-1", 0), played) == []
    tracks = Tracks("mainAudio")
    assert heard(tracks, chunk("a", 0.3), chunk("b", 0.3), chunk("mainAudio-1", 0), played) == ["a", "b"]
    monkeypatch.setattr(tracks_module, "SECONDS_PREFERRED", 1e-9)
    heard(tracks, chunk("a", 0), chunk("b", 0), played)  # The resampler still holds a little of the sound.
    assert heard(tracks, chunk("a", 0), chunk("b", 0), played) == ["played"]


def test_history_repeats_and_edits_are_not_new_messages(monkeypatch):
    monkeypatch.setattr("moderator.calls.chat_pane.SECONDS_TO_LOAD", 0)
    pane = ChatPane(page=None)

    def read(*ids, sent=None):
        messages = [Message(id=each, sender="Ana", text=each, sent=sent) for each in ids]
        return [message.id for message in pane.read(Sight(chat_is_open=True, messages=messages))]

    assert read("before") == read("before") == []
    assert read("before", "new") == ["new"]
    assert read("scrolled in", "before", "new") == []
    assert read("before", "new", "new") == ["new"]
    assert read("last week", sent=1.0) == []


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Ana's notes", "Ana's notes bot"),
        ("Minutes Bot", "Minutes Bot"),
        ("Abbot\n(x)", "Abbot x bot"),
        ("", "Moderator bot"),
    ],
)
def test_the_name_always_says_bot(name, shown):
    assert CallSettings(name=name).shown_name == shown


def test_a_users_profile_replaces_only_the_keys_it_has(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    built_in = load_profile("teams")
    (file := tmp_path / "moderator/profiles/teams.yaml").parent.mkdir(parents=True)
    file.write_text("controls:\n  join: ['#go']\n")
    assert load_profile("teams").controls == built_in.controls | {"join": ["#go"]}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("controls: {jion: [a]}", "controls.jion"),
        ("controls: [", "not valid YAML"),
        ("- a", "keys"),
        ("1: 2", "at 1"),
    ],
)
def test_a_bad_profile_is_refused_with_its_fault(tmp_path, text, fault):
    (file := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(UserError, match=f"mine.yaml.*{fault}"):
        load_profile("zoom", file)


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["https://example.com/call"], "not the link"),
        (["missing.ics"], "missing.ics"),
        (["lunch.ics"], "lunch.ics holds no link"),
        ([LINKS["zoom"], "--browser", "nowhere"], "nowhere is not a program"),
        ([LINKS["zoom"], "--browser", "nowhere", "--profile", "none.yaml"], "none.yaml"),
        ([LINKS["zoom"], "--browser", "nowhere", "--wait", "nan"], "--wait"),
    ],
)
def test_bad_input_is_refused_before_a_meeting_is_stored(
    tmp_path, monkeypatch, private_home, arguments, fault
):
    monkeypatch.chdir(tmp_path)
    event = "BEGIN:VEVENT\nSUMMARY:Lunch\nDTSTART:20200101T120000Z\nEND:VEVENT"
    (tmp_path / "lunch.ics").write_text(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    error = CliRunner().invoke(app, ["join", *arguments]).exception
    assert isinstance(error, UserError) and fault in str(error)
    assert not private_home.exists()
