"""Runs the product and its baseline as processes, and says what they cost."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

from moderator.speech.models import ctranslate2_whisper

MODERATOR = [sys.executable, "-m", "moderator"]


@dataclass
class Run:
    output: str
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float

    @property
    def turns(self):
        return [event for event in map(json.loads, self.output.splitlines()) if event["type"] == "turn"]

    @property
    def text(self):
        return " ".join(turn["text"] for turn in self.turns)


def measure(command, home=None):
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as errors:
        began = time.monotonic()
        environment = os.environ | {"MODERATOR_HOME": str(home or scratch)}
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read())
        return Run(output, time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def replay(path, *options):
    return measure([*MODERATOR, "replay", path, "--json", "--no-ui", *options])


def stock(*paths):
    ctranslate2_whisper("base").ensure()
    return measure([sys.executable, "-m", "benchmarks.stock", *paths])
