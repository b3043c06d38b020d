"""Meetings on the server, from each kind of source."""

import json
import socket
from contextlib import ExitStack

import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect
from yarl import URL

from moderator.audio import to_pcm
from tests.commands import bytes_under, example_sound, run, said, save_wav
from tests.server.served import TALK, events_from, next_event, push, socket_to, until

pytestmark = pytest.mark.server
# Only ever given to the scripted sources, which contact nobody.
LINK = "https://zoom.us/j/12345678901?pwd=hunter2"


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.ask("GET", "/metrics").text)
    return sum(s.value for f in families for s in f.samples if s.name == name and s.labels == labels)


def test_an_upload_is_minuted_then_found_asked_exported_and_deleted(server):
    meeting = server.finished(server.upload(title="Library", agenda="- Budget, 5 min\n- Paint, 5 min"))
    path, minutes = f"/api/meetings/{meeting['id']}", server.minutes(meeting)
    assert (meeting["status"], meeting["title"], meeting["speakers"]) == ("ended", "Library", ["Ana", "Ben"])
    assert [item["title"] for item in minutes["items"]] == ["Budget", "Paint"]
    assert [action["owner"] for action in minutes["actions"]] == ["Ben"]
    [found] = server.json("GET", "/api/search?q=painting")
    assert (found["meeting"]["id"], [turn["id"] for turn in found["turns"]]) == (meeting["id"], [2])
    assert 4 in server.json("POST", f"{path}/ask", {"question": "Who will send the quotation?"})[0]["turns"]
    assert "swordfish" in server.ask("GET", f"{path}/minutes?format=md&include=transcript").text
    assert not (server.home / meeting["id"] / "upload").exists()
    server.control(meeting, type="rename", speaker="Ben", name="Benoît")
    assert server.listed()[0]["speakers"] == ["Ana", "Benoît"]
    assert server.ask("DELETE", path).status == 204
    assert server.ask("GET", path).status == 404
    assert b"swordfish" not in bytes_under(server.home)


def test_an_uploaded_recording_is_heard(server, tmp_path):
    sound = save_wav(tmp_path / "a.wav", example_sound(10, 18)).read_bytes()
    assert server.upload("Bibliothèque.wav", sound, no_notes=True)["title"] == "Bibliothèque"
    assert "first item" in said(server.json("GET", "/api/meetings/last/minutes?wait=true")["turns"])


def test_events_resume_from_any_position_and_never_hold_struck_words(server):
    meeting = server.finished(server.upload(no_notes=True))

    def after(position):
        with socket_to(meeting["links"]["events"], after=position) as events:
            return list(events_from(events))

    whole = after(0)
    assert (whole[0]["type"], whole[-1]["type"]) == ("started", "ended")
    for index, event in enumerate(whole):
        assert after(event["position"]) == whole[index + 1 :]
    server.control(meeting, type="strike", turns=[3])
    assert [event["type"] for event in after(whole[-1]["position"])] == ["strike"]
    assert "swordfish" in json.dumps(whole)
    assert "swordfish" not in json.dumps(after(0))


def test_pushed_tracks_give_named_turns_beside_a_mixed_meeting_at_another_rate(server):
    named, mixed = server.start(no_notes=True), server.start(no_notes=True)
    sound = example_sound(10, 18)
    turns_before = metric(server, "moderator_turn_delay_seconds_count")
    with socket_to(named["links"]["events"]) as events:
        with (
            socket_to(named["links"]["audio"]) as tracks,
            socket_to(mixed["links"]["audio"], rate=32000) as mix,
        ):
            tracks.send(json.dumps({"type": "track", "name": "Maya <b>", "at": 0}))
            push(tracks, sound)
            mix.send(to_pcm(np.repeat(sound, 2)))
            mix.send(json.dumps({"type": "end"}))
            assert next_event(events, "turn")["speaker"] == "Maya <b>"
            assert server.end(named)["status"] == "ended"
            assert list(tracks) == list(mix) == []
        assert list(events_from(events))[-1]["type"] == "ended"
    for meeting in (named, server.finished(mixed)):
        assert "first item" in said(server.minutes(meeting)["turns"])
    assert server.minutes(mixed)["turns"][0]["speaker"] == "Speaker 1"
    assert metric(server, "moderator_turn_delay_seconds_count") >= turns_before + 2


