"""`moderator replay` and `moderator demo`, on the real models."""

import json
import signal
import stat
import subprocess
import sys

import jiwer
import pytest

from tests.commands import (
    EXAMPLE,
    call,
    events_in,
    example_sound,
    last_minutes,
    read_until,
    run,
    said,
    save_wav,
    start,
)
from tests.outputs import sample

QUICK = ("--no-ui", "--no-notes")


@pytest.fixture
def clip(tmp_path):
    return save_wav(tmp_path / "clip.wav", example_sound(14, 43))


@pytest.fixture
def transcript(tmp_path):
    path = tmp_path / "talk.txt"
    path.write_text("Ana: We agreed to paint the hall blue.\nBo: I will buy the paint on Friday.\n")
    return path


def test_the_demo_gives_words_speakers_a_nudge_and_cited_minutes(tmp_path, private_home):
    printed = run("demo", "--speed", 0, "--json", "--out", tmp_path / "out").stdout
    minutes = json.loads((tmp_path / "out/minutes.json").read_text())
    script = [line.split(": ", 1) for line in (EXAMPLE / "script.txt").read_text().splitlines()]
    plain = jiwer.RemovePunctuation()

    assert (
        jiwer.wer(plain(" ".join(text for _, text in script).lower()), plain(said(minutes["turns"]))) < 0.12
    )
    assert "next week" in minutes["turns"][-1]["text"]
    assert len(minutes["speakers"]) == 3
    assert max(turn["end"] - turn["start"] for turn in minutes["turns"]) <= 15
    assert [turn["id"] for turn in events_in(printed, "turn")] == [turn["id"] for turn in minutes["turns"]]
    assert [event["language"] for event in events_in(printed, "language")] == ["en"]

    assert all(item["spans"] for item in minutes["items"])
    [drift] = [nudge for nudge in minutes["nudges"] if nudge["kind"] == "off_agenda"]
    assert 113 < drift["at"] < 210
    assert any("March" in line["text"] for line in minutes["decisions"])
    assert not any("roof" in line["text"] for line in minutes["decisions"])
    assert any("council" in line["text"].lower() for line in minutes["actions"])
    ids = {turn["id"] for turn in minutes["turns"]}
    assert all(
        line["turns"] and set(line["turns"]) <= ids for line in minutes["decisions"] + minutes["actions"]
    )
    assert "goalkeeper" not in (tmp_path / "out/minutes.md").read_text()

    stored = list(private_home.rglob("*"))
    assert not [file for file in stored if file.suffix in (".wav", ".npz", ".pcm")]
    assert not [file for file in stored if stat.S_IMODE(file.stat().st_mode) & 0o077]


def test_speed_changes_no_turn(tmp_path):
    clip = save_wav(tmp_path / "clip.wav", example_sound(14, 30))
    fast, watched = (call("replay", clip, *QUICK, "--json", "--speed", speed).stdout for speed in (0, 2))
    assert events_in(fast, "turn") == events_in(watched, "turn") != []
    assert events_in(watched, "partial") and not events_in(fast, "partial")


def test_a_killed_meeting_keeps_every_printed_turn_and_resumes(clip):
    with start("replay", clip, *QUICK, "--speed", 4) as process:
        printed = read_until(process, lambda event: event["type"] == "turn" and event["end"] > 10)
        process.kill()
    turns = [(event["id"], event["text"]) for event in printed if event["type"] == "turn"]
    assert [(turn["id"], turn["text"]) for turn in last_minutes()["turns"]][: len(turns)] == turns

    call("replay", clip, *QUICK, "--resume")
    minutes = last_minutes()
    assert said(minutes["turns"]).count("roof") == 1
    assert "middle of march" in said(minutes["turns"])
    assert len(minutes["speakers"]) == 3
    assert len(call("list", "--json").stdout.splitlines()) == 1
    assert "nothing to resume" in call("replay", clip, *QUICK, "--resume", status=1).stderr


