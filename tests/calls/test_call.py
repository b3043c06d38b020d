"""Whole calls: real Janus, real Chromium, real speech models."""

import asyncio
import json
import os
import re
import signal
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import groupby
from pathlib import Path

import jiwer
import pytest

from moderator.calls import chat_pane, stay
from moderator.calls.browser import find_browser
from moderator.calls.check import Check
from moderator.calls.joiner import BrowserCall
from moderator.calls.settings import CallSettings
from moderator.errors import UserError, first_of
from moderator.events import End, Record
from moderator.inputs import FileInput
from moderator.preparation import NewMeeting
from moderator.runner import Runner
from moderator.settings import Settings
from tests.calls.stand_in.room import LINKS, SECRET, open_room
from tests.calls.talk import lines, send_bot
from tests.commands import bytes_under, said, save_wav
from tests.plugins.hosting import until
from tests.server.served import Served, next_event, socket_to

pytestmark = pytest.mark.calls

INVITATION = f"""BEGIN:VCALENDAR
BEGIN:VEVENT
SUMMARY:Library reopening
DTSTART:20200101T090000Z
DESCRIPTION:Agenda\\n1. Opening date (1 min)\\n2. Booking system (2 min)\\n\\nJoin: {LINKS["teams"]}
END:VEVENT
END:VCALENDAR
"""


@asynccontextmanager
async def meeting_from(joiner):
    """Yields the journal, and the task that runs the meeting."""
    runner = Runner(Settings(no_notes=True, language="en"), hears=True)
    journal = NewMeeting(None).store("a test", "A test")
    with journal.store:
        running = asyncio.create_task(runner.run(journal, joiner.source(journal, runner.hearing(journal))))
        try:
            yield journal, running
        finally:
            running.cancel()
            await asyncio.wait([running])


def turns_of(journal):
    return [turn.model_dump() for turn in journal.meeting.turns.values()]


def speakers(turns):
    return [name for name, _ in groupby(turn["speaker"] for turn in turns)]


def word_error_rate(words, turns):
    def plain(text):
        return " ".join(re.findall(r"[\w']+", text.lower().replace("3rd", "third")))

    return 100 * jiwer.wer(plain(words), plain(said(turns)))


def test_teams_from_an_invitation_to_the_minutes(network, tmp_path, private_home):
    (invitation := tmp_path / "invitation.ics").write_text(INVITATION)
    (agenda := tmp_path / "agenda.json").write_text(
        json.dumps(
            {"items": [{"title": "Opening date", "minutes": 0.01}, {"title": "Booking", "minutes": 1}]}
        )
    )
    speech, words = lines(3, 6)

    async def call():
        options = ("--agenda", agenda, "--out", tmp_path / "out", "--language", "en")
        async with (
            open_room(network, "teams", sound=True) as room,
            send_bot(network, invitation, *options) as bot,
        ):
            await bot.prints("call", state="lobby")
            await room.admit()
            await room.connect()
            await bot.prints("record", on=True)
            await room.play(speech)
            await room.posted("Opening date")
            await room.say("Tom", "!pause")
            await room.posted("Paused")
            await room.play(lines(0, 0)[0])
            await room.say("Clara", "!leave")
            return room, bot, await bot.finish()

    async def replay():
        async with meeting_from(FileInput(save_wav(tmp_path / "same.wav", speech.sound))) as (
            journal,
            running,
        ):
            await running
            return turns_of(journal)

    room, bot, errors = asyncio.run(call())
    minutes = json.loads((tmp_path / "out/minutes.json").read_text())
    assert room.addresses == [room.link]
    assert room.requests == [
        {"name": "Moderator transcription bot", "microphone": False, "camera": False, "automated": True}
    ]
    assert "!pause" in room.posts[0] and room.posts[1] == minutes["nudges"][0]["text"]
    assert "leaving" in room.posts[-1] and len(room.posts) == 4
    assert {"video stopped", "left"} <= set(room.events) and not [e for e in room.events if "breach" in e]
    assert speakers(minutes["turns"]) == ["Maya", "Tom", "Clara", "Maya"]
    assert b"good morning" not in bytes_under(private_home)
    assert SECRET.lower().encode() not in bytes_under(private_home) + f"{errors}{bot.events}".lower().encode()
    assert network.browsers_running() == 0
    assert word_error_rate(words, minutes["turns"]) <= word_error_rate(words, asyncio.run(replay())) + 3


