"""`moderator listen` against a real PulseAudio server of the test's own, with null sinks for devices."""

import json
import os
import pty
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager

import numpy as np
import pytest

from moderator.audio import RATE, silence
from moderator.sources.recording import Recording
from tests.commands import (
    COMMAND,
    bytes_under,
    example_sound,
    last_minutes,
    read_until,
    run,
    said,
    save_wav,
    start,
)

pytestmark = pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs the pulseaudio program")

BUILDERS, ROOF, INSPECTOR = (14, 22), (22, 33), (33, 43)


def pactl(*arguments):
    return subprocess.run(["pactl", *arguments], capture_output=True, text=True, check=True).stdout.strip()


def add_sink(name, rate):
    # Without norewinds, a null sink and its monitor run two seconds apart.
    return pactl("load-module", "module-null-sink", f"sink_name={name}", f"rate={rate}", "norewinds=1")


@pytest.fixture
def room(monkeypatch):
    """The module behind the sink `room`, whose monitor is the microphone. `call` is the loudspeakers."""
    # Not under tmp_path, which can be too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        protocol = f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"
        server = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L", protocol],
            env={"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder},
            stderr=subprocess.DEVNULL,
        )
        try:
            while subprocess.run(["pactl", "info"], capture_output=True).returncode:
                assert server.poll() is None
                time.sleep(0.1)
            add_sink("call", 48000)
            yield add_sink("room", 44100)
        finally:
            server.terminate()
            server.wait()


@pytest.fixture
def play(tmp_path):
    def play(sound, sink="room"):
        sound = example_sound(*sound) if isinstance(sound, tuple) else sound
        return subprocess.Popen(["paplay", "-d", sink, save_wav(tmp_path / f"{sink}.wav", sound)])

    return play


@contextmanager
def listening(*options):
    with start("listen", "--device", "room", "--no-ui", "--no-notes", *options) as process:
        try:
            read_until(process, lambda event: event["type"] == "health")
            yield process
            process.send_signal(signal.SIGINT)
            assert "does not mute" in process.communicate()[1]
        finally:
            process.kill()


def saying(word):
    return lambda event: word in event.get("text", "") and event["type"] != "partial"


def test_devices_are_listed_and_checked(room, play):
    assert "room.monitor" in run("listen", "--list-devices").stdout
    assert "No sound device" in run("listen", "--device", "trombone", status=1).stderr
    with play((14, 74)) as player:
        assert "hears sound" in run("doctor", "--device", "room").stdout
        player.kill()


def test_a_microphone_that_goes_silent_and_vanishes_is_picked_up_at_a_new_rate(room, play):
    with listening() as process:
        play(BUILDERS).wait()
        assert "partial" in [event["type"] for event in read_until(process, saying("builders"))]
        read_until(process, saying("is silent"))
        pactl("unload-module", room)
        read_until(process, saying("has disappeared"))
        add_sink("room", 16000)
        with play(np.concatenate([example_sound(*ROOF), example_sound(*INSPECTOR)])):
            read_until(process, saying("working again"))
    assert "middle of march" in said(last_minutes()["turns"])


def test_a_call_on_loudspeakers_is_heard_once(room, play):
    far = np.concatenate([example_sound(*ROOF), silence(8 * RATE)])
    near = np.concatenate([silence(RATE // 25), 0.7 * example_sound(*ROOF), example_sound(*BUILDERS)])
    with listening("--system-audio"), play(far, "call"):
        play(near).wait()
    text = said(last_minutes()["turns"])
    assert [text.count(word) for word in ("roof", "inspection", "builders")] == [1, 1, 1]


def test_a_killed_meeting_resumes_with_the_same_speakers(room, play):
    with listening() as process:
        play((14, 33)).wait()
        read_until(process, saying("pass"))
        process.kill()
    with listening("--resume"):
        play(ROOF).wait()
    first, again = (turn for turn in last_minutes()["turns"] if "roof" in turn["text"])
    assert first["speaker"] == again["speaker"] == "Speaker 2"
    assert again["start"] > first["end"]


def test_nothing_said_while_muted_by_key_is_kept_anywhere(room, play, private_home):
    keyboard, terminal = pty.openpty()
    command = [*COMMAND, "listen", "--device", "room", "--json", "--no-ui", "--keep-audio"]
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, stderr=terminal, text=True
    ) as process:
        try:
            events = read_until(process, lambda event: event["type"] == "health")
            for sound in (ROOF, INSPECTOR):
                os.write(keyboard, b"m")
                events += read_until(process, lambda event: event["type"] == "record")
                play(sound).wait()
            os.write(keyboard, b"\x03")
            events += read_until(process, lambda event: event["type"] == "ended")
            assert process.wait() == 0
        finally:
            process.kill()
    [audio] = private_home.rglob("audio.wav")
    kept = np.concatenate(list(Recording(audio)))
    audio.unlink()
    assert np.flatnonzero(kept)[0] > 10 * RATE
    assert "middle of march" in said(last_minutes()["turns"])
    assert b"roof" not in bytes_under(private_home) and "roof" not in json.dumps(events)
