import asyncio
import base64
import json
import re
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from moderator_webhooks import channels, delivery
from moderator_webhooks.signed import signature

from moderator.errors import UserError
from moderator.events import Ended
from moderator.notes.events import Line
from moderator.plugins.registry import make
from tests.outputs import sample
from tests.plugins.hosting import free_port, in_loop, serving

KEY = bytes(range(32))
MARKUP = "<!channel> <@U123> <https://a.example|here> <at>Ana</at> {{DATE(2026-01-01T00:00:00Z)}} & [a](b)"


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr(delivery, "RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setattr(channels, "SECONDS_BETWEEN_MESSAGES", 0)
    monkeypatch.setenv("MODERATOR_WEBHOOK_SECRET", f"whsec_{base64.b64encode(KEY).decode()}")


@asynccontextmanager
async def receiver(monkeypatch, name, *statuses):
    posts, statuses = [], list(statuses)

    async def take(request):
        posts.append((request.headers, await request.read()))
        status = statuses.pop(0) if statuses else 200
        return web.Response(status=status, headers={"Retry-After": "0", "Location": "/elsewhere"})

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", take)
    async with serving(app) as address:
        monkeypatch.setenv(f"MODERATOR_{name.upper()}_URL", f"{address}/secret-path")
        yield posts


async def send(name, meeting, events=None):
    made = make("outputs", name)
    for event in events or [*sample.events(), Ended()]:
        await asyncio.to_thread(made.handle, event, meeting)


def test_the_signature_is_that_of_standard_webhooks():
    key = base64.b64decode("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
    signed = signature(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", b'{"test": 2432232314}')
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


@in_loop
async def test_minutes_are_signed_and_retried_under_one_id_without_the_transcript(monkeypatch):
    async with receiver(monkeypatch, "webhook", 503, 429) as posts:
        await send("webhook", sample.meeting())
    assert len(posts) == 3 and len({(headers["webhook-id"], body) for headers, body in posts}) == 1
    headers, body = posts[-1]
    assert headers["webhook-signature"] == signature(
        KEY, headers["webhook-id"], headers["webhook-timestamp"], body
    )
    assert json.loads(body)["data"]["actions"] and b"zeppelin from Bremen" not in body


@in_loop
async def test_chosen_events_are_sent_as_they_come(monkeypatch):
    monkeypatch.setenv("MODERATOR_WEBHOOK_EVENTS", "turn, ended")
    monkeypatch.setenv("MODERATOR_WEBHOOK_TRANSCRIPT", "true")
    async with receiver(monkeypatch, "webhook") as posts:
        await send("webhook", sample.meeting())
    *turns, last = (json.loads(body) for _, body in posts)
    assert [turn["data"]["text"] for turn in turns] == [turn["text"] for turn in last["data"]["turns"]] != []


@pytest.mark.parametrize(("status", "attempts"), [(404, 1), (307, 1), (500, 4)])
@in_loop
async def test_a_failure_is_reported_without_the_address(monkeypatch, status, attempts):
    async with receiver(monkeypatch, "slack", *[status] * 9) as posts:
        with pytest.raises(UserError, match=rf"^127\.0\.0\.1 answered {status}$"):
            await send("slack", sample.meeting())
    assert len(posts) == attempts


@in_loop
async def test_a_closed_port_is_reported(monkeypatch):
    monkeypatch.setenv("MODERATOR_TEAMS_URL", f"http://127.0.0.1:{free_port()}/secret-path")
    with pytest.raises(UserError, match="could not be reached"):
        await send("teams", sample.meeting())


@pytest.mark.parametrize(
    ("variable", "value"), [("URL", "file:///hunter2"), ("SECRET", "hunter2"), ("EVENTS", "partial")]
)
def test_bad_settings_are_refused_without_quoting_a_secret(monkeypatch, variable, value):
    monkeypatch.setenv("MODERATOR_WEBHOOK_URL", "http://127.0.0.1/")
    monkeypatch.setenv(f"MODERATOR_WEBHOOK_{variable}", value)
    with pytest.raises(UserError, match=f"MODERATOR_WEBHOOK_{variable}") as refusal:
        make("outputs", "webhook")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("name", ["slack", "teams"])
@in_loop
async def test_long_minutes_full_of_markup_arrive_whole_and_mention_nobody(monkeypatch, name):
    lines = [Line(id=f"d{n}", section="decision", text=f"Point{n}. {MARKUP}") for n in range(80)]
    meeting = sample.meeting(*lines, Line(id="long", section="action", text="&會" * 3000))
    meeting.title = MARKUP * 3
    async with receiver(monkeypatch, name) as posts:
        await send(name, meeting, [Ended()])
    assert all(len(body) < 13_000 for _, body in posts)
    messages = [json.loads(body) for _, body in posts]
    if name == "slack":
        blocks = [block for message in messages for block in message["blocks"]]
        texts = [block["text"]["text"] for block in blocks if block["text"]["type"] == "plain_text"]
        assert all(len(message["blocks"]) <= 50 for message in messages)
        assert all(0 < len(b["text"]["text"]) <= (150 if b["type"] == "header" else 3000) for b in blocks)
    else:
        blocks = [block for message in messages for block in message["attachments"][0]["content"]["body"]]
        texts = [block["inlines"][0]["text"] for block in blocks if block["type"] == "RichTextBlock"]
    whole = "".join(texts)
    assert len(texts) == len(blocks) and not re.search(
        r"<[!@/\w]|\{\{DATE" if name == "teams" else "<", whole
    )
    assert all(f"Point{n}." in whole for n in range(80)) and whole.count("會") == 3000
    assert "zeppelin from Bremen" not in whole
