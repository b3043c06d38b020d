"""Sound as a source of turns: cutting and recognising run side by side, off the event loop."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from moderator import kept_audio
from moderator.audio import RATE, Samples
from moderator.clock import timestamp
from moderator.errors import UserError
from moderator.events import Control, Event, Health, Notice, Partial, Record, Strike, Tick, Turn
from moderator.journal import Journal
from moderator.scheduling import PROVISIONAL, SPEECH, in_turn
from moderator.sources.source import Emit, Sound
from moderator.speech.activity import FRAME
from moderator.speech.segmenter import LONG_STEP, Segmenter, Utterance
from moderator.speech.settings import SpeechSettings
from moderator.speech.transcriber import Transcriber
from moderator.speech.voices import Vectors, voice_model, voice_prints
from moderator.store import VOICE_PRINTS

STEPS_AHEAD = 40
LAG_THAT_STOPS_PARTIALS = 2.0
SECONDS_BETWEEN_PARTIALS = 0.7
# Provisional text keeps a core busy for at most this share of the time.
SHARE_FOR_PARTIALS = 0.4
FAILURES_THAT_END = 3
SILENT_SECONDS_TO_PAUSE = 600


@dataclass(frozen=True)
class _Step:
    now: float
    utterances: list[tuple[Utterance, Vectors | None]]
    speaking: bool


class SpeechStream:
    """`Hearing` makes one once the models are loaded, and starts, steers and stops its sound."""

    def __init__(self, sound: Sound, journal: Journal, settings: SpeechSettings, origin: float = 0.0) -> None:
        self._sound = sound
        # Waiting for sound must not take a thread that other meetings share.
        self._reader = ThreadPoolExecutor(1, "sound")
        self._journal = journal
        self._keep_audio = settings.keep_audio
        self._partials = settings.partials
        self._origin = self._settled_to = self._heard_to = self._last_word = origin
        self._position = round(origin * RATE)
        self._voices = voice_model(settings.speaker_model)
        # Named for the model, because another model's prints would mean nothing after a resume.
        prints_file = journal.store.folder / VOICE_PRINTS.replace("*", self._voices.name)
        self._segmenter = Segmenter(origin)
        self._transcriber = Transcriber(journal.meeting, settings, prints_file)
        self._steps: asyncio.Queue[_Step | None] = asyncio.Queue(STEPS_AHEAD)
        self._in_progress: asyncio.Queue[tuple[float, Samples] | None] = asyncio.Queue()
        self._wants_sound = False
        self._failures = 0
        self._settling = False
        self._struck: list[tuple[float, float]] = []

    @property
    def lag(self) -> float:
        return self._behind if self._sound.live else 0.0

    @property
    def _behind(self) -> float:
        return max(0.0, self._origin + self._sound.heard - self._settled_to - LONG_STEP * FRAME / RATE)

    async def run(self, emit: Emit) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._cut())
                extras = [self._show_health, self._show_partials] if self._partials else [self._show_health]
                showing = [tasks.create_task(extra()) for extra in extras if self._sound.paced]
                await self._recognise(emit)
                for task in showing:
                    task.cancel()
        finally:
            self._reader.shutdown(wait=False)

    def obey(self, control: Control) -> None:
        match control:
            case Record():
                self._last_word = control.at
                paused = self._journal.meeting.notices.get("paused")
                if control.on and paused and paused.level == "warning":
                    self._journal.announce(Notice(subject="paused", text="Listening again."))
            case Strike(start=float(start), end=float(end)):
                self._struck.append((start, end))
        self._transcriber.follow(self._journal.meeting)

    async def _cut(self) -> None:
        while (block := await in_turn(self._reader, self._sound.read)) is not None:
            for step in await in_turn(SPEECH, self._next_steps, block):
                await self._steps.put(step)
            if self._wants_sound:
                self._in_progress.put_nowait(self._segmenter.in_progress())
                self._wants_sound = False
        await self._steps.put(await in_turn(SPEECH, lambda: self._step(self._segmenter.close())))
        await self._steps.put(None)

    def _next_steps(self, block: Samples) -> list[_Step]:
        if self._keep_audio:
            kept_audio.keep(self._journal.store.folder, self._position, block)
        self._position += len(block)
        try:
            return [self._step(utterances) for utterances in self._segmenter.feed(block)]
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise _speech_failed(error) from error

    def _step(self, utterances: list[Utterance]) -> _Step:
        printed = [(utterance, voice_prints(self._voices, utterance.alone)) for utterance in utterances]
        return _Step(round(self._segmenter.now, 2), printed, self._segmenter.in_progress() is not None)

    async def _recognise(self, emit: Emit) -> None:
        while step := await self._steps.get():
            self._settling = bool(step.utterances)
            for utterance, prints in step.utterances:
                events = await self._settle(utterance, prints, step.now)
                self._heard_to = utterance.end
                for event in events:
                    if isinstance(event, Turn):
                        self._last_word = step.now
                        if self._is_struck(event.start, event.end):
                            # It was still being said when the chair struck the stretch.
                            kept_audio.erase(self._journal.store.folder, [(event.start, event.end)])
                            continue
                    await emit(event)
            self._settled_to, self._settling = step.now, False
            await emit(Tick(at=step.now))
            self._withdraw_partial(step)
            self._pause_if_forgotten()

    async def _settle(self, utterance: Utterance, prints: Vectors | None, now: float) -> list[Event]:
        """One turn that a model fails on leaves a gap. Failure after failure ends the run, to be resumed."""
        talkers = self._sound.talkers(utterance.start - self._origin, utterance.end - self._origin)
        try:
            events = await in_turn(SPEECH, self._transcriber.settle, utterance, prints, talkers, now)
        except OSError:
            raise
        except Exception as error:
            self._failures += 1
            if self._failures == FAILURES_THAT_END:
                raise _speech_failed(error) from error
            start, end = timestamp(utterance.start), timestamp(utterance.end)
            text = f"The speech from {start} to {end} is missing, because a model failed on it."
            return [Notice(at=now, subject=f"speech lost at {utterance.start}", level="warning", text=text)]
        self._failures = 0
        return events

    def _is_struck(self, start: float, end: float) -> bool:
        return any(start < struck_end and end > struck_start for struck_start, struck_end in self._struck)

    def _pause_if_forgotten(self) -> None:
        """A microphone left on after a meeting must not take down the next conversation in the room."""
        silent = self._settled_to - self._last_word
        if self._sound.overhears and self._sound.on_record and silent >= SILENT_SECONDS_TO_PAUSE:
            self._journal.control(Record(on=False))
            text = "Nobody has spoken for 10 minutes, so listening is paused until you go back on the record."
            self._journal.announce(Notice(subject="paused", level="warning", text=text))

    async def _show_partials(self) -> None:
        while True:
            # Only between two blocks is the segmenter not being used by another thread.
            self._wants_sound = True
            in_progress = await self._in_progress.get()
            if not in_progress or self._settling or self._behind > LAG_THAT_STOPS_PARTIALS:
                await asyncio.sleep(0.1)
                continue
            (start, sound), shown, began = in_progress, self._journal.meeting.partial, time.monotonic()
            so_far = shown.text if shown and abs(shown.start - start) < 0.5 else ""
            # A model that fails here will fail on the turn too, which reports it.
            with suppress(Exception):
                text = await in_turn(PROVISIONAL, self._transcriber.provisional, sound, so_far)
                # Meanwhile the turn itself may have come out.
                if text and start >= self._heard_to and not self._is_struck(start, self._segmenter.now):
                    self._journal.announce(Partial(start=start, text=text))
            took = time.monotonic() - began
            await asyncio.sleep(max(SECONDS_BETWEEN_PARTIALS, took / SHARE_FOR_PARTIALS) - took)

    def _withdraw_partial(self, step: _Step) -> None:
        """Provisional text whose speech came to nothing must not stay on show."""
        shown = self._journal.meeting.partial
        if shown and (shown.start < self._heard_to or not step.speaking):
            self._journal.announce(Partial(start=shown.start, text=""))

    async def _show_health(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._journal.announce(Health(lag=round(self._behind, 1), level=round(self._sound.level, 2)))


def _speech_failed(error: Exception) -> UserError:
    # Only the kind of error is sure to quote nothing that was said.
    return UserError(
        f"A speech model failed ({type(error).__name__}). What was heard is stored, and --resume carries on."
    )
