"""After each fault, the samples heard must be exactly those that were said."""

import asyncio

import numpy as np
import pytest

from moderator.calls.rtms import call, connection
from moderator.errors import UserError
from tests.calls.rtms.site import connected, ended, zoom_site
from tests.calls.rtms.stand_in import Zoom
from tests.plugins.hosting import in_loop, until, voice

pytestmark = pytest.mark.calls
BEFORE, DURING, AFTER = voice(1), voice(2), voice(3)
EVERY_SOCKET = ("signalling", "audio", "chat")


async def server_replaced(zoom):
    old = zoom.server
    for name in EVERY_SOCKET:
        zoom.forget(name)
    await zoom.open_server()
    await zoom.start()
    await until(lambda: not old.connections)
    old.close()


async def server_gone_then_replaced(zoom):
    zoom.cut(*EVERY_SOCKET)
    zoom.server.close()
    await asyncio.sleep(0.2)
    await zoom.open_server()
    await zoom.start()


async def signalling_cut(zoom):
    zoom.cut("signalling")
    zoom.ready.clear()


async def signalling_lost_with_only_a_webhook(zoom):
    for name in EVERY_SOCKET:
        zoom.forget(name)
    await zoom.webhook("rtms_interrupted")


async def audio_cut(zoom):
    zoom.cut("audio")


async def audio_lost_with_only_an_event(zoom):
    zoom.forget("audio")
    await zoom.event("interrupted", media_type=1)


async def audio_lost_with_only_a_state(zoom):
    zoom.forget("audio")
    await zoom.send("signalling", {"msg_type": 8, "state": 2, "reason": 14})


async def old_connections_linger(zoom):
    zoom.refusals.update(signalling=[8, 8, 45], audio=[16])
    zoom.cut(*EVERY_SOCKET)


async def media_finds_no_signalling(zoom):
    zoom.refusals["audio"] = [51]
    zoom.cut("audio")


SIGNALLING_FAULTS = [
    server_replaced,
    server_gone_then_replaced,
    signalling_cut,
    signalling_lost_with_only_a_webhook,
    old_connections_linger,
    media_finds_no_signalling,
]
MEDIA_FAULTS = [audio_cut, audio_lost_with_only_an_event, audio_lost_with_only_a_state]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("fault", SIGNALLING_FAULTS + MEDIA_FAULTS)
@in_loop
async def test_no_speech_is_lost_or_doubled(fault, version):
    async with zoom_site(protocol=version) as (zoom, host):
        hosted = await connected(zoom, host)
        await zoom.say(BEFORE)
        await asyncio.gather(fault(zoom), zoom.say(DURING))
        await until(lambda: len(zoom.handshakes["audio"]) > 1 and "audio" in zoom.ready)
        await zoom.say(AFTER)
        assert zoom.subscribed
        await ended(zoom, hosted)
    assert hosted.has_heard(BEFORE, DURING, AFTER)
    assert len(host.meetings) == 1 and hosted.meeting.call.state == "ended"
    assert (len(zoom.handshakes["signalling"]) == 1) == (fault in MEDIA_FAULTS)
    assert {request["protocol_version"] for request in zoom.handshakes["audio"]} == {version}


@in_loop
async def test_an_outage_is_not_filled_with_silence_ahead_of_the_replay():
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        await zoom.say(BEFORE)
        await until(lambda: hosted.has_heard(BEFORE))
        zoom.refusals["audio"] = [16] * 10_000
        zoom.cut("audio")
        await until(lambda: hosted.meeting.call.state == "rejoining" and len(zoom.handshakes["audio"]) > 4)
        clock = hosted.sound.heard
        await zoom.say(DURING)
        await asyncio.sleep(0.8)
        assert hosted.sound.heard == clock
        zoom.refusals.clear()
        await until(lambda: hosted.has_heard(BEFORE, DURING))
        await ended(zoom, hosted)


@in_loop
async def test_people_who_talk_at_once_stay_in_step_through_a_fault(monkeypatch):
    monkeypatch.setattr(call, "REPLAY_WAIT_SECONDS", 60)
    ana, ben = (np.abs(np.frombuffer(pcm, "<i2")) for pcm in (BEFORE, AFTER))
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        for start in range(0, len(ana), 320):
            await zoom.say(ana[start : start + 320].tobytes())
            zoom.clock -= 20
            if start == 3200:
                zoom.cut("audio")
            await zoom.say(ben[start : start + 320].tobytes(), 8, "Ben")
        await until(lambda: "audio" in zoom.ready and zoom.sent == len(zoom.packets))
        await ended(zoom, hosted)
    assert hosted.has_heard((ana + ben).tobytes()) and hosted.talkers() == {"Ana", "Ben"}


