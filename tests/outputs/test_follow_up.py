import json

import pytest

from moderator.agenda.events import TopicFound
from moderator.archive import ActionList, read_all
from moderator.errors import UserError
from moderator.events import Strike
from moderator.follow_up import CloseAction, action_id, carry_over
from moderator.journal import Journal
from moderator.notes.events import WriteLine
from moderator.outputs.formats import render
from moderator.store import Store
from tests.outputs import sample


def load(meeting):
    with Store.open(meeting) as store:
        return store.meeting()


def control(meeting, event):
    with Store.open(meeting) as store:
        Journal(store).control(event)


def following(previous):
    events, _ = carry_over(load(previous))
    return sample.stored(events, title="Follow-up")


def ledger():
    return ActionList(read_all().meetings)


def test_open_actions_and_unreached_items_are_carried():
    first = sample.stored()
    (carried,), items = carry_over(load(first))
    assert [(action.owner, action.meeting) for action in carried.actions] == [("Speaker 2", first)]
    assert [(item.title, item.minutes) for item in items] == [("Hiring", 10)]


def test_a_found_topic_is_not_an_unreached_item():
    assert carry_over(load(sample.stored([TopicFound(item=0, title="Pricing")]))) == ([], [])


def test_carried_actions_stand_apart_from_the_meetings_own():
    meeting = load(following(sample.stored()))
    record = json.loads(render(meeting, "json"))
    assert record["actions"] == []
    assert [action["due"] for action in record["carried_actions"]] == ["by Friday"]
    wanted = "## Actions from earlier meetings\n\n- **Release planning, 9 March 2026:** Speaker 2 will fix"
    assert wanted in render(meeting, "md").decode()


def test_an_action_carried_twice_is_listed_once_and_closed_everywhere_at_once():
    third = following(following(sample.stored()))
    (action,) = ledger().open()
    ledger().close(action.id)
    assert ledger().open() == []
    assert [meeting.follow_up.is_closed(action.id) for meeting in read_all().meetings] == [True] * 3
    assert carry_over(load(third))[0] == []


def test_the_last_word_on_an_action_holds_whichever_meeting_has_it():
    first = sample.stored()
    second = following(first)
    action = action_id(first, "a")
    control(second, CloseAction(action=action))
    assert carry_over(load(first))[0] == []
    control(first, CloseAction(action=action, closed=False))
    assert [still_open.id for still_open in ledger().open()] == [action]


def test_an_action_can_be_closed_while_one_of_its_meetings_is_running():
    first = sample.stored()
    with Store.open(following(first)) as running:
        running.lock()
        ledger().close(action_id(first, "a"))
    assert ledger().open() == []


def test_closing_is_refused_when_its_only_meeting_is_running():
    first = sample.stored()
    with Store.open(first) as running, pytest.raises(UserError, match="open in another"):
        running.lock()
        ledger().close(action_id(first, "a"))


def test_later_changes_to_the_first_meeting_overrule_the_copy():
    first = sample.stored()
    second = following(first)
    control(first, WriteLine(id="a", section="action", text="Fix all tests.", turns=[4]))
    assert [action.text for action in ledger().open()] == ["Fix all tests."]
    control(first, Strike(turns=[4]))
    assert ledger().open() == []
    assert carry_over(load(second))[0] == []


def test_a_carried_action_outlives_its_first_meeting():
    first = sample.stored()
    following(first)
    Store.open(first).delete()
    assert [action.meeting for action in ledger().open()] == [first]


def test_an_unknown_action_cannot_be_closed():
    with pytest.raises(UserError, match="no such action"):
        control(sample.stored(), CloseAction(action="nothing"))
