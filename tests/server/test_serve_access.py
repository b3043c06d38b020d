"""Tokens, links and limits."""

import json
import socket
from http.client import HTTPConnection

import jsonschema
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from yarl import URL

from moderator.server import limits
from tests.commands import example_sound, save_wav
from tests.server.served import TALK, form, socket_to

pytestmark = pytest.mark.server


def operations(server, meeting):
    paths = server.json("GET", "/api/openapi.json")["paths"]
    found = [(method.upper(), path) for path, methods in paths.items() for method in methods]
    found += [
        ("GET", f"/api/meetings/{{id}}/{path}") for path in ("access", "feed", "room/access", "room/feed")
    ]
    return [(method, path.format(id=meeting["id"])) for method, path in found if path != "/health"]


def test_everything_but_health_and_the_empty_pages_needs_a_token(server):
    meeting = server.start(title="Salaries")
    for method, path in operations(server, meeting):
        for token in ("", "wrong", "é"):
            assert server.ask(method, path, token=token).status == 401, path
    for path in ("/health", "/", f"/meetings/{meeting['id']}", "/static/home.js"):
        response = server.ask("GET", path, token="")
        assert (response.status, "Salaries" in response.text) == (200, False)


def test_a_meetings_links_open_only_that_meeting_and_only_their_part(server):
    mine, other = server.start(), server.start()
    links, own = mine["links"], f"/api/meetings/{mine['id']}"
    chair, room = URL(links["chair"]).fragment, URL(links["room"]).fragment
    audio = URL(links["audio"]).query["token"]

    def opened_by(token, meeting):
        tried = operations(server, meeting)
        return {
            (method, path) for method, path in tried if server.ask(method, path, token=token).status != 401
        }

    assert opened_by(room, mine) == {("GET", f"{own}/room/access"), ("GET", f"{own}/room/feed")}
    assert opened_by(audio, mine) == {("GET", f"{own}/audio")}
    assert opened_by(chair, other) == opened_by(room, other) == opened_by(audio, other) == set()
    assert server.ask("GET", "/api/meetings/last", token=chair).status == 401
    assert opened_by(chair, mine) == {
        (method, path) for method, path in operations(server, mine) if own in path and method != "DELETE"
    }


def test_replies_are_as_the_openapi_document_says(server):
    meeting = server.finished(server.upload(no_notes=True))
    document = server.json("GET", "/api/openapi.json")

    def check(value, schema):
        jsonschema.validate(
            value, schema["content"]["application/json"]["schema"] | {"components": document["components"]}
        )

    for path, query in [("/api/meetings", ""), ("/api/meetings/{id}", ""), ("/api/search", "?q=budget")]:
        reply = server.json("GET", path.format(id=meeting["id"]) + query)
        check(reply, document["paths"][path]["get"]["responses"]["200"])
    control = document["paths"]["/api/meetings/{id}/control"]["post"]["requestBody"]
    check({"type": "rename", "speaker": "Ana", "name": "Anna"}, control)
    with pytest.raises(jsonschema.ValidationError):
        check({"type": "turn"}, control)


def test_a_caller_can_name_no_file_and_no_address(server, tmp_path):
    secret = save_wav(tmp_path / "secret.wav", example_sound(0, 3))
    (agenda := tmp_path / "agenda.md").write_text("- Secret merger")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/a.wav"
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{}\n#EXT-X-ENDLIST\n"
        for request in [
            {"body": {"link": address}},
            {"body": {"link": address, "via": "waiting"}},
            {"body": {"link": secret.as_uri()}},
            {"body": {"file": str(secret)}},
            {"body": {"llm": address}},
            {"body": {"speaker_model": str(secret)}},
            {"body": {"follows": "../.."}},
            form(file=str(secret)),
            form(file=("list.m3u8", playlist.format(secret))),
            form(file=("list.m3u8", playlist.format(address))),
            form(file=("list.wav", f"ffconcat version 1.0\nfile {secret}\n")),
        ]:
            assert server.ask("POST", "/api/meetings", **request).status == 400, request
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert server.listed() == []
    assert "merger" not in json.dumps(server.minutes(server.start(agenda=str(agenda))))
    assert server.upload("../../../outside.txt", no_notes=True)["source"] == "outside.txt"
    assert not list(server.home.parent.glob("outside*"))


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        (form(file=("empty.wav", b"")), "empty.wav is empty."),
        (form(file=("noise.mp3", b"\x00\x01" * 99)), "noise.mp3 "),
        (form(file=("a.txt", TALK), agenda=("plan.json", "{")), "plan.json "),
        (form(file=("a.txt", TALK), speed="fast"), "Check the speed"),
        (form(titel="Budget"), "The form holds 'titel'"),
        (form(title=b"\xff"), "The request is not a well-formed form"),
        (form() | {"body": b"nonsense"}, "The request is not a well-formed form"),
        ({"body": b"{"}, "Check the request"),
        ({"body": {"language": "Klingon"}}, ""),
    ],
)
def test_a_bad_start_gets_one_sentence_and_leaves_nothing(server, request_, said):
    response = server.ask("POST", "/api/meetings", **request_)
    assert response.status == 400
    assert response.text.startswith(said)
    assert "\n" not in response.text
    assert [file.name for file in server.home.iterdir()] == [".server-lock"]


