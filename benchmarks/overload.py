"""Live sound with the recogniser slowed to half real time: python -m benchmarks.overload.

The example meeting is fed in at real time in place of a device. The recogniser is slow for the first two
minutes, and then recovers.
"""

import asyncio
import os
import queue
import tempfile
import threading
import time

import psutil

from benchmarks.recordings import load
from benchmarks.running import replay
from benchmarks.scores import word_error_rate
from moderator.agenda.stage import AgendaStage
from moderator.audio import RATE
from moderator.events import Health
from moderator.hearing import Hearing
from moderator.journal import Journal
from moderator.paths import bundled
from moderator.pipeline import run_meeting
from moderator.sources.channel import BLOCK
from moderator.sources.microphone import LiveSound
from moderator.speech.settings import SpeechSettings
from moderator.speech.transcriber import Transcriber
from moderator.store import SPOOL, Store

SLOW_SECONDS = 120
RECORDING = bundled("examples/meeting/meeting.opus")


class PlayedChannel:
    def __init__(self):
        self.blocks = queue.SimpleQueue()
        self.sound = load(RECORDING)

    def watch(self, tell, stopped: threading.Event):
        began = time.monotonic()
        for at in range(0, len(self.sound) - BLOCK, BLOCK):
            time.sleep(max(0, began + at / RATE - time.monotonic()))
            self.blocks.put(self.sound[at : at + BLOCK])
        stopped.set()


def main():
    settle, began, reports = Transcriber.settle, time.monotonic(), []

    def slow_settle(self, utterance, *rest):
        due = time.monotonic() + 2 * len(utterance.sound) / RATE
        events = settle(self, utterance, *rest)
        time.sleep(max(0, min(due, began + SLOW_SECONDS) - time.monotonic()))
        return events

    def note(event):
        if isinstance(event, Health):
            reports.append((time.monotonic() - began, event.lag, psutil.Process().memory_info().rss / 2**20))

    Transcriber.settle = slow_settle
    with tempfile.TemporaryDirectory() as home:
        os.environ["MODERATOR_HOME"] = home
        journal = Journal(Store.create("Overload", "microphone", []))
        journal.listeners.append(note)
        sound = LiveSound(PlayedChannel(), None, journal.store.folder / SPOOL)
        asyncio.run(run_meeting(journal, Hearing(journal, SpeechSettings(), sound, 0.0), AgendaStage, None))
    for seconds, lag, megabytes in reports[::20]:
        print(f"{seconds:4.0f} s: {lag:4.1f} s behind, {megabytes:.0f} MB")
    text = " ".join(turn.text for turn in journal.meeting.turns.values())
    difference = word_error_rate([replay(RECORDING, "--no-notes").text], [text])
    print(f"{difference:.1f} % of words differ from an unhurried replay")


if __name__ == "__main__":
    main()
