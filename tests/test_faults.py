"""Each fault gets a clear sentence, and costs nothing that was stored."""

import hashlib
import itertools
import os
import queue
import resource
import shutil
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

from moderator.agenda.ear import Ear
from moderator.errors import UserError
from moderator.events import Strike, Turn
from moderator.inference.models import Model
from moderator.inference.sentences import ENGLISH
from moderator.journal import Journal
from moderator.outputs.folder import write_minutes
from moderator.sources import microphone
from moderator.sources.channel import BLOCK
from moderator.speech.whisper import Whisper
from moderator.store import LOG_NAME, Store
from tests.commands import (
    COMMAND,
    EXAMPLE,
    bytes_under,
    call,
    events_in,
    example_sound,
    last_minutes,
    save_wav,
)
from tests.outputs import sample

REPLAY = ("replay", EXAMPLE / "script.txt", "--no-ui", "--no-notes", "--json", "--language", "en")
SCRIPT = [line.split(": ", 1)[1] for line in (EXAMPLE / "script.txt").read_text().splitlines()]
LATER = Turn(at=250, id=9, speaker="Ana", start=240, end=250, text="One more thing.")


@contextmanager
def disk_full_at(size):
    """No file can grow past `size`."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def stored_texts():
    return [turn["text"] for turn in last_minutes()["turns"]]


def test_a_disk_that_fills_keeps_every_printed_turn_and_the_meeting_resumes():
    with disk_full_at(400_000):
        done = call(*REPLAY, status=1)
    assert "the disk is full" in done.stderr.splitlines()[-1]
    printed = [turn["text"] for turn in events_in(done.stdout, "turn")]
    assert stored_texts() == printed and 0 < len(printed) < len(SCRIPT)
    call(*REPLAY, "--resume")
    assert stored_texts() == SCRIPT


def test_a_disk_that_is_full_already_leaves_nothing_half_made(private_home, tmp_path):
    with disk_full_at(500):
        with pytest.raises(UserError, match="the disk is full"):
            Store.create("Test", "test", [])
        with pytest.raises(UserError, match=r"Cannot write minutes.*moderator minutes sample"):
            write_minutes(tmp_path / "out", sample.meeting())
    assert [*private_home.iterdir(), *(tmp_path / "out").iterdir()] == []


def test_a_read_only_store_can_be_read_and_refuses_changes(private_home):
    meeting = sample.stored()
    before = bytes_under(private_home)
    for path in (private_home, *private_home.rglob("*")):
        path.chmod(0o500)
    # Root would write all the same.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []

    def run(*arguments):
        return subprocess.run([*as_user, *COMMAND, *arguments], capture_output=True, text=True)

    assert "The launch moves to Monday." in run("minutes").stdout
    refused = run("delete", "last")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert meeting in refused.stderr and "Permission denied" in refused.stderr
    assert bytes_under(private_home) == before


@pytest.fixture
def journal_and_intruder():
    with Store.open(sample.stored()) as store, closing(sqlite3.connect(store.folder / LOG_NAME)) as intruder:
        store._db.execute("PRAGMA busy_timeout = 10")
        yield Journal(store), intruder


def test_a_store_that_another_program_locks_says_so_and_recovers(journal_and_intruder):
    journal, intruder = journal_and_intruder
    intruder.execute("BEGIN IMMEDIATE")
    with pytest.raises(UserError, match="another program has locked it"):
        journal.publish(LATER)
    assert len(stored_texts()) == len(journal.meeting.turns) == 8
    intruder.rollback()
    journal.publish(LATER)
    assert stored_texts()[-1] == LATER.text


def test_a_strike_that_a_reader_keeps_on_the_disk_says_so(journal_and_intruder):
    journal, intruder = journal_and_intruder
    intruder.executescript("BEGIN; SELECT * FROM events")
    with pytest.raises(UserError, match="stays on the disk until"):
        journal.control(Strike(turns=[5, 6]))
    assert 5 not in journal.meeting.turns
    intruder.close()
    journal.store.close()
    assert b"zeppelin" not in bytes_under(journal.store.folder)


def test_a_copied_model_works_and_a_damaged_file_is_named(tmp_path, monkeypatch, private_home):
    shutil.copytree(ENGLISH.ensure(), tmp_path / ENGLISH.name, copy_function=shutil.copy)
    monkeypatch.setenv("MODERATOR_MODELS", str(tmp_path))
    os.truncate(ENGLISH.ensure() / "tokenizer.json", 1000)
    [sentence] = call(*REPLAY, status=1).stderr.splitlines()
    assert "tokenizer.json is damaged" in sentence and f"delete {ENGLISH.folder}" in sentence
    assert not private_home.exists()


def test_a_download_cut_short_leaves_no_model_and_can_be_tried_again(tmp_path, monkeypatch):
    weights, whole = bytes(range(256)) * 40, threading.Event()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("ETag", hashlib.sha256(weights).hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("Content-Length", str(len(weights)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(weights if whole.is_set() else weights[:1000])

    monkeypatch.setenv("MODERATOR_MODELS", str(tmp_path))
    monkeypatch.setattr(
        "huggingface_hub.file_download.time", SimpleNamespace(**vars(time) | {"sleep": float})
    )
    model = Model("small", "a test", "some/model", ["weights.bin"])
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        address = f"http://127.0.0.1:{hub.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", address)
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(UserError, match=r"weights\.bin could not be fetched.*cut off"):
            model.ensure()
        assert not model.folder.exists()
        whole.set()
        assert (model.ensure() / "weights.bin").read_bytes() == weights
        hub.shutdown()


def raising_once(monkeypatch, owner, method, after):
    works, calls = getattr(owner, method), itertools.count()

    def fails(*arguments, **named):
        if next(calls) == after:
            raise RuntimeError("the model gave up")
        return works(*arguments, **named)

    monkeypatch.setattr(owner, method, fails)


def test_the_agenda_is_followed_again_after_its_model_raises(monkeypatch):
    raising_once(monkeypatch, Ear, "hear", after=3)
    assert "The agenda stage failed" in call(*REPLAY, "--agenda", EXAMPLE / "agenda.md").stderr
    assert stored_texts() == SCRIPT
    assert all(item["spans"] for item in last_minutes()["items"])


def test_speech_is_heard_again_after_its_model_raises(tmp_path, monkeypatch):
    raising_once(monkeypatch, Whisper, "read", after=0)
    done = call("replay", save_wav(tmp_path / "clip.wav", example_sound(0, 11)), *REPLAY[2:])
    assert "warning" in [notice["level"] for notice in events_in(done.stdout, "notice")]
    assert "Yes, I can" in stored_texts()[-1] and last_minutes()["finished"]


def test_hours_of_sleep_are_not_heard_as_hours_of_silence(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0.0, sleep=time.sleep, monotonic=lambda: clock.now)
    monkeypatch.setattr(microphone, "time", clock)
    device = SimpleNamespace(blocks=queue.SimpleQueue(), watch=lambda tell, stopped: None)
    sound, speech = microphone.LiveSound(device, None, tmp_path / "spool"), np.full(BLOCK, 0.25, np.float32)
    sound.start(print)
    device.blocks.put(speech)
    assert sound.read().any()
    clock.now += 8 * 3600
    assert not sound.read().any()
    device.blocks.put(speech)
    while not sound.read().any():
        pass
    sound.stop()
    assert sound.heard < 2


def test_last_is_the_latest_meeting_after_the_clock_is_set_back(private_home):
    ahead = f"{datetime.now(UTC) + timedelta(hours=2):%Y%m%d-%H%M%S}-f423f"
    (private_home / sample.stored()).rename(private_home / ahead)
    latest = sample.stored()
    assert last_minutes()["id"] == latest
