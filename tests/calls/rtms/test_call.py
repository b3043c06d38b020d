"""Names, chat, pauses and captions."""

import asyncio
import json
import time

import aiohttp
import pytest
from aiohttp import web
from yarl import URL

from moderator.agenda.events import Nudge
from moderator.calls.rtms import routes
from moderator.calls.rtms.captions import caption_address
from moderator.calls.rtms.chat import public_message
from moderator.errors import UserError
from tests.calls.rtms.site import connected, ended, zoom_site
from tests.plugins.hosting import in_loop, serving, until, voice

pytestmark = pytest.mark.calls
ANA = {"user_id": 7, "user_name": "Ana"}
QUERY = "id=1&ns=a%2Bb&expire=86400&spparams=id%2Cns%2Cexpire&signature=x%3D"


@in_loop
async def test_tracks_are_named_by_packet_or_by_event():
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        await zoom.event("join", participants=[{"user_id": 8, "user_name": "Ben\n"}])
        await zoom.send("signalling", {"msg_type": 9, "state": 3})
        await until(lambda: "zoom pause" in hosted.meeting.notices)
        await zoom.say(voice(1))
        await zoom.say(voice(2), 8, "")
        await zoom.say(voice(3), source=2)
        await ended(zoom, hosted)
    assert hosted.talkers() == {"Ana", "Ben", "Shared by Ana"}


@pytest.mark.parametrize("version", [1, 2])
@in_loop
async def test_without_separate_tracks_the_mix_is_named_by_the_active_speaker(version):
    async with zoom_site(protocol=version) as (zoom, host):
        zoom.refusals["audio"] = [23]
        hosted = await connected(zoom, host)
        await zoom.event("speaker", **ANA)
        await zoom.send("signalling", {"msg_type": 8, "state": 6})
        await until(lambda: "zoom pause" in hosted.meeting.notices)
        await zoom.say(voice(1))
        await ended(zoom, hosted)
    assert zoom.mixed and hosted.has_heard(voice(1)) and hosted.talkers() == {"Ana"}


@pytest.mark.parametrize("offers", [("audio",), ("audio", "chat")])
@in_loop
async def test_a_stream_without_chat_is_still_heard(offers):
    async with zoom_site() as (zoom, host):
        zoom.offers, zoom.refusals["chat"] = offers, [13]
        await zoom.say(voice(1))
        await zoom.start()
        await until(lambda: "audio" in zoom.ready and "zoom chat" in host.meetings[0].meeting.notices)
        await ended(zoom, host.meetings[0])
    assert host.meetings[0].has_heard(voice(1))


def test_only_new_public_messages_count():
    public = {"data": "!pause", "sender": ANA, "operation_type": 1, "chat_session": {"type": 1}}
    for shape in (public, {"data": "!pause", **ANA}, {"data": json.dumps(public)}):
        sender, text = public_message(shape)
        assert (sender["user_id"], text) == (7, "!pause")
    private = [public | {"chat_session": {"type": kind}} for kind in (2, 3, 4, 5)]
    others = [{"data": "!pause", **ANA, "receiver": {"user_id": 8}}, public | {"operation_type": 3}]
    for shape in (*private, *others, {"data": json.dumps(private[0]), **ANA}):
        assert public_message(shape) is None
    assert public_message({"data": json.dumps(public), "user_id": 9})[0]["user_id"] == 9


@in_loop
async def test_a_pause_holds_even_for_sound_that_is_replayed_after_it():
    async with zoom_site() as (zoom, host):
        hosted = await connected(zoom, host)
        zoom.clock = round(time.time() * 1000)
        await zoom.say(before := voice(1, 0.02))
        await zoom.type("!leave", chat_session={"type": 2})
        await until(lambda: hosted.has_heard(before))
        await zoom.type("!pause")
        await until(lambda: not hosted.meeting.on_record)
        zoom.ready.discard("audio")
        await zoom.type("!resume", 8, "Ben")
        await asyncio.sleep(0.1)
        # Stamped as Zoom would stamp it: by the clock, in the middle of the pause.
        zoom.clock = round(time.time() * 1000)
        await zoom.say(voice(2, 0.1))
        await asyncio.sleep(1.5)
        assert not hosted.meeting.on_record
        await zoom.type("!resume")
        await until(lambda: hosted.meeting.on_record)
        zoom.ready.add("audio")
        zoom.clock = round(time.time() * 1000) + 20
        await zoom.say(after := voice(3, 0.02))
        await until(lambda: hosted.has_heard(before, after), 10)
        await zoom.type("!leave", 8, "Ben")
        await hosted.finished()
        await until(lambda: {"msg_type": 21, "rtms_stream_id": "stream1"} in zoom.received)


def test_a_caption_address_must_be_zooms():
    good = f"https://wmcapi.zoom.us/closedcaption?{QUERY}"
    assert str(caption_address(f" {good}\n")) == good
    hosts = ["zoom.us.example", "notzoom.us", "zoom.us@a.example", "a.example\\.zoom.us", "wmcapi.zoom.us:81"]
    wrong = [good.replace("wmcapi.zoom.us", host) for host in hosts]
    for text in (*wrong, good.replace("https", "http"), good.replace("closedcaption", "x"), "", "https://["):
        with pytest.raises(UserError):
            caption_address(text)


@in_loop
async def test_nudges_go_to_the_caption_address_in_sequence(monkeypatch):
    posts, statuses = [], [403, 200, 503, 200]

    async def show(request):
        posts.append((request.raw_path, request.content_type, await request.text()))
        return web.Response(status=statuses.pop(0))

    async def last(_):
        return web.Response(text="41")

    app = web.Application()
    app.add_routes([web.post("/closedcaption", show), web.get("/closedcaption/seq", last)])
    async with zoom_site() as (zoom, host), serving(app) as address, aiohttp.ClientSession() as session:
        hosted = await connected(zoom, host)

        async def put(meeting):
            body = {"url": f"{address}/closedcaption?{QUERY}"}
            async with session.put(f"{zoom.site}/api/meetings/{meeting}/zoom-captions", json=body) as answer:
                return answer.status

        assert await put(hosted.meeting.id) == 400
        monkeypatch.setattr(routes, "caption_address", lambda text: URL(text, encoded=True))
        assert [await put(name) for name in ("another", *2 * [hosted.meeting.id])] == [404, 502, 204]
        hosted.journal.announce(Nudge(id=1, kind="overrun", text="“Café” has run over."))
        await until(lambda: len(posts) == 4)
        await ended(zoom, hosted)
    assert "transcribing" in posts[1][2]
    assert posts[2:] == 2 * [
        (f"/closedcaption?{QUERY}&seq=43&lang=en-US", "text/plain", "“Café” has run over.")
    ]
