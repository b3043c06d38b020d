"""The server's home page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.commands import example_sound, save_wav
from tests.server.served import TALK

pytestmark = pytest.mark.server
TITLE = '<img src=x onerror="alert(1)"> Budget'


def test_sign_in_upload_search_and_delete(server, visit):
    page = visit(str(server.base))
    for token in ("wrong", server.token):
        page.get_by_label("The server's token").fill(token)
        page.get_by_role("button", name="Open").click()
        expect(page.get_by_text("That is not this" if token == "wrong" else "0 of 3 running")).to_be_visible()
    assert server.token not in page.url

    page.get_by_label("Teams, Zoom or Meet link").fill("not a link")
    page.get_by_role("button", name="Join the call").click()
    expect(page.locator("#start .problem")).to_contain_text("link")

    page.get_by_text("File", exact=True).click()
    file = {"name": "talk.txt", "mimeType": "text/plain", "buffer": TALK.encode()}
    page.get_by_label("Recording or transcript").set_input_files(file)
    page.get_by_label("Title").fill(TITLE)
    page.get_by_label("Agenda (optional)").fill("Budget, 5 min\nPaint, 5 min")
    page.get_by_role("button", name="Upload and replay").click()
    expect(page.locator("#turns li")).to_have_count(4)
    expect(page.locator("#header .pill")).to_have_text("Ended", timeout=180_000)
    room = visit(str(server.base) + page.get_by_label("Open the room view").get_attribute("href"))
    expect(room.locator("#agenda li")).to_have_count(2)

    page.get_by_label("All meetings").click()
    expect(page.get_by_label("Past meetings").locator("h3")).to_have_text(TITLE)
    page.get_by_label("Search all meetings").fill("painting")
    expect(page.locator("mark")).to_have_text("paint")
    page.locator(".quote").click()
    expect(page.locator("#turns .cited")).to_contain_text("reading room green")

    page.get_by_label("All meetings").click()
    page.get_by_label(f"Delete {TITLE}").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Meetings will be here")).to_be_visible()
    expect(room.locator("#connection")).to_contain_text("deleted")


def test_the_browsers_microphone_is_heard_until_the_meeting_ends(server, browser, tmp_path):
    sound = save_wav(tmp_path / "room.wav", example_sound(10, 18))
    fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    arguments = [*fake, f"--use-file-for-fake-audio-capture={sound}"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=arguments) as hearing:
        page = hearing.new_page()
        page.goto(f"{server.base}/#{server.token}")
        page.get_by_text("Microphone", exact=True).click()
        page.get_by_role("button", name="Start listening").click()
        expect(page.get_by_label("Stop this microphone")).to_be_visible()
        expect(page.locator("#turns")).to_contain_text("hear you well", timeout=180_000)
        assert server.end(server.listed()[0])["source"] == "browser microphone"
        expect(page.locator("#header .pill")).to_have_text("Ended")
        assert page.evaluate("sessionStorage.microphone") == ""