def test_what_is_too_large_is_refused_before_it_is_all_sent(server):
    connection = HTTPConnection(server.base.host, server.base.port, timeout=60)
    headers = form()["headers"] | {"Authorization": f"Bearer {server.token}", "Content-Length": 10**12}
    connection.request("POST", "/api/meetings", b"", headers)
    response = connection.getresponse()
    assert (response.status, response.read()) == (413, b"The upload is over the limit of 2 MB.")
    connection.close()
    unmeasured = form(file=("long.wav", bytes(2_100_000)))
    assert (
        server.ask("POST", "/api/meetings", iter([unmeasured["body"]]), headers=unmeasured["headers"]).status
        == 413
    )
    assert server.ask("POST", "/api/meetings", {"agenda": "x" * limits.MESSAGE_BYTES}).status == 413
    assert server.listed() == []


@pytest.mark.parametrize(
    ("messages", "code", "reason"),
    [
        ([bytes(limits.MESSAGE_BYTES + 2)], 1009, ""),
        ([b"odd"], 1007, "whole 16-bit samples"),
        (['{"type": "track", "at": "noon"}'], 1007, "Check the at"),
        ([np.zeros(520_000, "<i2").tobytes()], 1008, "ahead of real time"),
        (
            [part for n in range(101) for part in (f'{{"type": "track", "name": "{n}"}}', b"00")],
            1008,
            "tracks",
        ),
    ],
    ids=["size", "samples", "message", "pace", "tracks"],
)
def test_audio_past_a_limit_closes_that_socket_and_nothing_else(server, messages, code, reason):
    meeting = server.start(no_notes=True)
    with socket_to(meeting["links"]["audio"], rate=8000) as audio, pytest.raises(ConnectionClosed) as closed:
        for message in messages:
            audio.send(message)
        audio.recv(timeout=60)
    assert (closed.value.rcvd.code, reason in closed.value.rcvd.reason) == (code, True)
    assert server.state(meeting)["status"] == "live"


def test_one_links_flood_is_refused_and_costs_no_other_its_turn(server):
    meeting = server.start(no_notes=True)
    room, path = URL(meeting["links"]["room"]).fragment, f"/api/meetings/{meeting['id']}/room/access"
    # Sent without waiting for replies, so that a busy machine still goes over the rate.
    request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {room}\r\n".encode()
    with socket.create_connection((server.base.host, server.base.port)) as flood:
        flood.sendall((request + b"\r\n") * 1200 + request + b"Connection: close\r\n\r\n")
        assert b"429 Too Many Requests" in flood.makefile("rb").read()
    assert server.ask("GET", path).status == 200


def test_a_malformed_request_is_not_logged_with_its_token(server):
    with socket.create_connection((server.base.host, server.base.port)) as connection:
        connection.sendall(f"GET /metrics?token={server.token} \x01 HTTP/9\r\n\r\n".encode())
        assert b" 400 " in connection.recv(100)
    assert server.token not in server.log


def test_a_meeting_that_takes_no_audio_says_so(server):
    meeting = server.start(no_notes=True)
    server.end(meeting)
    with pytest.raises(InvalidStatus, match="409"):
        socket_to(meeting["links"]["audio"])
