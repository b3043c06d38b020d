"""The spool, the echo canceller, and what the pipeline does with live sound."""

import asyncio
import itertools
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moderator.agenda.stage import AgendaStage
from moderator.audio import RATE, silence
from moderator.events import Record, Strike, Turn
from moderator.hearing import Hearing
from moderator.journal import Journal
from moderator.pipeline import run_meeting
from moderator.sources import channel
from moderator.sources.echo import EchoCanceller
from moderator.sources.recording import Recording
from moderator.sources.sound_devices import SoundDevice
from moderator.sources.spool import SECONDS_IN_MEMORY, Spool
from moderator.speech.settings import SpeechSettings
from moderator.store import Store
from tests.commands import bytes_under, example_sound


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.booleans(), max_size=40))
def test_the_spool_keeps_order_and_little_in_memory(tmp_path_factory, puts):
    folder = tmp_path_factory.mktemp("spool")
    spool, sent, received = Spool(folder), 0, []
    for put in puts:
        if put:
            spool.put(np.full(RATE, sent / 100, np.float32))
            sent += 1
        elif len(received) < sent:
            received += spool.get()[::RATE].tolist()
        on_disk = sum(file.stat().st_size for file in folder.iterdir()) / 2 / RATE
        assert sent - len(received) - on_disk <= SECONDS_IN_MEMORY
    spool.close()
    while (block := spool.get()) is not None:
        received += block[::RATE].tolist()
    assert [round(100 * value) for value in received] == list(range(sent))
    assert not list(folder.iterdir())


def test_a_backlog_outlives_a_crash(tmp_path):
    spool = Spool(tmp_path)
    for _ in range(SECONDS_IN_MEMORY + 7):
        spool.put(silence(RATE))
    assert Spool(tmp_path).recovered_seconds == 7


def cleaned(microphone, speakers):
    canceller = EchoCanceller()
    blocks = zip(microphone.reshape(-1, 800), speakers.reshape(-1, 800), strict=True)
    return np.concatenate([canceller.clean(*pair) for pair in blocks])


@pytest.mark.parametrize("delay", [0.04, 0.3])
def test_loudspeaker_sound_is_taken_out_of_the_microphone(delay):
    far = example_sound(22, 32)
    echo = 0.7 * np.concatenate([silence(int(delay * RATE)), far])[: len(far)]
    assert cleaned(echo, far)[3 * RATE :].std() < 0.1 * echo.std()


def test_with_headphones_the_room_is_left_alone():
    far, near = example_sound(22, 32), example_sound(33, 43)
    assert (cleaned(near, far) - near)[3 * RATE :].std() < 0.1 * near.std()


def test_a_device_at_the_wrong_rate_is_reported_and_opened_again(monkeypatch):
    """A stand-in: PulseAudio hides a change of rate by resampling, which not every system does."""
    monkeypatch.setattr(channel, "RATE_SECONDS", 1)
    rates = itertools.chain([RATE / 3], itertools.repeat(RATE))

    class Recorder:
        def __init__(self, **_):
            self.rate, self.due = next(rates), time.monotonic()

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def record(self, count):
            self.due += count / self.rate
            time.sleep(max(0, self.due - time.monotonic()))
            return np.ones((count, 1))

    device = SoundDevice("headset", "Headset", False, SimpleNamespace(recorder=Recorder))
    told, stopped = [], threading.Event()

    def tell(notice):
        told.append(notice.text)
        if len(told) == 2:
            stopped.set()

    channel.Channel("microphone", lambda: device, True).watch(tell, stopped)
    assert "changed its sample rate" in told[0] and "working again" in told[1]


class Backlog:
    """Live sound that has all arrived already, as it would have behind a slow recogniser."""

    live = paced = overhears = on_record = True
    level = 0.0

    def __init__(self, sound):
        self.heard = len(sound) / RATE
        self.blocks = iter(np.split(sound, range(RATE, len(sound), RATE)))

    def start(self, tell):
        pass

    def talkers(self, start, end):
        return {}

    def read(self):
        return next(self.blocks, None)

    def stop(self):
        pass


def hold_meeting(sound, listener=lambda journal, event: None, notes=None, **speech):
    with Store.create("Test", "microphone", []) as store:
        journal, events = Journal(store), []

        async def main():
            loop = asyncio.get_running_loop()
            journal.listeners += [events.append, lambda event: loop.call_soon(listener, journal, event)]
            stream = Hearing(journal, SpeechSettings(**speech), Backlog(sound), 0.0)
            await run_meeting(journal, stream, AgendaStage, notes)

        asyncio.run(main())
        return journal, events


def text_of(journal):
    return " ".join(turn.text for turn in journal.meeting.turns.values()).lower()


def test_under_overload_partials_go_lag_shows_and_speech_stays():
    journal, events = hold_meeting(np.concatenate([example_sound(0, 60), silence(5 * RATE)]))
    assert not [event for event in events if event.type == "partial"]
    assert max(event.lag for event in events if event.type == "health") > 4
    assert all(word in text_of(journal) for word in ("builders", "roof", "middle of march"))


def test_ten_silent_minutes_pause_listening():
    journal, events = hold_meeting(silence(605 * RATE))
    [pause] = [event for event in events if isinstance(event, Record)]
    assert not pause.on and 600 <= pause.at < 602
    assert "10 minutes" in journal.meeting.notices["paused"].text


def test_a_strike_silences_the_kept_audio(private_home):
    struck = []

    def strike_the_roof(journal, event):
        if isinstance(event, Turn) and "roof" in event.text:
            struck.append(event)
            journal.control(Strike(turns=[event.id]))

    journal, _ = hold_meeting(example_sound(14, 43), strike_the_roof, keep_audio=True)
    kept = np.concatenate(list(Recording(journal.store.folder / "audio.wav")))
    assert len(kept) == 29 * RATE
    assert not kept[int(struck[0].start * RATE) : int(struck[0].end * RATE)].any()
    assert kept[: 5 * RATE].any() and "middle of march" in text_of(journal)
    (journal.store.folder / "audio.wav").unlink()
    assert b"roof" not in bytes_under(private_home)


def test_a_failing_stage_costs_no_speech():
    class Broken:
        def __init__(self, meeting):
            pass

        def handle(self, event):
            raise RuntimeError

    journal, _ = hold_meeting(example_sound(0, 4), notes=Broken)
    assert "morning" in text_of(journal) and journal.meeting.ended
    assert journal.meeting.notices["notes failure"].level == "warning"
