"""Zoom's own client accepts the stand-in, so that it is more than one reading of the protocol."""

import asyncio
import json
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.calls.rtms.site import connected, ended, zoom_site
from tests.calls.rtms.stand_in import CLIENT, MEETING, SECRET, Zoom
from tests.plugins.hosting import in_loop, until, voice

pytestmark = pytest.mark.calls
ZOOM_PYTHON = Path(sys.prefix, "zoom/bin/python")
SCRIPT = Path(__file__).with_name("zooms_client.py")


@pytest.mark.skipif(not ZOOM_PYTHON.exists(), reason="Zoom's client needs Python 3.11 to 3.13")
@in_loop
async def test_zooms_client_hears_the_stand_in_and_asks_for_what_ours_does(tmp_path):
    (tmp_path / "logs").mkdir()
    said, reports = voice(1), []

    async def read(lines):
        async for line in lines:
            if line.startswith(b"REPORT"):
                reports.append(json.loads(line.removeprefix(b"REPORT")))

    def heard():
        return "".join(report[2] for report in reports if report[:2] == ["audio", "Ana"])

    async with Zoom() as theirs:
        # -P keeps this folder's site.py from hiding the standard library's.
        command = [ZOOM_PYTHON, "-P", SCRIPT, f"{theirs.url}/signalling", MEETING, CLIENT, SECRET]
        client = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, cwd=tmp_path)
        reading = asyncio.create_task(read(client.stdout))
        try:
            await until(lambda: "audio" in theirs.ready and theirs.subscribed >= {2, 3})
            await theirs.event("join", participants=[{"user_id": 7, "user_name": "Ana"}])
            await theirs.event("speaker", user_id=7, user_name="Ana")
            await theirs.say(said)
            await theirs.send("signalling", {"msg_type": 12, "sequence": 9, "timestamp": 5})
            await until(lambda: heard() == said.hex() and any(m["msg_type"] == 13 for m in theirs.received))
            await until(
                lambda: all(r in reports for r in (["joined", 0], ["join", "Ana"], ["speaker", "Ana"]))
            )
        finally:
            client.kill()
            await asyncio.gather(client.wait(), reading)
    async with zoom_site() as (ours, host):
        await ended(ours, await connected(ours, host))
    for socket in ("signalling", "audio"):
        our, their = ours.handshakes[socket][0], theirs.handshakes[socket][0]
        compared = our.keys() - {"sequence", "buffer_data"}
        assert {key: our[key] for key in compared} == {key: their[key] for key in compared}
