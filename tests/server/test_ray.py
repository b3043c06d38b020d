"""The server on a real Ray cluster."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from moderator.audio import RATE
from moderator.kept_audio import seconds_kept
from moderator.paths import models_home
from tests.commands import example_sound, run, said
from tests.server.served import Served, events_from, next_event, push, socket_to, until

pytestmark = pytest.mark.server


@pytest.fixture
def cluster():
    # Not under tmp_path, whose name is too long for Ray's Unix sockets.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # With this file, Ray does not look for a cloud either.
        (Path(folder) / "ray_bootstrap_config.yaml").write_text("{}")
        environment = {
            "HOME": folder,
            "RAY_TMPDIR": folder,
            "MODERATOR_MODELS": str(models_home()),
            "RAY_AUTH_MODE": "token",
            "RAY_USAGE_STATS_ENABLED": "0",
            # This keeps Ray on loopback, on any system.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_enable_worker_prestart": "0",
            "RAY_memory_monitor_refresh_ms": "0",
        }
        pipe, command = subprocess.PIPE, [sys.executable, "-m", "tests.server.ray_nodes"]
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, text=True, env=os.environ | environment
        ) as nodes:
            address = nodes.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield address, environment, psutil.Process(nodes.pid)


def worker_under(nodes):
    for process in nodes.children(recursive=True):
        with suppress(psutil.Error):
            if " ".join(process.cmdline()).startswith("ray::Worker"):
                return process
    return None


def test_a_worker_killed_in_mid_meeting_loses_nothing_and_the_meeting_goes_on(cluster, tmp_path):
    address, environment, nodes = cluster
    sound = example_sound(10, 34)
    with Served(tmp_path, "--ray", address, "--no-notes", "--keep-audio", **environment) as server:
        assert server.json("GET", "/api/meetings")["capacity"] == 6
        meeting = server.start(agenda="- Opening date of the library, 5 min\n- Booking system, 5 min")
        with socket_to(meeting["links"]["events"]) as events, socket_to(meeting["links"]["audio"]) as audio:
            push(audio, sound)
            first = next_event(events, "turn")
            killed = worker_under(nodes)
            killed.kill()
            stored = server.minutes(meeting)["turns"]
            server.control(meeting, type="rename", speaker=first["speaker"], name="Clara")
            audio.send('{"type": "track", "name": "Tom"}')
            until(lambda: server.state(meeting)["lag"] < 3)
            push(audio, example_sound(109, 114))
            audio.send('{"type": "end"}')
            rest = list(events_from(events))
        minutes = server.minutes(meeting)
        assert worker_under(nodes).pid != killed.pid
        assert server.state(meeting)["warnings"] == []
        assert seconds_kept(server.home / meeting["id"]) >= len(sound) / RATE
        server.process.terminate()
        assert server.process.wait(120) == 0
    turns = minutes["turns"]
    assert [turn["text"] for turn in turns[: len(stored)]] == [turn["text"] for turn in stored]
    assert [turn["id"] for turn in turns] == list(range(1, len(turns) + 1))
    assert [said(turns).count(words) for words in ("first item", "roof", "inspection")] == [1, 1, 1]
    assert (turns[0]["speaker"], turns[-1]["speaker"]) == ("Clara", "Tom")
    assert minutes["items"][0]["spans"]
    assert (times := [event["at"] for event in rest if event["type"] == "turn"]) == sorted(times)
    assert rest[-1]["type"] == "ended"


def test_an_address_with_no_cluster_is_refused_at_once():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refusal = run("serve", "--ray", f"127.0.0.1:{closed.getsockname()[1]}", status=1).stderr
    assert refusal.startswith("No Ray cluster answers")
