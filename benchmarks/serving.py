"""The server under load, on loopback: python -m benchmarks.serving DATA [meetings|viewers] [SECONDS].

Keep the machine quiet. The clients run on it too, so their cost counts against the delays.
"""

import asyncio
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import numpy as np
import psutil
import websockets
from yarl import URL

from benchmarks.recordings import conversations, load
from benchmarks.running import MODERATOR
from moderator.audio import RATE, to_pcm
from moderator.paths import bundled

MEETINGS = 6
VIEWERS = 100
CHUNK = RATE // 10


@asynccontextmanager
async def served():
    token = secrets.token_hex(16)
    command = [*MODERATOR, "serve", "--port", "0", "--max-meetings", str(MEETINGS)]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"MODERATOR_HOME": home, "MODERATOR_TOKEN": token}
        process = await asyncio.create_subprocess_exec(*command, stderr=subprocess.PIPE, env=environment)
        try:
            while "Serving on" not in (line := (await process.stderr.readline()).decode()):
                assert line, "The server did not start."
            headers = {"Authorization": f"Bearer {token}"}
            async with aiohttp.ClientSession(
                line.split()[-1], headers=headers, raise_for_status=True
            ) as http:
                yield http, psutil.Process(process.pid)
        finally:
            process.terminate()
            await process.wait()


async def start(http):
    # Taken before the meeting's clock starts, so that delays are never understated.
    began = time.monotonic()
    reply = await http.post(
        "/api/meetings", json={"agenda": bundled("examples/meeting/agenda.md").read_text()}
    )
    return await reply.json(), began


async def speak(http, meeting, sound):
    """Pushes the sound in real time, and gives each turn with the time at which it came."""

    async def push():
        async with http.ws_connect(meeting["links"]["audio"]) as audio:
            began = time.monotonic()
            for start in range(0, len(sound), CHUNK):
                await asyncio.sleep(began + (start + CHUNK) / RATE - time.monotonic())
                await audio.send_bytes(to_pcm(sound[start : start + CHUNK]))
            await audio.send_json({"type": "end"})
            await audio.receive()

    async with http.ws_connect(meeting["links"]["events"]) as events:
        pushing = asyncio.create_task(push())
        arrivals = [(time.monotonic(), message.json()) async for message in events]
        await pushing
    assert arrivals[-1][1]["type"] == "ended"
    return [(arrival, event) for arrival, event in arrivals if event["type"] == "turn"]


async def delays_in(http, sound):
    meeting, began = await start(http)
    return [arrival - began - turn["end"] for arrival, turn in await speak(http, meeting, sound)]


async def costed(server, work):
    """Its result, and the server's CPU seconds and peak megabytes meanwhile."""
    task, cpu, peak = asyncio.ensure_future(work), sum(server.cpu_times()[:2]), 0
    while not (await asyncio.wait([task], timeout=0.5))[0]:
        peak = max(peak, server.memory_info().rss / 2**20)
    return task.result(), sum(server.cpu_times()[:2]) - cpu, peak


def spread(values):
    median, high = np.percentile(values, [50, 95])
    return f"{median:.2f} s at the median, {high:.2f} s at the 95th percentile, {max(values):.2f} s at most"


async def meetings(talk, seconds):
    # Each meeting starts at a place of its own, so that they do not pause together.
    sounds = [np.roll(talk, -len(talk) * n // (MEETINGS + 1))[: seconds * RATE] for n in range(MEETINGS + 1)]
    peaks = []
    async with served() as (http, server):
        for group in (sounds[:1], sounds[1:]):
            began = time.monotonic()
            each, cpu, peak = await costed(server, asyncio.gather(*(delays_in(http, s) for s in group)))
            delays = np.concatenate(each)
            print(f"{len(group)} at once: {len(delays)} turns, out after {spread(delays)}")
            print(
                f"  {cpu / seconds / len(group):.3f} CPU s for each second of a meeting; peak {peak:.0f} MB"
            )
            print(
                f"  all minutes done {time.monotonic() - began - seconds:.1f} s after the sound", flush=True
            )
            peaks.append(peak)
    print(f"Each further meeting: {(peaks[1] - peaks[0]) / (MEETINGS - 1):.0f} MB")


async def viewers(talk, seconds):
    async def watch(feed):
        async with aiohttp.ClientSession() as http, http.ws_connect(feed) as page:
            seen = {}
            async for message in page:
                update = message.json()
                seen |= {turn["id"]: time.monotonic() for turn in update.get("turns", {}).get("put", ())}
                if update.get("clock", {}).get("ended"):
                    break
        return seen

    async with served() as (http, server):
        meeting, _ = await start(http)
        events = URL(meeting["links"]["events"])
        feed = events.parent / "feed" % dict(events.query)
        stalled = await stall(http, meeting, feed)
        pages = asyncio.gather(*(watch(feed) for _ in range(VIEWERS)))
        turns, cpu, peak = await costed(server, speak(http, meeting, talk[: seconds * RATE]))
        later = [seen[turn["id"]] - arrival for seen in await pages for arrival, turn in turns]
        stalled.transport.abort()
    print(f"{VIEWERS} viewers and a stalled one: each got all {len(turns)} turns")
    print(f"  after the event socket by {spread(later)}")
    print(f"  {cpu / seconds:.3f} CPU s for each second of the meeting; peak {peak:.0f} MB")


async def stall(http, meeting, feed):
    """A viewer that reads nothing, and has been sent more than the buffers hold."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.connect((feed.host, feed.port))
    stalled = await websockets.connect(str(feed), sock=narrow, ping_interval=None)
    stalled.transport.pause_reading()
    control = f"/api/meetings/{meeting['id']}/control"
    for number in range(50):
        line = {"type": "write_line", "id": "filler", "section": "note", "text": f"{number}{'語' * 19_000}"}
        await http.post(control, json=line)
        await asyncio.sleep(0.1)
    await http.post(control, json={"type": "remove_line", "id": "filler"})
    return stalled


def main(data, part=None, seconds=300):
    talk = np.concatenate([load(clip.path) for clip in conversations(Path(data))])
    print(f"{len(talk) / RATE:.0f} s of AMI meetings to draw on; {seconds} s in each meeting", flush=True)
    for measure in (meetings, viewers):
        if part in (None, measure.__name__):
            asyncio.run(measure(talk, int(seconds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
