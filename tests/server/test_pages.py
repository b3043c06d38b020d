"""What the dashboard and the room view show, in Chromium."""

from playwright.sync_api import expect

from moderator.agenda.events import AddItem, AgendaSet, Focus, ItemOpened, Nudge, Tangent
from moderator.agenda.model import AgendaItem
from moderator.events import Health, Notice, Partial, Rename, Strike, Tick, Turn
from moderator.notes.events import Line
from tests.outputs import sample
from tests.server.clicks import press, submit


def turn(number, text, speaker="Ana"):
    return Turn(
        id=number, speaker=speaker, start=30 * (number - 1), end=30 * number, text=text, at=30 * number
    )


def test_a_late_viewer_sees_everything_and_then_what_follows(live, page):
    expect(page.locator("#agenda .time")).to_have_text(["3:00 / 2:00", "1:00 / 5:00", "0:00 / 10:00"])
    expect(page.locator("#turns .off")).to_have_count(2)
    expect(page.locator("[data-turn='7']")).to_have_attribute("data-opens", "Budget")
    press(page.get_by_role("region", name="Decisions"), "Show what was said at 1:00")
    expect(page.locator("#turns .cited")).to_contain_text("Then we move the launch")
    press(page, "Off agenda: the zeppelin race")
    expect(page.locator("[data-turn='5']")).to_be_focused()

    live.publish(Partial(start=240, text="Marketing sho"), Health(lag=12, level=0.5))
    expect(page.locator("#partial")).to_have_text("Marketing sho")
    expect(page.locator("#header")).to_contain_text("12 s behind")
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "50")
    live.publish(turn(9, "Marketing should."), Notice(subject="audio", text="No sound.", level="warning"))
    expect(page.locator("#turns li").last).to_contain_text("Marketing should.")
    expect(page.locator("#partial")).to_be_empty()
    expect(page.locator("#warnings")).to_contain_text("No sound.")
    press(page, "Hide this warning")
    expect(page.locator("#warnings")).not_to_contain_text("No sound.")


def test_the_token_leaves_the_address_bar_and_a_reload_still_works(live, page, visit):
    assert page.url == f"{live.base}/"
    page.reload()
    expect(page.locator("#turns li")).to_have_count(8)
    stranger = visit(page.url)
    expect(stranger.locator("#connection")).to_have_text("This needs the link that moderator printed.")
    expect(stranger.locator("#app")).to_be_hidden()


def test_a_page_that_reconnects_catches_up_with_strikes_too(live, visit):
    remember_socket = (
        "WebSocket = class extends WebSocket { constructor(u) { super(u); window.feed = this } }"
    )
    page = visit(live.links.chair, lambda page: page.add_init_script(remember_socket))
    expect(page.locator("#turns li")).to_have_count(8)
    page.context.set_offline(True)
    page.evaluate("feed.close()")
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    live.publish(turn(9, "Said meanwhile."))
    live.control(Strike(turns=[5, 6]))
    page.context.set_offline(False)
    expect(page.locator("#turns li").last).to_contain_text("Said meanwhile.")
    expect(page.locator("#turns li")).to_have_count(7)
    expect(page.locator("#connection")).to_be_hidden()
    assert "zeppelin" not in page.content()


def test_struck_words_leave_every_page_and_every_byte_on_disk(live, page, visit):
    def on_disk(word):
        return [file.name for file in live.journal.store.folder.rglob("*") if word in file.read_bytes()]

    live.publish(Focus(on_topic=False), Line(id="z", section="note", text="A zeppelin won.", turns=[6]))
    room, second_chair = visit(live.links.room), visit(live.links.chair)
    expect(room.locator("#nudge")).to_contain_text("zeppelin")
    press(page, "Edit: A zeppelin won.")
    submit(page, "Save", text="The Bremen zeppelin won.")
    answer = [{"text": "A zeppelin.", "turns": [6], "times": [[6, "2:30"]]}]
    second_chair.route("**/catch-up", lambda route: route.fulfill(json=answer))
    press(second_chair, "Catch me up")
    expect(second_chair.locator("#answer")).to_contain_text("zeppelin")
    press(second_chair, "Rename or merge Chloe")
    expect(second_chair.locator("dialog")).to_contain_text("zeppelin")
    assert on_disk(b"zeppelin")

    page.locator("[data-turn='5']").hover()
    press(page.locator("#turns"), "Strike")
    submit(page, "Strike")
    expect(page.locator("#turns li")).to_have_count(7)
    press(page, "Strike…")
    page.locator("[name=start]").fill("2:30")
    page.locator("[name=end]").fill("2:59")
    expect(page.locator("dialog b")).to_have_text("1 turn.")
    submit(page, "Strike")

    for chair in (page, second_chair):
        expect(chair.locator("#turns li")).to_have_count(6)
    expect(room.locator("#nudge")).not_to_contain_text("zeppelin")
    assert not any("zeppelin" in shown.content() for shown in (page, second_chair, room))
    assert on_disk(b"zeppelin") == []


