import json

import pytest

from moderator.calls.rtms.protocol import sign, socket_address
from moderator.store import meeting_folders
from tests.calls.rtms.site import connected, ended, zoom_site
from tests.calls.rtms.stand_in import Zoom, post_webhook, signed
from tests.plugins.hosting import in_loop, until, voice

pytestmark = pytest.mark.calls


def test_the_handshake_is_signed_as_zooms_client_signs_it():
    expected = "82aba26cf960803225634b6b12b065078383cf7d0afe438c91705290ae540ea5"
    assert sign("sec", b"cid,abc==,stream1") == expected


def test_only_encrypted_addresses_are_taken_from_a_list():
    assert socket_address("srt://a.example:1, wss://b.example/x") == "wss://b.example/x"
    assert socket_address("ws://b.example/x,wss://,wss://[") is None


@in_loop
async def test_the_url_is_validated_only_for_zoom():
    body = b'{"event":"endpoint.url_validation","payload":{"plainToken":"plain"}}'
    async with zoom_site() as (zoom, _):
        status, answer = await post_webhook(zoom.site, body)
        assert (await post_webhook(zoom.site, body, {"accept": "*/*"}))[0] == 401
    encrypted = "c8d7ee77338cc18170ad93b21b4f1ff7720754356760b04939a02bbadca3efe6"
    assert (status, json.loads(answer)) == (200, {"plainToken": "plain", "encryptedToken": encrypted})


@in_loop
async def test_forged_stale_and_malformed_webhooks_start_nothing():
    async with zoom_site() as (zoom, host):
        body = zoom.start_body()
        for headers in [
            signed(body, token="guess"),
            signed(body + b" "),
            signed(body, age=400),
            signed(body, age=-400),
            signed(body, age=400) | {"x-zm-request-timestamp": signed(body)["x-zm-request-timestamp"]},
            signed(body) | {"x-zm-request-timestamp": "soon"},
            signed(body) | {"x-zm-signature": "v0=é"},
        ]:
            assert (await post_webhook(zoom.site, body, headers))[0] == 401
        for malformed in (b"", b"[]", b'{"event": "meeting.rtms_started", "payload": 3}'):
            assert (await post_webhook(zoom.site, malformed))[0] == 400
        assert (await post_webhook(zoom.site, b" " * 100_000))[0] == 413
        assert (await post_webhook(zoom.site, b'{"event": "meeting.rtms_started"}'))[0] == 200
    assert not host.meetings and not zoom.received


@in_loop
async def test_repeats_and_late_starts_are_ignored():
    async with zoom_site() as (zoom, host), Zoom(zoom.site, "stream2") as overtaken:
        body = zoom.start_body()
        await post_webhook(zoom.site, body, signed(body) | {"x-zm-request-id": "1"})
        await until(lambda: "audio" in zoom.ready)
        await post_webhook(zoom.site, body)
        body = zoom.start_body()
        await post_webhook(zoom.site, body, signed(body) | {"x-zm-request-id": "1"})
        await ended(zoom, host.meetings[0])
        await zoom.start()
        await overtaken.webhook("rtms_stopped", stop_reason=6)
        await overtaken.start()
    assert len(host.meetings) == len(zoom.handshakes["signalling"]) == 1


@in_loop
async def test_a_webinar_with_a_nested_payload_gets_its_agenda(tmp_path):
    (tmp_path / "81234567890.md").write_text("# Board\n\n1. Budget (5 min)\n2. Hiring (5 min)\n")
    async with zoom_site(agendas=tmp_path) as (zoom, host):
        sent = json.loads(zoom.start_body("webinar.rtms_started"))
        await post_webhook(zoom.site, json.dumps(sent | {"payload": {"object": sent["payload"]}}).encode())
        await until(lambda: "audio" in zoom.ready)
        await ended(zoom, host.meetings[0])
    assert host.meetings[0].meeting.title == "Board"
    assert [item.title for item in host.agendas[0].items] == ["Budget", "Hiring"]


@in_loop
async def test_a_full_server_says_so_and_takes_the_stream_later(caplog):
    async with zoom_site() as (zoom, host):
        host.is_full = True
        await zoom.start()
        await until(lambda: "The server is full." in caplog.text)
        host.is_full = False
        await ended(zoom, await connected(zoom, host))


@in_loop
async def test_a_refused_request_is_explained_in_the_log(caplog):
    async with zoom_site() as (zoom, _):
        await post_webhook(zoom.site, zoom.webhook_body("rtms.request_status", status=3))
    assert "denied by the host" in caplog.text


@pytest.mark.parametrize("told_by", ["webhook", "stream state", "session state", "late webhook"])
@in_loop
async def test_a_revoked_stream_is_deleted_and_no_other(told_by):
    async with zoom_site() as (zoom, host), Zoom(zoom.site, "stream0") as earlier:
        await ended(earlier, kept := await connected(earlier, host))
        hosted = await connected(zoom, host)
        await zoom.say(voice(1))
        if told_by == "late webhook":
            await zoom.send("signalling", {"msg_type": 8, "state": 4, "reason": 6})
            await hosted.finished()
        if told_by == "stream state":
            await zoom.send("signalling", {"msg_type": 8, "state": 4, "reason": 8})
        elif told_by == "session state":
            await zoom.send("signalling", {"msg_type": 9, "state": 5, "stop_reason": 8})
        else:
            await zoom.webhook("rtms_stopped", stop_reason=8)
        await until(lambda: meeting_folders() == [kept.journal.store.folder])
    # Had it ended, its minutes would have gone to the outputs.
    assert hosted.meeting.ended == (told_by == "late webhook")
