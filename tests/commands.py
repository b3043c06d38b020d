"""Running the real command, as a user would."""

import json
import subprocess
import sys
import wave

import numpy as np

from moderator.audio import RATE, to_pcm
from moderator.paths import bundled
from moderator.sources.recording import Recording

COMMAND = [sys.executable, "-m", "moderator"]
EXAMPLE = bundled("examples/meeting")


def run(*arguments, status=0):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def start(*arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen([*COMMAND, *map(str, arguments), "--json"], stdout=pipe, stderr=pipe, text=True)


def read_until(process, condition):
    """The events printed, up to the first that meets the condition."""
    events = []
    for line in process.stdout:
        events.append(json.loads(line))
        if condition(events[-1]):
            return events
    raise AssertionError(f"It ended first, after {events[-5:]}: {process.stderr.read()}")


def events_in(output, kind=None):
    return [event for event in map(json.loads, output.splitlines()) if kind in (None, event["type"])]


def last_minutes():
    return json.loads(run("minutes", "last", "--format", "json").stdout)


def said(turns):
    return " ".join(turn["text"] for turn in turns).lower()


def example_sound(start, end):
    return np.concatenate(list(Recording(EXAMPLE / "meeting.opus")))[int(start * RATE) : int(end * RATE)]


def save_wav(path, sound):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(to_pcm(sound))
    return path


def bytes_under(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file()).lower()