def test_the_room_view_follows_the_meeting(live, page):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the room view").click()
    room = opened.value
    expect(room.locator("#now")).to_contain_text("Budget4:00 left")
    assert room.url == f"{live.base}/room"
    assert live.tokens["chair"] not in room.evaluate("JSON.stringify(sessionStorage)")
    live.publish(Tick(at=500), Nudge(id=2, kind="overrun", item=1, text="Budget is over time.", at=500))
    expect(room.locator("#now")).to_contain_text("0:20 over")
    expect(room.locator("#nudge")).to_have_text("Budget is over time.")


def test_markup_stays_text_and_nothing_is_loaded_from_outside(serve, visit):
    markup = '<img id="planted" src="x"><b>"'
    server = serve(sample.stored(title=markup, ended=False))
    server.control(AddItem(title=markup))
    server.control(Rename(speaker="Ana", name=markup))
    server.publish(
        turn(9, markup),
        ItemOpened(item=3, since=240),
        Tangent(id=2, start=240, end=270, text=markup),
        Nudge(id=2, kind="off_agenda", text=markup, at=270),
        Line(id="m", section="action", text=markup, owner=markup, due=markup, turns=[9]),
        Notice(subject="audio", text=markup, level="warning"),
    )
    requests = []
    for link in (server.links.room, server.links.chair):
        page = visit(link, lambda page: page.on("request", lambda request: requests.append(request.url)))
        for place in ["h1", "#now h2", "#nudge p"]:
            expect(page.locator(place)).to_have_text(markup)
        expect(page.locator("#planted")).to_have_count(0)
    expect(page.locator("[data-turn='9'] :is(b, p)")).to_have_text([markup, markup])
    assert all(url.startswith(f"{server.base}/") for url in requests)


def test_on_a_phone_panels_are_tabs_and_nothing_overflows(live, visit):
    live.publish(Health(lag=5, level=0.5), turn(9, "unbroken" * 30, speaker="A very long name " * 6))
    size = {"width": 360, "height": 740}
    page = visit(live.links.chair, viewport=size, is_mobile=True, has_touch=True, color_scheme="dark")
    for tab in ["Agenda", "Transcript", "Minutes"]:
        page.locator("#tabs").get_by_text(tab).tap()
        expect(page.locator("[data-panel]:visible")).to_have_attribute("data-panel", tab.lower())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#minutes .cite").first.tap()
    expect(page.locator("#turns .cited").first).to_be_in_viewport()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    press(page, "Switch between light and dark")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_three_hours_of_turns(serve, visit):
    count = 3 * 3600 // 4
    events = [
        AgendaSet(items=[AgendaItem(title=f"Item {n}", minutes=15) for n in range(12)]),
        *(ItemOpened(item=n, since=900 * n) for n in range(12)),
        *(
            Turn(id=n + 1, speaker=f"P{n % 7}", start=4 * n, end=4 * n + 3, text=f"Remark {n + 1}.", at=4 * n)
            for n in range(count)
        ),
        *(
            Line(id=str(n), section="note", item=n // 225, text="Noted.", turns=[n])
            for n in range(1, count, 20)
        ),
    ]
    server = serve(sample.stored(events, ended=False))
    page = visit(server.links.chair)
    rows = page.locator("#turns li")
    expect(rows).to_have_count(count)
    expect(rows.last).to_be_in_viewport()

    # A new turn leaves the rows before it alone, and the reader where they were.
    page.locator("#minutes .cite").first.click()
    expect(rows.first).to_be_in_viewport()
    rows.first.locator("p").evaluate("words => (words.id = 'untouched')")
    server.publish(turn(count + 1, "The last word."))
    expect(rows).to_have_count(count + 1)
    expect(page.locator("#untouched")).to_be_in_viewport()
    page.locator("#latest").click()
    expect(rows.last).to_be_in_viewport()

    page.locator("#find").fill("remark 1234.")
    expect(page.locator("#turns li:not([hidden])")).to_have_count(1)
