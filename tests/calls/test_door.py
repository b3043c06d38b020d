"""What the bot makes of each page that it may meet, in one real browser."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest

from moderator.calls import door as door_module
from moderator.calls import stay as stay_module
from moderator.calls.browser import open_browser
from moderator.calls.chat import ChatModerator
from moderator.calls.door import Door, NotAdmitted
from moderator.calls.link import parse_link
from moderator.calls.page import CallPage
from moderator.calls.profile import load_profile
from moderator.calls.settings import CallSettings
from moderator.calls.stay import Stay
from moderator.errors import UserError
from moderator.journal import Journal
from moderator.sources.pushed import PushedSound
from moderator.store import Store
from tests.calls.stand_in.room import open_room
from tests.plugins.hosting import until

pytestmark = pytest.mark.calls

REFUSALS = {
    "teams": [
        ("denied", "notice", "Sorry, but you were denied access to the meeting."),
        ("captcha", "notice", "Verify you’re a real person"),
        ("sign_in", "notice", "We need to verify your info before you can join"),
        ("sign_in", "login"),
        ("bad_link", "notice", "Looks like the meeting URL is incorrect."),
        ("unreachable", "notice", "Sorry, we couldn't connect you."),
        ("ended", "notice", "Meeting ended"),
    ],
    "zoom": [
        ("bots_blocked", "notice", "Automated bots aren’t allowed to join this meeting. Sign in to join."),
        ("sign_in", "notice", "Sign in to join this meeting"),
        ("captcha", "captcha"),
        ("browser_barred", "notice", "Sorry, your organization has disabled access to Zoom from the browser"),
        ("bad_link", "notice", "This meeting link is invalid (3,001)"),
        ("denied", "notice", "You have been removed"),
        ("passcode", "locked"),
    ],
    "meet": [
        ("denied", "notice", "Someone in the call denied your request to join"),
        ("unanswered", "notice", "No one responded to your request to join the call"),
        ("refused", "notice", "You can’t join this video call"),
        ("sign_in", "notice", "Sign in"),
        ("bad_link", "notice", "The meeting code you entered doesn’t work"),
    ],
}


@pytest.fixture(scope="module")
def runner():
    with asyncio.Runner() as runner:
        yield runner


@pytest.fixture(scope="module")
def browser(network, runner):
    stack = AsyncExitStack()
    yield runner.run(stack.enter_async_context(open_browser(str(network.browser))))
    runner.run(stack.aclose())


@pytest.fixture
def visit(network, runner, browser, monkeypatch):
    monkeypatch.setattr(door_module, "SECONDS_BETWEEN_LOOKS", 0.05)

    @asynccontextmanager
    async def opened(platform, **behaviour):
        async with open_room(network, platform, **behaviour) as room:
            page = await CallPage.blank(browser, load_profile(platform))
            await page.open(parse_link(room.link).url)
            await until(lambda: room.shown)
            yield room, page
            await browser.contexts[-1].close()

    async def run(platform, scene, **behaviour):
        async with opened(platform, **behaviour) as (room, page):
            await scene(room, page)

    return lambda *arguments, **behaviour: runner.run(run(*arguments, **behaviour))


async def refusal(page, waits=None, seconds_to_recognise=60, **settings):
    with pytest.raises(NotAdmitted) as refused:
        await Door(page, CallSettings(**settings), ([] if waits is None else waits).append).get_in(
            seconds_to_recognise
        )
    return refused.value


@pytest.mark.parametrize("platform", REFUSALS)
def test_each_refusal_has_its_own_reason(visit, platform):
    async def scene(room, page):
        for reason, *screen in REFUSALS[platform]:
            await room.show(*screen, wait=True)
            assert (await refusal(page)).state == reason, screen
        # Meet's lobby has controls of the call too.
        await room.show("lobby", wait=True)
        assert (await refusal(page, waits := [], wait_minutes=0.002)).state == "unanswered"
        assert waits == ["lobby"]
        await room.show("notice", "Something new", wait=True)
        assert (await refusal(page, seconds_to_recognise=0.1)).state == "unrecognised"

    visit(platform, scene)


def test_zoom_takes_a_passcode_and_waits_for_a_late_host(visit):
    async def scene(room, page):
        assert (await refusal(page, passcode="wrong", name="bot")).state == "passcode"
        await room.show("locked", wait=True)
        late = await refusal(page, waits := [], passcode="sesame", name="bot", wait_minutes=0.001)
        assert (late.state, waits) == ("unanswered", ["no_host"]) and "host never" in late.detail
        assert [request["passcode"] for request in room.requests] == ["wrong", "sesame"]

    late_host = ("notice", "Waiting for the host to start this meeting")
    visit("zoom", scene, at_first=("locked",), passcode="sesame", on_request=late_host)


def test_the_page_gets_only_a_silent_microphone(visit, browser):
    async def scene(room, page):
        loudest = (
            await browser.contexts[-1]
            .pages[0]
            .evaluate("""async () => {
          const [track] = (await navigator.mediaDevices.getUserMedia({ audio: true })).getTracks();
          let loudest = 0, frames = 0;
          for await (const frame of new MediaStreamTrackProcessor({ track }).readable) {
            const samples = new Float32Array(frame.numberOfFrames);
            frame.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
            loudest = Math.max(loudest, ...samples);
            frame.close();
            if (++frames > 110) return [track.label, loudest];
          }
        }""")
        )
        assert "Fake" in loudest[0] and loudest[1] == 0

    visit("meet", scene)


def test_a_selector_that_the_browser_cannot_read_is_named(runner, browser):
    profile = load_profile("meet")
    profile.controls["join"] = ["button:oops"]
    with pytest.raises(UserError, match="button:oops"):
        runner.run(CallPage.blank(browser, profile))


def test_it_stays_through_chat_and_toasts_knows_a_namesake_says_when_it_is_deaf_and_leaves_when_alone(
    visit, monkeypatch, tmp_path
):
    monkeypatch.setattr(stay_module, "SECONDS_TO_WARN_OF_SILENCE", 0.5)
    monkeypatch.setattr(stay_module, "SECONDS_BETWEEN_LOOKS", 0.1)
    monkeypatch.setattr("moderator.calls.chat.SECONDS_BETWEEN_POSTS", 0)

    async def scene(room, page):
        room.requests.append({"name": "A bot"})
        await room.say("Tom", "!leave", sent=datetime.now(UTC) - timedelta(days=7))
        await room.admit()
        settings, journal = CallSettings(alone_minutes=0.005), Journal(store)
        journal.live = True
        stay = Stay(page, Door(page, settings, print), journal, settings)
        async with ChatModerator(journal, stay.post, 500, settings.chat) as chat:
            staying = asyncio.create_task(stay.run(PushedSound(tmp_path), chat))
            await room.posted("transcribing")
            await room.say("Meeting ended", "You've been removed from this meeting")
            await room.say("Tom", "!agenda")
            await room.posted("no agenda")
            for command, reply in (("!pause", "Whoever paused"), ("!resume", "transcribing again")):
                await room.say("Tom", command)
                await room.posted(reply)
            await room.say("Tom", "!pause")
            await until(lambda: not journal.meeting.on_record)
            # A guest takes the name, and has it alone once its owner has left.
            for change, reply in (
                (room.people.append, "can be copied"),
                (room.people.remove, "only whoever"),
            ):
                change("Tom")
                await room.list_people()
                await room.say("Tom", "!resume")
                await room.posted(reply)
            assert not journal.meeting.on_record
            assert not staying.done() and "heard nothing" in journal.meeting.notices["sound"].text
            room.people.clear()
            await room.list_people()
            assert await staying == "alone"
        assert "end" not in [event.type for event in store.events()]

    with Store.create("Weekly", "Teams call", []) as store:
        visit("teams", scene, people=["Tom", "Meeting ended"])
