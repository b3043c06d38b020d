import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.outputs import sample
from tests.server.running import Running
from tests.server.served import Served


@pytest.fixture
def serve():
    started = []

    def start(meeting_id, live=True):
        started.append(Running(meeting_id, live))
        return started[-1]

    yield start
    for running in started:
        running.close()


@pytest.fixture
def live(serve):
    return serve(sample.stored(ended=False))


# By module, because Playwright occupies the thread's event loop while it runs.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a link. A script error or a breach of the content security policy fails the test."""
    pages, faults = [], []

    def open_page(link, before=lambda page: None, **options):
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 900}} | options)
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        before(page)
        page.goto(link)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def page(live, visit):
    page = visit(live.links.chair)
    expect(page.locator("#turns li")).to_have_count(len(sample.SAID))
    return page


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served"), "--max-meetings", 3, "--max-upload-mb", 2) as server:
        yield server


@pytest.fixture
def server(shared_server):
    yield shared_server
    for meeting in shared_server.listed():
        assert shared_server.ask("DELETE", f"/api/meetings/{meeting['id']}").status == 204
    assert shared_server.token not in shared_server.log
