import asyncio
from contextlib import asynccontextmanager

import pytest
from websockets import InvalidStatus
from websockets.asyncio.client import connect

from moderator.agenda.events import Nudge
from moderator.calls import chat
from moderator.calls.settings import CallSettings
from moderator.errors import UserError
from moderator.events import End
from moderator.plugins import bot_service
from moderator.plugins.registry import make
from tests.plugins.hosting import Hosted, free_port, in_loop, serving, until, voice
from tests.plugins.services import KEY, Attendee, Recall

pytestmark = pytest.mark.calls
LINK = "https://teams.microsoft.com/meet/1234567890?p=abc"


@pytest.fixture(params=[Attendee, Recall])
def service(request, monkeypatch):
    monkeypatch.setattr(bot_service, "POLL_SECONDS", 0.03)
    monkeypatch.setattr(chat, "SECONDS_BETWEEN_POSTS", 0)
    return request.param()


@asynccontextmanager
async def running(service, monkeypatch, key=KEY):
    """Gives a way to open a bot's socket, as the TLS proxy in front of the port would."""
    port = free_port()

    def socket_at(url):
        return connect(url.replace("wss://proxy.invalid", f"ws://127.0.0.1:{port}"), proxy=None)

    async with serving(service.app) as address:
        given = {"KEY": key, "PUBLIC_URL": "wss://proxy.invalid/bots", "API_URL": f"{address}/api/v1"}
        for name, value in (given | {"PORT": str(port)}).items():
            monkeypatch.setenv(f"MODERATOR_{service.name.upper()}_{name}", value)
        yield socket_at


@in_loop
async def test_a_call_from_lobby_to_leaving(service, monkeypatch):
    async with running(service, monkeypatch) as socket_at:
        hosted = Hosted(make("sources", service.name, LINK, settings=CallSettings(name="Notes")))
        await until(lambda: hosted.meeting.call.state == "lobby")
        assert service.bots[0]["bot_name"] == "Notes bot"
        assert service.bots[0]["meeting_url"] == LINK and service.keeps_no_recording()
        service.socket = await socket_at(service.socket_url())
        await service.say(voice(0), 0)
        await service.socket.send("not JSON")
        await (await service.socket.ping())
        service.stage, service.failures = "in", 2
        await until(lambda: hosted.meeting.call.told_by == "chat")
        assert service.name in service.posted[0].lower()
        await service.say(voice(1), 10)
        await service.socket.close()
        service.socket = await socket_at(service.socket_url())
        await until(lambda: hosted.has_heard(voice(1)))
        hosted.journal.announce(Nudge(id=1, kind="overrun", text="Time is up."))
        await until(lambda: "Time is up." in service.posted)
        await service.type("!leave", to="only_bot")
        await service.type("!pause")
        await until(lambda: not hosted.meeting.on_record)
        await service.say(voice(2), 11)
        await (await service.socket.ping())
        await service.type("!resume")
        await until(lambda: hosted.meeting.on_record)
        await service.say(voice(3), 12)
        await until(lambda: hosted.has_heard(voice(1), voice(3)))
        await service.type("!leave")
        await hosted.finished()
    assert hosted.talkers() == {"Ana"} and service.left == 1 and hosted.meeting.call.state == "left"


@in_loop
async def test_a_bot_that_cannot_announce_itself_stays_paused_until_the_call_ends(service, monkeypatch):
    async with running(service, monkeypatch):
        service.stage, service.bars_chat = "in", True
        monkeypatch.setattr(bot_service, "DEAF_SECONDS", 0)
        hosted = Hosted(make("sources", service.name, "https://us02web.zoom.us/j/81234567890?pwd=x"))
        await until(lambda: hosted.meeting.call.told_by == "nobody" and "sound" in hosted.meeting.notices)
        service.stage, service.why = "over", "bot_kicked_from_call"
        await hosted.finished()
    assert service.bots[0]["meeting_url"] == "https://zoom.us/j/81234567890?pwd=x"
    assert not hosted.meeting.on_record and not service.left
    assert "bot kicked from call" in hosted.meeting.notices["call"].text


@pytest.mark.parametrize(
    ("key", "stage", "reason", "left"),
    [
        ("wrong", "in", "refused the API key", 0),
        (KEY, "failed", "request denied", 0),
        (KEY, "lobby", "nobody let", 1),
    ],
)
@in_loop
async def test_a_refusal_gives_its_reason(service, monkeypatch, key, stage, reason, left):
    async with running(service, monkeypatch, key):
        service.stage, service.why = stage, "request_denied"
        hosted = Hosted(make("sources", service.name, LINK, settings=CallSettings(wait_minutes=0.001)))
        with pytest.RaisesGroup(pytest.RaisesExc(UserError, match=reason)):
            await hosted.finished()
    assert service.left == left


@in_loop
async def test_meetings_share_the_port_and_an_aborted_one_recalls_its_bot(service, monkeypatch):
    async with running(service, monkeypatch) as socket_at:
        service.stage = "in"
        first = Hosted(make("sources", service.name, LINK))
        await until(lambda: service.bots)
        second = Hosted(make("sources", service.name, LINK))
        await until(lambda: first.meeting.call.told_by == second.meeting.call.told_by == "chat")
        first.task.cancel()
        await asyncio.wait([first.task])
        assert service.left == 1
        for url in (service.socket_url(0), "wss://proxy.invalid/bots/guess/"):
            with pytest.raises(InvalidStatus):
                await socket_at(url)
        service.socket = await socket_at(service.socket_url(1))
        await service.say(voice(1), 0)
        await until(lambda: second.has_heard(voice(1)))
        second.journal.control(End())
        await second.finished()
    assert first.has_heard()


def test_missing_settings_are_named(service):
    with pytest.raises(UserError, match=f"Set MODERATOR_{service.name.upper()}_KEY"):
        make("sources", service.name, LINK)