def test_a_full_server_refuses_until_a_meeting_ends(server):
    running = [server.start(link=LINK, via="waiting", no_notes=True) for _ in range(3)]
    refused = server.ask("POST", "/api/meetings", {})
    assert (refused.status, refused.headers["Retry-After"]) == (503, "60")
    assert "full" in refused.text
    assert [meeting["status"] for meeting in server.listed()] == ["live"] * 3
    assert metric(server, "moderator_meetings_running") == metric(server, "moderator_meetings_capacity") == 3
    server.end(running[0])
    assert server.start()["status"] == "live"


def test_while_a_live_meeting_lags_uploads_wait_and_none_is_let_in(server):
    upload = server.upload(content="Ana: Still here.\n" * 3000, no_notes=True, speed=50)
    lagging = server.start(link=LINK, via="lagging", no_notes=True)
    assert "behind" in server.ask("POST", "/api/meetings", {}).text
    until(lambda: server.minutes(lagging)["turns"])
    reached = server.state(upload)["duration"]
    with socket_to(upload["links"]["events"], after=10**9) as events, pytest.raises(TimeoutError):
        events.recv(timeout=1)
    assert server.state(upload)["duration"] <= reached + 1
    server.end(lagging)
    until(lambda: server.state(upload)["duration"] > reached + 10)


def test_a_meeting_that_fails_keeps_its_words_and_touches_no_other(server):
    other = server.start(link=LINK, via="waiting", no_notes=True)
    failed = server.finished(server.start(link=LINK, via="failing", no_notes=True))
    assert (failed["status"], failed["warnings"]) == (
        "unfinished",
        ["The meeting stopped early: RuntimeError."],
    )
    assert len(server.minutes(failed)["turns"]) == 1
    assert server.state(other)["status"] == "live"
    assert server.end(other)["status"] == "ended"
    assert "RuntimeError" in server.log
    assert "hunter2" not in server.log
    assert b"hunter2" not in bytes_under(server.home)


def test_stalled_readers_delay_nobody(server):
    meeting = server.start(link=LINK, via="waiting", no_notes=True)
    until(lambda: server.minutes(meeting)["turns"])
    links = [URL(meeting["links"]["events"])]
    links.append(links[0].parent / "feed" % dict(links[0].query))
    with ExitStack() as sockets:
        for link in links:
            narrow = socket.socket()
            narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            narrow.connect((link.host, link.port))
            sockets.enter_context(connect(str(link), sock=narrow, max_queue=1, close_timeout=0))
        events, feed = (sockets.enter_context(socket_to(link)) for link in links)
        # More than the sockets' buffers hold.
        for number in range(120):
            server.control(meeting, type="correct", turn=1, text=f"{number} " + "語" * 19_000)
        server.control(meeting, type="correct", turn=1, text="The last word.")
        assert any("The last word." in message for message in events)
        assert any("The last word." in message for message in feed)
        assert server.end(meeting)["status"] == "ended"


def test_deleting_a_live_meeting_stops_it_and_sends_its_readers_away(server):
    meeting = server.start(no_notes=True)
    with socket_to(meeting["links"]["events"]) as events, socket_to(meeting["links"]["audio"]) as audio:
        next_event(events, "health")
        assert server.ask("DELETE", f"/api/meetings/{meeting['id']}").status == 204
        assert "ended" not in [event["type"] for event in events_from(events)]
        assert list(audio) == []
    assert not (server.home / meeting["id"]).exists()


def test_the_commands_can_use_a_meeting_that_nobody_is_looking_at(server, monkeypatch):
    monkeypatch.setenv("MODERATOR_HOME", str(server.home))
    meeting = server.finished(server.upload(content=TALK, no_notes=True))
    server.control(meeting, type="rename", speaker="Ana", name="Anna")
    assert "Another moderator is serving" in run("serve", status=1).stderr
    run("delete", meeting["id"])
    assert server.listed() == []


def test_a_damaged_meeting_is_named_and_the_rest_are_listed_in_pages(server):
    ids = [server.finished(server.upload(content="Ana: Hello.", no_notes=True))["id"] for _ in range(3)]
    (server.home / ids[1] / "meeting.sqlite").write_bytes(b"not a database" * 99)
    first = server.json("GET", "/api/meetings?limit=2")
    assert ([m["id"] for m in first["meetings"]], first["damaged"], first["more"]) == (
        [ids[2]],
        [ids[1]],
        True,
    )
    assert [m["id"] for m in server.json("GET", f"/api/meetings?before={ids[1]}")["meetings"]] == [ids[0]]
    assert server.ask("DELETE", f"/api/meetings/{ids[1]}").status == 204