def test_starting_again_under_the_same_title_overwrites_nothing(transcript):
    cut_off = sample.stored(title="Hall", ended=False)
    before = last_minutes()
    call("replay", transcript, *QUICK, "--title", "Hall")
    assert last_minutes()["id"] != cut_off
    assert json.loads(call("minutes", cut_off, "--format", "json").stdout) == before


def test_an_interrupt_finishes_the_meeting(clip, tmp_path):
    with start("replay", clip, *QUICK, "--speed", 1, "--out", tmp_path / "out") as process:
        read_until(process, lambda event: event["type"] == "turn")
        process.send_signal(signal.SIGINT)
        read_until(process, lambda event: event["type"] == "ended")
        assert process.wait() == 0
    assert 0 < json.loads((tmp_path / "out/minutes.json").read_text())["duration"] < 28


def test_a_second_interrupt_aborts(private_home):
    with start("demo", "--no-ui", "--speed", 0) as process:
        read_until(process, lambda event: event["type"] == "turn")
        process.send_signal(signal.SIGINT)
        read_until(process, lambda event: event["type"] == "end")
        process.send_signal(signal.SIGINT)
        assert "Aborted" in process.communicate()[1]
    assert process.returncode == 130
    assert last_minutes()["turns"]
    assert not list(private_home.rglob("*.npz"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.wav", None, "does not exist"),
        ("empty.mp3", b"", "is empty"),
        ("header.wav", b"RIFF\x24\x08\x00\x00WAVEfmt ", "damaged"),
        ("sheet.mp4", bytes(range(256)) * 8, "not a recording"),
    ],
)
def test_bad_input_gets_one_sentence_and_stores_nothing(tmp_path, private_home, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    [sentence] = call("replay", tmp_path / name, status=1).stderr.splitlines()
    assert name in sentence and cause in sentence
    assert not private_home.exists()


def test_what_is_left_of_a_truncated_recording_is_kept(clip):
    clip.write_bytes(clip.read_bytes()[:300_001])
    assert "cut short" in call("replay", clip, *QUICK, status=1).stderr
    assert "builders" in said(last_minutes()["turns"])


def test_out_is_never_taken_from_another_meeting(transcript, tmp_path):
    call("replay", transcript, *QUICK, "--out", tmp_path / "out")
    first = (tmp_path / "out/minutes.json").read_bytes()
    assert "another meeting" in call("replay", transcript, *QUICK, "--out", tmp_path / "out", status=1).stderr
    assert (tmp_path / "out/minutes.json").read_bytes() == first
    assert len(call("list", "--json").stdout.splitlines()) == 1


def test_a_transcripts_language_is_detected(tmp_path):
    path = tmp_path / "runde.txt"
    path.write_text(
        "Ute: Okay, wir müssen heute über das Deployment sprechen.\nJan: Das ist leider nicht fertig."
    )
    assert events_in(call("replay", path, *QUICK, "--json").stdout, "language")[0]["language"] == "de"


def test_text_cannot_drive_the_terminal(tmp_path):
    path = tmp_path / "talk.vtt"
    path.write_text("WEBVTT\n\n00:01.000 --> 00:03.000\n<v Ana>Hello \u009b2J there [bold]now</v>\n")
    printed = call("replay", path, *QUICK).stdout
    assert "[bold]now" in printed and "\u009b" not in printed


def test_follows_brings_unreached_items(transcript, tmp_path):
    (tmp_path / "agenda.md").write_text("# Hall\n\n1. Painting the hall\n2. Insurance renewal\n")
    call("replay", transcript, *QUICK, "--agenda", tmp_path / "agenda.md")
    call("replay", transcript, *QUICK, "--follows", "last")
    assert "Insurance renewal" in [item["title"] for item in last_minutes()["items"]]


def test_a_meeting_needs_no_network_and_no_training_library(clip, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = [sys.executable, "-X", "importtime", "-m", "moderator", "replay", clip, "--no-ui"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "sklearn"}
