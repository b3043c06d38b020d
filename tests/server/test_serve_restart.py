"""The server's stops and starts."""

import stat

import pytest
from yarl import URL

from tests.commands import example_sound, run, said
from tests.outputs import sample
from tests.server.served import Served, next_event, push, socket_to, until
from tests.server.test_serve_meetings import LINK

pytestmark = pytest.mark.server
LONG_TALK = "".join(f"Ana: This is remark number {number} of the morning.\n" for number in range(300))


def test_meetings_outlive_a_crash_and_are_finished_by_sigterm(tmp_path):
    def serve(*options):
        return Served(tmp_path, "--no-notes", *options, MODERATOR_TOKEN="")

    def on(server, link):
        return URL(link).with_port(server.base.port)

    cut_off_elsewhere = sample.stored(ended=False)
    with serve() as server:
        pushed, call = server.start(), server.start(link=LINK, via="waiting")
        upload = server.upload(content=LONG_TALK, speed=1)
        with socket_to(pushed["links"]["events"]) as events, socket_to(pushed["links"]["audio"]) as audio:
            push(audio, example_sound(10, 18))
            first = next_event(events, "turn")
        until(lambda: server.minutes(upload)["turns"])
        assert server.token not in server.log
        assert stat.S_IMODE((server.home / ".server-token").stat().st_mode) == 0o600

    with serve() as server:
        assert server.finished(call)["status"] == "ended"
        assert "did not join it again" in server.state(call)["warnings"][0]
        assert server.state({"id": cut_off_elsewhere})["status"] == "unfinished"
        with (
            socket_to(on(server, pushed["links"]["events"]), after=first["position"]) as events,
            socket_to(on(server, pushed["links"]["audio"])) as audio,
        ):
            next_event(events, "resumed")
            push(audio, example_sound(108, 116))
            # The reply comes once the server has read all that went before.
            assert audio.ping().wait(120)
            server.process.terminate()
            next_event(events, "ended")
        assert server.process.wait(300) == 0
    assert "unfinished" not in run("list").stdout.replace(f"{sample.TITLE} (unfinished)", "")

    order = server.home / upload["id"] / "served.json"
    order.write_text(order.read_text().replace('"speed":1.0', '"speed":0'))
    with serve("--idle-minutes", 0.01) as server:
        turns = server.minutes(pushed)["turns"]
        assert (turns[0]["text"], "football" in said(turns) or "match" in said(turns)) == (
            first["text"],
            True,
        )
        assert [turn["id"] for turn in turns] == list(range(1, len(turns) + 1))
        assert server.finished(upload)["status"] == "ended"
        assert "".join(f"Ana: {turn['text']}\n" for turn in server.minutes(upload)["turns"]) == LONG_TALK
        assert server.finished(server.start())["status"] == "ended"
    assert not list(server.home.glob("*/upload"))
    assert not list(server.home.glob("*/voices-*"))
