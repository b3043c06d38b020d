"""The limits that would take too long to reach at their real values."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp.test_utils import TestClient, TestServer

from moderator.runner import Runner
from moderator.server import limits
from moderator.server.meetings import Meetings
from moderator.server.service import application
from moderator.settings import ServerSettings
from tests.plugins.hosting import in_loop, until
from tests.server.served import TOKEN, form

pytestmark = pytest.mark.server


@asynccontextmanager
async def served(home):
    home.mkdir()
    compute = SimpleNamespace(cores=lambda: 1, runner=Runner)
    meetings = Meetings(ServerSettings(no_notes=True, max_meetings=1), compute)
    server = TestServer(application(meetings, TOKEN, None))
    async with TestClient(server, headers={"Authorization": f"Bearer {TOKEN}"}) as client:
        try:
            yield client, meetings
        finally:
            await meetings.stop_all()


async def started(client):
    reply = await client.post("/api/meetings")
    assert reply.status == 201
    return f"/api/meetings/{(await reply.json())['id']}"


@in_loop
async def test_an_upload_that_stalls_gives_up_its_place_and_leaves_nothing(private_home, monkeypatch):
    upload = form(file=("long.wav", bytes(10**6)))

    async def half():
        yield upload["body"][: 10**6 // 2]
        await asyncio.Future()

    async with served(private_home) as (client, _):
        with monkeypatch.context() as patch:
            patch.setattr(limits, "STALLED_UPLOAD_SECONDS", 0.2)
            reply = await client.post("/api/meetings", data=half(), headers=upload["headers"])
        assert (reply.status, await reply.text()) == (408, "Nothing came for 0.2 s.")
        assert list(private_home.iterdir()) == []
        await started(client)


@in_loop
async def test_sockets_of_one_kind_are_limited_and_crowd_out_no_other(private_home, monkeypatch):
    monkeypatch.setattr(limits, "SOCKETS_OF_A_KIND", 2)
    async with served(private_home) as (client, meetings):
        path = await started(client)
        for kind in ("room/feed", "feed", "events", "audio"):
            sockets = [await client.ws_connect(f"{path}/{kind}") for _ in range(2)]
            with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
                await client.ws_connect(f"{path}/{kind}")
        await sockets[0].close()
        await until(lambda: meetings.running[0].sockets == 7)
        await client.ws_connect(f"{path}/audio")


@in_loop
async def test_a_flood_of_audio_messages_closes_its_socket_and_not_the_meeting(private_home, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 1)
    async with served(private_home) as (client, _):
        audio = await client.ws_connect(f"{(path := await started(client))}/audio")
        for _ in range(10 * limits.BURST_SECONDS):
            await audio.send_bytes(b"00")
        closing = await audio.receive(60)
        assert (closing.data, "messages a second" in closing.extra) == (1008, True)
        assert (await (await client.get(path)).json())["status"] == "live"
