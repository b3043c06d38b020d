"""Running the real command, as a user would."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from unittest import mock

from benchmarks.recordings import load
from benchmarks.recordings import save as save_wav  # noqa: F401
from moderator.audio import RATE
from moderator.cli.app import main
from moderator.paths import bundled

COMMAND = [sys.executable, "-m", "moderator"]
EXAMPLE = bundled("examples/meeting")


def run(*arguments, status=0):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def call(*arguments, status=0):
    """Like `run`, but in this process, which has the models loaded already."""
    out, err = (io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(2))
    command = ["moderator", *map(str, arguments)]
    with mock.patch("sys.argv", command), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as ending:
            code = ending.code
    if isinstance(code, str):
        print(code, file=err)
        code = 1
    done = subprocess.CompletedProcess(
        command, code, *(each.buffer.getvalue().decode() for each in (out, err))
    )
    assert done.returncode == status, done.stderr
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
    return json.loads(call("minutes", "last", "--format", "json").stdout)


def said(turns):
    return " ".join(turn["text"] for turn in turns).lower()


@cache
def _whole_example():
    return load(EXAMPLE / "meeting.opus")


def example_sound(start, end):
    return _whole_example()[int(start * RATE) : int(end * RATE)].copy()


def bytes_under(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file()).lower()
