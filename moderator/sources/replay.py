"""Recordings and transcripts as sources, at any speed."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Iterator

import numpy as np

from moderator.audio import RATE, Samples, loudness, silence
from moderator.events import Control, End, Language, Notice, Record, Turn
from moderator.meeting import Meeting
from moderator.sources.cue import Cue
from moderator.sources.playback import transcript_events
from moderator.sources.recording import Recording
from moderator.sources.source import Emit

FASTEST_WATCHED_SPEED = 2


class ReplayedSound:
    live = False
    overhears = False

    def __init__(self, recording: Recording, speed: float, skip: float = 0.0) -> None:
        self.paced = 0 < speed <= FASTEST_WATCHED_SPEED
        self.on_record = True
        self.heard = 0.0
        self.level = 0.0
        self._recording = recording
        self._speed = speed
        self._blocks = _blocks(iter(recording), RATE // 20 if speed else RATE, round(skip * RATE))
        self._stopped = threading.Event()

    def start(self, tell: Callable[[Notice], None]) -> None:
        self._tell = tell
        self._began = time.monotonic()

    def read(self) -> Samples | None:
        block = next(self._blocks, None)
        if block is None:
            if damage := self._recording.damage:
                self._tell(Notice(subject="recording", level="warning", text=f"{damage}; the rest is kept."))
            return None
        wait = (
            self._began + (self.heard + len(block) / RATE) / self._speed - time.monotonic()
            if self._speed
            else 0
        )
        if self._stopped.wait(max(0, wait)):
            return None
        block = block if self.on_record else silence(len(block))
        self.heard += len(block) / RATE
        self.level = loudness(block)
        return block

    def talkers(self, start: float, end: float) -> dict[str, float]:
        return {}

    def stop(self) -> None:
        self._stopped.set()


def _blocks(chunks: Iterator[Samples], size: int, skip: int) -> Iterator[Samples]:
    held = silence(0)
    for chunk in chunks:
        held = np.concatenate([held, chunk[skip:]])
        skip = max(0, skip - len(chunk))
        while len(held) >= size:
            yield held[:size]
            held = held[size:]
    if len(held):
        yield held


class ReplayedTranscript:
    lag = 0.0

    def __init__(self, cues: list[Cue], speed: float, meeting: Meeting) -> None:
        self._cues = cues
        self._speed = speed
        self._meeting = meeting
        self._on_record_since: float | None = 0.0 if meeting.on_record else None
        self._stopped = asyncio.Event()

    async def run(self, emit: Emit) -> None:
        origin, first_id = self._meeting.now, self._meeting.next_turn_id
        if not self._meeting.language and (language := await asyncio.to_thread(_language_of, self._cues)):
            await emit(Language(at=origin, language=language))
        began = time.monotonic()
        for event in transcript_events(self._cues):
            if event.id < first_id if isinstance(event, Turn) else event.at <= origin:
                continue
            if self._speed:
                with contextlib.suppress(TimeoutError):
                    wait = began + (event.at - origin) / self._speed - time.monotonic()
                    await asyncio.wait_for(self._stopped.wait(), wait)
            if self._stopped.is_set():
                return
            since = self._on_record_since
            if not isinstance(event, Turn) or (since is not None and event.start >= since):
                await emit(event)

    def obey(self, control: Control) -> None:
        match control:
            case End():
                self._stopped.set()
            case Record(on=False):
                self._on_record_since = None
            case Record() if self._on_record_since is None:
                self._on_record_since = control.at


def _language_of(cues: list[Cue]) -> str | None:
    """From cues spread over the whole meeting, so that its opening does not decide."""
    import py3langid

    sample = " ".join(cue.text[:300] for cue in cues[:: len(cues) // 200 + 1])
    return str(py3langid.classify(sample)[0]) if len(sample) >= 40 else None
