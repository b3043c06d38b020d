import asyncio
import json
import socket
import threading
from http.client import HTTPConnection

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from moderator.agenda.events import Focus, Nudge
from moderator.errors import UserError
from moderator.events import Partial, Strike, Tick, Turn
from moderator.journal import Journal
from moderator.server import chair
from moderator.server.dashboard import serve_dashboard
from moderator.server.views import room_parts
from moderator.store import Store
from tests.outputs import sample

RENAME = {"type": "rename", "speaker": "Ana", "name": "Anna"}


def fetch(server, path, body=None, token="chair", **headers):
    if token:
        headers["Authorization"] = f"Bearer {server.tokens.get(token, token)}"
    connection = HTTPConnection(server.base.host, server.base.port, timeout=60)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, content, headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def feed(server, role, token=None, **options):
    address = server.base.with_scheme("ws") / f"api/{role}/feed" % {"token": server.tokens[token or role]}
    return connect(str(address), proxy=None, max_size=None, **options)


def updates(socket):
    while True:
        yield json.loads(socket.recv(timeout=60))


def test_it_listens_on_loopback_with_a_new_token_for_each_link(live, serve):
    assert live.base.host == "127.0.0.1"
    assert len({*live.tokens.values(), *serve(sample.stored()).tokens.values()}) == 4


@pytest.mark.parametrize("token", [None, "wrong", "é", "room"])
def test_the_chairs_api_needs_the_chairs_token(live, token):
    for path in ["control", "ask", "catch-up", "export"]:
        assert fetch(live, f"/api/chair/{path}", RENAME, token).status == 401
    for path in ["access", "feed"]:
        assert fetch(live, f"/api/chair/{path}", token=token).status == 401
    assert "Ana" in live.meeting.talk_time()


def test_the_room_needs_its_token_too(live):
    assert fetch(live, "/api/room/feed", token=None).status == 401


def test_pages_hold_no_data_and_forbid_everything_from_outside(live):
    for path in ["/", "/room", "/static/chair.js"]:
        response = fetch(live, path, token=None)
        assert response.status == 200
        assert sample.TITLE not in response.text
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert response.headers["Content-Type"].startswith("text/javascript")
    assert fetch(live, "/static/../guard.py").status == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example", "Origin": "http://localhost.other.example"},
        {"Host": "[broken"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused_even_with_the_token(live, headers):
    assert fetch(live, "/api/chair/control", RENAME, **headers).status == 403
    assert "Ana" in live.meeting.talk_time()


def test_localhost_is_welcome_on_a_forwarded_port(live):
    headers = {"Host": "localhost:8000", "Origin": "http://localhost:8000"}
    assert fetch(live, "/api/chair/control", RENAME, **headers).status == 200
    assert "Anna" in live.meeting.talk_time()


@pytest.mark.parametrize(
    ("options", "status"), [({"token": "room"}, 401), ({"origin": "http://a.example"}, 403)]
)
def test_the_socket_is_guarded_too(live, options, status):
    with pytest.raises(InvalidStatus, match=str(status)):
        feed(live, "chair", **options)


def test_the_room_gets_only_its_share_and_can_change_nothing(live):
    before = live.journal.store.events()
    with feed(live, "room") as room:
        received = [room.recv()]
        room.send(json.dumps(RENAME))
        assert fetch(live, "/api/room/control", RENAME, "room").status == 404
        live.publish(Partial(start=240, text="Provisional words"), Tick(at=241))
        live.stop_serving()
        received += room
    assert {part for message in received for part in json.loads(message)} == {
        "agenda",
        "clock",
        "nudge",
        "goodbye",
    }
    for private in ["payment", "Chloe", "Provisional", live.tokens["chair"]]:
        assert private not in "".join(received)
    assert live.journal.store.events() == before


@pytest.mark.parametrize(
    ("path", "body", "status", "sentence"),
    [
        ("control", "{", 400, "Invalid JSON"),
        (
            "control",
            {"type": "turn", "id": 9, "speaker": "A", "start": 0, "end": 1, "text": "B"},
            400,
            "turn",
        ),
        ("control", RENAME | {"name": " "}, 400, "Check the name"),
        ("control", RENAME | {"speaker": "Zed"}, 409, "There is no speaker called Zed."),
        ("control", {"type": "move", "item": 7}, 409, "There is no such agenda item."),
        ("control", {"type": "end"}, 409, "This meeting is not running."),
        ("ask", {"question": ""}, 400, "Check the question"),
        ("catch-up", {"minutes": -1}, 400, "Check the minutes"),
        ("export", {"format": "pdf"}, 400, "Check the format"),
    ],
)
def test_bad_requests_get_a_sentence_and_change_nothing(serve, path, body, status, sentence):
    stored = serve(sample.stored(), live=False)
    before = stored.journal.store.events()
    response = fetch(stored, f"/api/chair/{path}", body)
    assert response.status == status
    assert sentence in response.text
    assert stored.journal.store.events() == before


def test_only_what_changed_is_sent_and_a_burst_is_one_update(live):
    burst = [Turn(id=n, speaker="Ana", start=240, end=240, text="More.") for n in range(9, 59)]
    with feed(live, "chair") as socket:
        assert len(next(updates(socket))["turns"]["put"]) == 8
        live.call(lambda: [live.journal.publish(turn) for turn in burst])
        update = next(updates(socket))
    assert [turn["id"] for turn in update["turns"]["put"]] == list(range(9, 59))
    assert "lines" not in update


def test_a_stalled_viewer_holds_up_neither_the_others_nor_the_end(live):
    narrow = socket.create_connection((live.base.host, live.base.port))
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    with feed(live, "chair", sock=narrow, max_queue=1, close_timeout=0), feed(live, "chair") as reader:
        # Far more than the buffers on the way to the viewer that reads nothing can hold.
        for letter in "abcdefgh":
            live.publish(Partial(start=240, text=letter * 3_000_000))
            assert next(update for update in updates(reader) if update["partial"])["partial"][0] == letter
        live.stop_serving()
        assert "goodbye" in next(updates(reader))
    assert live.journal.listeners == []


def test_work_overtaken_by_a_strike_is_done_again(live, monkeypatch):
    render, once = chair.render, threading.Lock()

    def render_during_a_strike(*arguments):
        if once.acquire(blocking=False):
            live.control(Strike(turns=[3]))
        return render(*arguments)

    monkeypatch.setattr(chair, "render", render_during_a_strike)
    transcript = fetch(live, "/api/chair/export", {"format": "vtt"}).text
    assert "Android" in transcript
    assert "Monday" not in transcript


def test_a_port_in_use_gets_a_sentence(live):
    async def serve_again(journal):
        async with serve_dashboard(journal, port=live.base.port):
            pass

    with Store.open(sample.stored()) as store, pytest.raises(UserError, match=f"port {live.base.port}"):
        asyncio.run(serve_again(Journal(store)))


def test_a_nudge_stands_while_it_applies():
    meeting = sample.meeting()
    meeting.ended = False

    def standing_after(*events):
        for event in events:
            meeting.apply(event)
        return (room_parts(meeting)["nudge"] or {}).get("id")

    assert standing_after(Focus(on_topic=False, at=400)) == 1
    assert standing_after(Focus(on_topic=True)) is None
    assert standing_after(Nudge(id=2, kind="overrun", item=1, text="Time is up.", at=400)) == 2
    assert standing_after(Tick(at=460)) is None
