"""Each of the chair's controls, from a click in Chromium to the stored log and back to the page."""

from playwright.sync_api import expect

from moderator.agenda.events import Focus
from moderator.events import End, Ended
from moderator.follow_up import carry_over
from moderator.store import Store
from tests.outputs import sample
from tests.server.clicks import press, submit


def stored(server):
    with Store.open(server.meeting.id) as store:
        return store.meeting()


def test_rename_and_merge_speakers(live, page):
    press(page, "Rename or merge Speaker 2")
    expect(page.locator("dialog blockquote").first).to_contain_text("The payment tests are still failing")
    press(page.get_by_role("group", name="Invited"), "Ben Okafor")
    submit(page, "Save")
    expect(page.locator("#minutes")).to_contain_text("Ben Okafor will fix the payment tests.")
    expect(page.locator("[data-turn='2'] b")).to_have_text("Ben Okafor")

    press(page, "Rename or merge Chloe")
    press(page.get_by_role("group", name="Merge with"), "Ana")
    submit(page, "Save")
    expect(page.locator(".speaker .time")).to_have_text(["63%", "38%"])
    assert list(stored(live).talk_time()) == ["Ana", "Ben Okafor"]


def test_correct_a_turn_by_keyboard_and_see_why_a_change_is_refused(live, page):
    page.locator("#turns").focus()
    for key in ["ArrowDown", "ArrowDown", "Tab", "Enter"]:
        page.keyboard.press(key)
    page.get_by_label("Words").fill(" ")
    press(page, "Save")
    expect(page.locator("dialog .problem")).to_contain_text("Check the text")
    submit(page, "Save", text="The payment tests fail on iOS.", speaker="Chloe")
    expect(page.locator("[data-turn='2'] p")).to_have_text("The payment tests fail on iOS.")
    assert stored(live).turns[2].speaker == "Chloe"


def test_steer_the_agenda(live, page):
    now = page.locator("#now")
    press(page, "+5 min")
    expect(now).to_contain_text("9:00 left")
    press(page, "Add an item")
    submit(page, "Add item", title="Office move", minutes="3")
    press(page, "Extend Office move")
    submit(page, "Extend", minutes="1.5")
    press(page, "Next item")
    expect(now.locator("h2")).to_have_text("Hiring")
    press(page, "Break")
    expect(now.locator("h2")).to_have_text("Between items")
    press(page, "Move to Office move")
    expect(now).to_contain_text("4:30 left")
    agenda = stored(live).agenda
    assert (agenda.current, [item.minutes for item in agenda.items]) == (3, [2, 10, 10, 4.5])


def test_keep_reword_and_drop_a_tangent_then_dismiss_its_nudge(live, page):
    live.publish(Focus(on_topic=False))
    expect(page.locator("#now")).to_contain_text("Off topic")
    keep = page.get_by_role("button", name="Keep")
    press(page, "Park it")
    expect(keep).to_have_attribute("aria-pressed", "true")
    press(page, "Reword")
    submit(page, "Keep", text="Team outing")
    assert stored(live).agenda.parking_lot == ["Team outing"]
    keep.click()
    expect(keep).to_have_attribute("aria-pressed", "false")
    assert stored(live).agenda.parking_lot == []

    press(page, "That was on topic")
    expect(page.locator("#now")).to_contain_text("On topic")
    expect(page.locator("#nudge")).to_be_empty()
    expect(page.locator("#timeline .tangent, #turns .off")).to_have_count(0)
    assert stored(live).agenda.dismissed == {1}


def test_language_record_and_end(live, page):
    press(page, "Change the language")
    submit(page, "Set language", language="German")
    expect(page.locator("#header")).to_contain_text("German")
    assert stored(live).fixed_language == "de"

    press(page, "Go off the record")
    expect(page.locator("#warnings")).to_contain_text("Off the record")
    assert not stored(live).on_record
    press(page, "Go back on the record")
    expect(page.locator("#warnings")).to_be_empty()

    press(page, "End meeting")
    submit(page, "End meeting")
    assert isinstance(live.journal.store.events()[-1], End)
    live.publish(Ended(at=240))
    expect(page.locator("#agenda")).to_contain_text("Never reached")
    expect(page.get_by_role("button", name="End meeting")).to_have_count(0)


def test_edit_the_minutes_of_a_stored_meeting(serve, visit):
    server = serve(sample.stored(), live=False)
    page = visit(server.links.chair)
    expect(page.locator("#header")).to_contain_text("Ended")
    press(page, "Was on topic")
    press(page, "Edit: The launch moves")
    submit(page, "Save", text="The launch moves to Tuesday.")
    press(page, "Edit: Who pays")
    submit(page, "Remove")
    press(page, "Add a line")
    submit(page, "Save", text="Book the room.", section="Action", owner="Chloe", due="today")
    expect(page.get_by_role("region", name="Actions")).to_contain_text("Book the room. Chloetoday")
    expect(page.get_by_role("region", name="Open questions")).to_have_count(0)

    meeting = stored(server)
    assert [(line.text, line.turns) for line in meeting.notes.section("decision")] == [
        ("The launch moves to Tuesday.", [3])
    ]
    assert [line.owner for line in meeting.notes.section("action")] == ["Speaker 2", "Chloe"]
    assert meeting.agenda.tangents == {}


def test_close_own_and_carried_actions(serve, visit):
    with Store.open(sample.stored(title="Last week")) as earlier:
        carried, _ = carry_over(earlier.meeting())
    server = serve(sample.stored([*carried, *sample.events()], ended=False))
    page = visit(server.links.chair)
    expect(page.get_by_role("region", name="Actions from earlier meetings")).to_contain_text("Last week")
    for box in page.get_by_role("checkbox").all():
        box.click()
        expect(box).to_be_checked()
    assert [closing.closed for closing in stored(server).follow_up.closings.values()] == [True, True]


def test_ask_and_catch_up_cite_their_turns(page):
    page.keyboard.press("/")
    page.keyboard.type("How much of the budget is left?")
    page.keyboard.press("Enter")
    # The first question may have to wait for the models to be fetched and converted.
    page.locator("#answer .cite").first.click(timeout=600_000)
    expect(page.locator(".cited:is([data-turn='7'], [data-turn='8'])").first).to_be_visible()
    press(page, "Catch me up on the last 5 minutes")
    expect(page.locator("#answer h3")).to_have_text("The last 5 minutes")
    expect(page.locator("#answer .cite").first).to_be_visible()
    press(page, "Close the answer")
    expect(page.locator("#answer")).to_be_empty()


def test_export_and_copy_as_email_also_once_moderator_has_closed(live, page):
    press(page, "Export the minutes")
    page.locator("dialog").get_by_label("Transcript", exact=True).check()
    with page.expect_download() as download:
        submit(page, "Download", format="Markdown")
    assert download.value.suggested_filename == f"minutes-{live.meeting.id}.md"
    assert "## Transcript" in download.value.path().read_text()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def copied():
        page.locator("#toast").evaluate("toast => toast.replaceChildren()")
        press(page, "Copy as e-mail")
        expect(page.locator("#toast")).to_contain_text("Copied")
        return page.evaluate("navigator.clipboard.readText()")

    assert "not finished" in copied()
    live.publish(Ended(at=240))
    live.stop_serving()
    expect(page.locator("#connection")).to_contain_text(f"moderator open {live.meeting.id}")
    final = copied()
    assert "The launch moves to Monday." in final
    assert "not finished" not in final