@in_loop
async def test_a_silent_socket_is_given_up_for_dead(monkeypatch):
    monkeypatch.setattr(connection, "DEAD_SECONDS", 0.6)
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        await zoom.say(BEFORE)
        for name in list(zoom.sockets):
            zoom.forget(name)
        await zoom.say(DURING)
        await until(lambda: hosted.has_heard(BEFORE, DURING))
        await ended(zoom, hosted)


@in_loop
async def test_late_news_of_a_mended_socket_starts_no_circle(monkeypatch):
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        zoom.cut("audio")
        await until(lambda: "audio" in zoom.ready)
        await zoom.event("interrupted", media_type=1)
        await zoom.say(BEFORE)
        await until(lambda: hosted.has_heard(BEFORE))
        assert len(zoom.handshakes["audio"]) == 2
        # But if the new socket is dead too, it does not take the usual minute to notice.
        monkeypatch.setattr(connection, "PROOF_SECONDS", 0.05)
        zoom.forget("audio")
        await zoom.event("interrupted", media_type=1)
        await zoom.say(AFTER)
        await until(lambda: hosted.has_heard(BEFORE, AFTER), 30)
        await ended(zoom, hosted)


@in_loop
async def test_keep_alives_are_echoed_on_every_socket():
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        asked = [{"sequence": 4, "timestamp": 1}, {"sequence": 5, "timestamp": 2}, {"timestamp": 3}]
        for name, fields in zip(EVERY_SOCKET, asked, strict=True):
            await zoom.send(name, {"msg_type": 12, **fields})
        await until(lambda: all({"msg_type": 13, **fields} in zoom.received for fields in asked))
        await ended(zoom, hosted)


@in_loop
async def test_malformed_messages_are_passed_over():
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        contents = [None, "text", {}, {"data": "abc", "timestamp": 1}, {"data": 4, "timestamp": "soon"}]
        for name in EVERY_SOCKET:
            await zoom.sockets[name].send(b"\xff not JSON")
            for kind in (6, 8, 14, 18, 30, 99):
                for content in contents:
                    await zoom.send(name, {"msg_type": kind, "content": content, "event": content})
            await zoom.send(name, [])
        await zoom.say(BEFORE)
        await ended(zoom, hosted)
    assert hosted.has_heard(BEFORE)
    assert len(zoom.handshakes["audio"]) == 1


@in_loop
async def test_a_server_that_requires_v2_gets_it():
    async with zoom_site() as (zoom, host):
        zoom.least_version = 2
        await ended(zoom, await connected(zoom, host))
    assert [request["protocol_version"] for request in zoom.handshakes["signalling"]] == [1, 2]
    assert zoom.subscribed == {1000, 1001}


@pytest.mark.parametrize("reason", [12, 24])
@in_loop
async def test_a_new_stream_carries_on_a_meeting_whose_stream_broke(reason):
    async with zoom_site() as (zoom, host), Zoom(zoom.site, "stream2") as second:
        hosted = await connected(zoom, host)
        await zoom.say(BEFORE)
        await zoom.webhook("rtms_stopped", stop_reason=reason)
        await until(lambda: "Start it again" in hosted.meeting.notices["call"].text)
        second.clock = zoom.clock
        await connected(second, host)
        await second.say(AFTER)
        await ended(second, hosted)
    assert host.meetings == [hosted] and hosted.has_heard(BEFORE, AFTER)
    assert len(zoom.handshakes["signalling"]) == 1


@in_loop
async def test_two_streams_of_one_meeting_are_heard_once():
    async with zoom_site() as (zoom, host), Zoom(zoom.site, "stream2") as second:
        hosted = await connected(zoom, host)
        await connected(second, host)
        await zoom.say(BEFORE + DURING)
        await until(lambda: hosted.has_heard(BEFORE, DURING))
        # The second is cut into packets at other places.
        second.clock = zoom.clock - 400 + 7
        await second.say(DURING[7 * 32 :] + AFTER)
        await zoom.webhook("rtms_stopped", stop_reason=3)
        await second.say(BEFORE)
        await ended(second, hosted)
    assert host.meetings == [hosted] and hosted.has_heard(BEFORE, DURING, AFTER, BEFORE)


@in_loop
async def test_a_server_that_never_returns_ends_the_meeting_with_what_was_heard(monkeypatch):
    monkeypatch.setattr(call, "NEW_STREAM_SECONDS", 0.1)
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        await zoom.say(BEFORE)
        monkeypatch.setattr(connection, "WINDOW_SECONDS", 0.2)
        zoom.server.close()
        await hosted.finished()
    assert hosted.has_heard(BEFORE) and hosted.meeting.ended and hosted.meeting.call.state == "lost"


@in_loop
async def test_a_wrong_secret_is_reported_and_not_tried_again():
    async with zoom_site(client_secret="wrong") as (zoom, host):
        await zoom.start()
        with pytest.RaisesGroup(pytest.RaisesExc(UserError, match="client ID or secret")):
            await (await until(lambda: host.meetings))[0].finished()
    assert len(zoom.handshakes["signalling"]) == 1