def test_zoom_rejoins_after_a_drop_and_ends_with_the_meeting(network, monkeypatch):
    monkeypatch.setattr(stay, "SECONDS_TO_RECONNECT", 2)
    speeches = [lines(line, line)[0] for line in (0, 2)]

    async def call():
        joiner = BrowserCall(LINKS["zoom"], CallSettings(browser=network.browser, name="bot"))
        async with (
            open_room(network, "zoom", sound=True, on_request=("call",)) as room,
            meeting_from(joiner) as (journal, running),
        ):
            for visits, speech in enumerate(speeches, 1):
                await until(lambda visits=visits: len(room.requests) == visits)
                await room.connect()
                await until(lambda visits=visits: len(room.posts) == visits and journal.meeting.on_record)
                await room.play(speech)
                if visits == 1:
                    await room.drop()
            await until(lambda: "late" in said(turns_of(journal)))
            await room.show("notice", "This meeting has been ended by host")
            await running
            return turns_of(journal), [
                event.state for event in journal.store.events() if event.type == "call"
            ]

    turns, states = asyncio.run(call())
    assert states == ["opening", "admitted", "rejoining", "admitted", "ended"]
    assert speakers(turns) == ["Maya", "Clara"]
    assert said(turns).count("good morning") == said(turns).count("little late") == 1


def test_meet_bars_the_chat_so_the_chair_confirms_and_two_share_a_room(network, monkeypatch):
    monkeypatch.setattr(chat_pane, "SECONDS_TO_ARRIVE", 0.5)
    # Long lines, as a busy machine drops sound and a few seconds of a voice then prove too little.
    speech = lines(3, 4)[0]
    speech.turns = [(start, end, "Office") for start, end, _ in speech.turns]

    async def call():
        joiner = BrowserCall(LINKS["meet"], CallSettings(browser=network.browser, name="bot"))
        async with (
            open_room(network, "meet", ("Office", "Clara"), sound=True, on_request=("call",)) as room,
            meeting_from(joiner) as (journal, running),
        ):
            room.guests_may_chat = False
            await until(lambda: room.requests)
            await room.connect()
            await until(lambda: journal.meeting.call.told_by == "nobody")
            assert not journal.meeting.on_record
            journal.control(Record(on=True))
            await room.play(speech)
            await until(lambda: "inspection" in said(turns_of(journal)))
            await room.drop()
            await room.show("notice", "You’ve been removed from the meeting")
            await running
            return journal.meeting.call.state, turns_of(journal)

    state, turns = asyncio.run(call())
    assert state == "removed"
    assert speakers(turns) == ["Office", "Office (2)"]


def test_a_call_started_through_the_server(network, tmp_path, monkeypatch):
    # The first browser that the server looks for, so that it finds only the stand-in.
    (tmp_path / "google-chrome").symlink_to(network.browser)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert find_browser(None) == str(tmp_path / "google-chrome")

    async def call(server):
        async with open_room(network, "teams", sound=True, on_request=("call",)) as room:
            meeting = await asyncio.to_thread(server.start, link=room.link, name="Notes", language="en")
            await until(lambda: room.requests)
            await room.connect()
            await room.posted("transcribing")
            await asyncio.to_thread(wait_for_the_record, meeting)
            await room.play(lines(0, 0)[0])
            return room, await asyncio.to_thread(server.end, meeting)

    def wait_for_the_record(meeting):
        with socket_to(meeting["links"]["events"]) as events:
            next_event(events, "disclosure")

    with Served(tmp_path, "--no-notes") as server:
        room, meeting = asyncio.run(call(server))
        assert "good morning" in said(server.minutes(meeting)["turns"])
    assert (meeting["status"], meeting["source"], meeting["speakers"]) == ("ended", "Teams call", ["Maya"])
    assert room.requests[0]["name"] == "Notes bot" and "left" in room.events
    assert SECRET.lower().encode() not in bytes_under(tmp_path / "home") + server.log.lower().encode()
    assert network.browsers_running() == 0


