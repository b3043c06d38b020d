"""Under the real `moderator serve`, with the real models."""

import asyncio

import pytest

from moderator.audio import RATE, to_pcm
from tests.calls.rtms.stand_in import CLIENT, SECRET, TOKEN, Zoom, post_webhook, signed
from tests.commands import example_sound, said
from tests.plugins.hosting import in_loop, until
from tests.server.served import Served

pytestmark = [pytest.mark.calls, pytest.mark.server]
APP = {"CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET, "WEBHOOK_TOKEN": TOKEN}
SPEECH = [("Maya Lund", 0, 4.4), ("Tom Reed", 4.4, 9.6), ("Clara Diaz", 9.6, 14.0)]


@in_loop
async def test_a_stream_is_transcribed_through_a_fault_and_deleted_when_revoked(tmp_path):
    sound = example_sound(0, 14)
    environment = {f"MODERATOR_ZOOM_{name}": value for name, value in APP.items()}
    with Served(tmp_path, "--no-notes", "--language", "en", **environment) as server:
        async with Zoom(str(server.base).rstrip("/")) as zoom:
            body = zoom.start_body()
            assert (await post_webhook(zoom.site, body, signed(body, token="guess")))[0] == 401
            await zoom.start()
            await until(lambda: "audio" in zoom.ready, 180)
            [meeting] = server.listed()
            assert (
                server.ask("PUT", f"/api/meetings/{meeting['id']}/zoom-captions", {}, token="").status == 401
            )
            for user, (name, start, end) in enumerate(SPEECH, 1):
                pcm = to_pcm(sound[int(start * RATE) : int(end * RATE)])
                await zoom.say(pcm[:32_000], user, name)
                if user == 2:
                    zoom.cut("signalling", "audio")
                await zoom.say(pcm[32_000:], user, name)
            await until(lambda: zoom.sent == len(zoom.packets) and "audio" in zoom.ready)
            await zoom.send("signalling", {"msg_type": 8, "state": 4, "reason": 6})
            assert (await asyncio.to_thread(server.finished, meeting))["status"] == "ended"
            turns = server.minutes(meeting)["turns"]
            await zoom.webhook("rtms_stopped", stop_reason=8)
            await until(lambda: "was deleted" in server.log)
        assert not server.listed() and not list(server.home.glob("*/meeting.sqlite"))
    for (name, *_), words in zip(SPEECH, ["can you hear me", "and clear", "a little late"], strict=True):
        assert said(turns).count(words) == 1
        assert words in said(turn for turn in turns if turn["speaker"] == name)
    assert "Traceback" not in server.log
