import pytest
from playwright.sync_api import expect

from moderator.calls.events import Disclosure
from moderator.events import Record
from tests.server.conftest import browser, live, page, serve, visit  # noqa: F401 (fixtures)

pytestmark = pytest.mark.calls


def test_the_chair_confirms_and_turns_the_commands_on(live, page):  # noqa: F811
    expect(page.locator("#call")).to_be_hidden()
    live.publish(Record(on=False), Disclosure(by="nobody"))
    page.get_by_role("button", name="Turn chat commands on").click()
    expect(page.get_by_role("button", name="Turn chat commands off")).to_be_visible()
    page.get_by_role("button", name="Everyone has been told").click()
    expect(page.get_by_text("Off the record. Nothing")).to_be_hidden()
    assert live.meeting.call.commands and live.meeting.on_record