def test_stopped_in_the_lobby_it_gives_the_reason_and_the_way_round(network, tmp_path):
    (invitation := tmp_path / "invitation.ics").write_text(INVITATION.replace(LINKS["teams"], LINKS["meet"]))

    async def call():
        async with open_room(network, "meet") as room, send_bot(network, invitation, "--name", "bot") as bot:
            await bot.prints("call", state="lobby")
            assert bot.printed("started", title="Library reopening")
            assert [item["minutes"] for item in bot.printed("agenda")[0]["items"]] == [1, 2]
            bot.process.send_signal(signal.SIGINT)
            return room, await bot.finish(status=1)

    room, errors = asyncio.run(call())
    assert "nobody had admitted it" in errors and "moderator listen --system-audio" in errors
    assert "left" in room.events and network.browsers_running() == 0


def test_a_refusal_is_final_and_comes_with_a_screenshot(network):
    async def call():
        joiner = BrowserCall(LINKS["zoom"], CallSettings(browser=network.browser))
        async with (
            open_room(network, "zoom", at_first=("notice", "We detected you may be a bot")) as room,
            meeting_from(joiner) as (journal, running),
        ):
            with pytest.RaisesGroup(UserError, flatten_subgroups=True) as raised:
                await running
            assert len(room.addresses) == 1 and journal.meeting.call.state == "bots_blocked"
            return str(first_of(raised.value))

    reason = asyncio.run(call())
    assert "does not allow bots" in reason and "RTMS" in reason and SECRET not in reason
    assert Path(re.search(r"screenshot: (.+png)", reason)[1]).read_bytes().startswith(b"\x89PNG")


def test_it_opens_no_browser_until_the_invitation_starts(network):
    async def call():
        settings = CallSettings(browser=network.browser, start=datetime.now(UTC) + timedelta(hours=1))
        async with meeting_from(BrowserCall(LINKS["teams"], settings)) as (journal, running):
            await until(lambda: journal.meeting.call.state == "early")
            assert network.browsers_running() == 0
            journal.control(End())
            with pytest.RaisesGroup(
                pytest.RaisesExc(UserError, match="stopped before"), flatten_subgroups=True
            ):
                await running

    asyncio.run(call())


def test_check_names_a_stale_selector_and_passes_once_it_is_mended(network, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (mended := tmp_path / "teams.yaml").write_text("""controls: {name: ['input[id="guest-name"]']}""")
    settings = CallSettings(browser=network.browser, name="bot")

    async def check(room, settings):
        report = []
        passed = await Check(BrowserCall(room.link, settings).call, report.append).run()
        return passed, "\n".join(report)

    async def checks():
        async with open_room(
            network, "teams", sound=True, at_first=("redesigned",), on_request=("call",)
        ) as room:
            with monkeypatch.context() as patch:
                patch.setattr("moderator.calls.check.SECONDS_TO_RECOGNISE", 3)
                stale = await check(room, settings)
            checking = asyncio.create_task(check(room, replace(settings, profile=mended)))
            await until(lambda: room.requests)
            await room.connect()
            playing = asyncio.create_task(room.play(lines(3, 5)[0]))
            passed = await checking
            playing.cancel()
            assert not room.posts and len(room.requests) == 1
            return stale, passed

    (passed, report), (passed_later, later_report) = asyncio.run(checks())
    assert not passed and re.search(r"MISSING +name", report) and 'input[id="guest-name"]' in report
    assert passed_later and re.search(r"found +speakers +Maya", later_report)
    assert SECRET not in report + later_report
