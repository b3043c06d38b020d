"""A plugin can fail or hang, and the meeting goes on."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest

from moderator.audio import silence
from moderator.calls.settings import CallSettings
from moderator.errors import UserError
from moderator.events import Correct, End, Ended, Strike, Turn
from moderator.journal import Journal
from moderator.notes.settings import WriterSettings
from moderator.plugins import carried, models
from moderator.plugins import meeting as plugin_meeting
from moderator.plugins.apart import PluginError
from moderator.plugins.meeting import MeetingPlugins
from moderator.speech.settings import SpeechSettings
from moderator.store import Store
from tests.plugins.hosting import Hosted, in_loop, until

TURNS = [Turn(id=n, speaker="Ana", start=n, end=n + 1, at=n + 1, text=f"secret {n}") for n in (1, 2)]


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def output(handle):
    return lambda: SimpleNamespace(handle=handle)


def a_pass(revise, needs_audio=False):
    return lambda: SimpleNamespace(revise=revise, needs_audio=needs_audio)


def fail(*arguments):
    raise SystemExit(f"It quotes {arguments}.")


async def hold_meeting(plugins, during=lambda journal: None):
    with Store.create("Meeting", "test", []) as store:
        journal = Journal(store)
        async with plugins.attached(journal):
            for turn in TURNS:
                journal.publish(turn)
            during(journal)
            journal.announce(Ended())
        return store.meeting()


@in_loop
async def test_a_failing_and_a_hanging_output_hold_up_nothing(offer, gate, monkeypatch):
    monkeypatch.setattr(plugin_meeting, "OUTPUT_SECONDS", 1)
    heard = []
    sound = output(lambda event, meeting: heard.append((event.type, len(meeting.turns))))
    offer(outputs={"fails": output(fail), "hangs": output(lambda *_: gate.wait()), "sound": sound})
    meeting = await hold_meeting(MeetingPlugins(["fails", "hangs", "sound"]))
    assert meeting.ended and len(meeting.turns) == 2
    assert [entry for entry in heard if entry[0] != "notice"] == [
        ("started", 0),
        ("turn", 1),
        ("turn", 2),
        ("ended", 2),
    ]
    assert meeting.notices.keys() == {"output fails", "output hangs"}
    assert "secret" not in meeting.notices["output fails"].text


@in_loop
async def test_what_is_struck_while_it_waits_never_reaches_an_output(offer, gate):
    texts = set()

    def handle(event, meeting):
        gate.wait()
        texts.update(turn.text for turn in meeting.turns.values())

    def strike(journal):
        journal.control(Strike(turns=[1]))
        gate.set()

    offer(outputs={"slow": output(handle)})
    await hold_meeting(MeetingPlugins(["slow"]), strike)
    assert texts == {"secret 2"}


@in_loop
async def test_outputs_get_the_minutes_after_the_passes(offer, gate, monkeypatch, tmp_path):
    def spoil_and_fail(finished):
        finished.meeting.turns.clear()
        yield Correct(turn=2, speaker="Nobody")
        fail()

    monkeypatch.setenv("MODERATOR_FOLDER_PATH", str(tmp_path / "minutes"))
    corrects = a_pass(lambda _: [Correct(turn=9, speaker="Ben"), Correct(turn=1, speaker="Ben")])
    offer(passes={"fails": a_pass(spoil_and_fail), "odd": a_pass(lambda _: ["text"]), "corrects": corrects})
    meeting = await hold_meeting(MeetingPlugins(["folder"], ["fails", "odd", "corrects"]))
    record = json.loads((tmp_path / "minutes" / meeting.id / "minutes.json").read_text())
    assert [turn["speaker"] for turn in record["turns"]] == ["Ben", "Ana"] and record["finished"]
    assert [notice.level for notice in meeting.notices.values()] == ["warning", "warning", "info"]


@in_loop
async def test_a_hanging_pass_is_given_up(offer, gate, monkeypatch):
    monkeypatch.setattr(plugin_meeting, "PASS_SECONDS", -5.9)
    offer(passes={"hangs": a_pass(lambda _: gate.wait())})
    meeting = await hold_meeting(MeetingPlugins(passes=["hangs"]))
    assert "took over" in meeting.notices["pass hangs"].text


def test_what_cannot_run_is_refused_before_the_meeting(offer):
    offer(outputs={"broken": fail}, passes={"listens": a_pass(list, needs_audio=True)})
    for outputs, passes, reason in [
        (["missing"], [], "no output missing, only folder"),
        (["broken"], [], "could not start: SystemExit"),
        (["folder"], [], "Set MODERATOR_FOLDER_PATH"),
        ([], ["listens"], "needs --keep-audio"),
    ]:
        with pytest.raises(UserError, match=reason):
            MeetingPlugins(outputs, passes)
    with pytest.raises(UserError, match="taken"):
        offer(outputs={"folder": fail})


def test_a_slow_recogniser_is_rested_and_then_tried_again(offer, gate, monkeypatch):
    calls = []

    def transcribe(sound, language):
        calls.append(language)
        gate.wait()
        return " two\nlines "

    offer(recognisers={"slow": lambda settings: SimpleNamespace(transcribe=transcribe)})
    monkeypatch.setattr(models, "RECOGNISER_SECONDS", 0.3)
    monkeypatch.setattr(models, "REST_SECONDS", 0)
    recogniser = models.recogniser("slow", SpeechSettings())
    for _ in range(3):
        with pytest.raises(PluginError, match="no reply"):
            recogniser.transcribe(silence(10), "en")
    gate.set()
    for thread in threading.enumerate():
        if thread.name == "plugin":
            thread.join()
    assert calls == ["en"]
    assert recogniser.transcribe(silence(10), "de") == "two lines"


def test_a_writer_that_gives_no_text_has_failed(offer):
    offer(writers={"odd": lambda settings: SimpleNamespace(write=lambda *_: None)})
    with pytest.raises(PluginError, match="TypeError"):
        models.writer("odd", WriterSettings()).write(None, [])


@in_loop
async def test_a_carrier_that_blocks_cannot_keep_a_meeting_from_ending(gate, monkeypatch):
    class Blocks:
        name, longest_message = "Blocks", 100

        async def attend(self, call):
            call.admitted()
            gate.wait()

        async def post(self, text): ...

        async def leave(self): ...

    monkeypatch.setattr(carried, "POST_SECONDS", 0.05)
    monkeypatch.setattr(carried, "LEAVE_SECONDS", 0.05)
    hosted = Hosted(carried.CarriedCall(Blocks(), "Call", CallSettings()))
    await until(lambda: hosted.meeting.call.told_by == "nobody" and hosted.blocks)
    hosted.journal.control(End())
    await asyncio.wait_for(hosted.task, 30)
    assert hosted.meeting.ended and "may still be in the call" in hosted.meeting.notices["leaving"].text
