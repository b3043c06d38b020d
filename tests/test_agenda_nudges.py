"""When the moderator speaks, and when it keeps quiet."""

import pytest

from moderator.agenda.events import AddItem, Dismiss, Extend, MoveTo, Park
from moderator.agenda.model import AgendaItem
from moderator.events import Record
from tests.agenda_meetings import Room, scenes

ITEMS, (HELLO, ORDERS, LABELS, BALLOON, OVEN, JOKE, OVEN_AGAIN, ROADWORKS, MARKET, GOODBYE) = scenes("bakery")
CHESS = scenes("devices")[1][4]
TRAVEL_AGENT = scenes("university")[1][5]


def under_way(items=ITEMS, **settings):
    room = Room(items, **settings)
    room.say(HELLO, ORDERS, LABELS)
    return room


def timed(*minutes, **settings):
    items = [AgendaItem(title=title, minutes=each) for title, each in zip("ABC", minutes, strict=False)]
    room = Room(items, **settings)
    room.send(MoveTo(item=0))
    return room


def test_a_tangent_gets_one_nudge_that_names_it_and_the_item():
    room = under_way()
    start, end = room.say(BALLOON)
    assert not room.agenda.on_topic
    room.say(OVEN)
    [nudge], [tangent] = room.nudges(), room.agenda.tangents.values()
    assert start + 25 <= nudge.at <= start + 65
    assert (tangent.start, tangent.end) == pytest.approx((start, end), abs=25)
    assert any(word in tangent.text for word in ("balloon", "landing", "parachute", "wind"))
    assert tangent.text in nudge.text and "“Allergen labels”" in nudge.text
    assert not any(name in nudge.text for name in ("Nell", "Bruno", "Suki", "Darius"))
    assert room.agenda.on_topic
    off_agenda = [room.agenda.seconds_off_agenda(item, room.meeting.now) for item in range(4)]
    assert sum(off_agenda) == pytest.approx(tangent.end - tangent.start)
    assert max(off_agenda) == off_agenda[2]


def test_a_long_tangent_that_changes_subject_is_still_one():
    room = under_way()
    room.say(BALLOON, CHESS)
    assert len(room.nudges()) == len(room.agenda.tangents) == 1


def test_the_minutes_park_only_what_the_chair_keeps():
    room = under_way()
    room.say(BALLOON, OVEN, MARKET, TRAVEL_AGENT)
    small_talk, work = room.agenda.tangents.values()
    assert room.agenda.parking_lot == []
    room.send(Park(tangent=work.id))
    assert room.agenda.parking_lot == [work.text]
    room.send(Park(tangent=work.id, keep=False))
    room.send(Park(tangent=small_talk.id))
    room.say(TRAVEL_AGENT[-3:])
    assert room.agenda.parking_lot == [small_talk.text]


def test_chat_before_the_opening_a_joke_and_goodbyes_are_not_drift():
    room = Room(ITEMS)
    _, opening = room.say(HELLO, CHESS)
    assert room.agenda.moves == []
    room.say(ORDERS, OVEN, JOKE, OVEN_AGAIN, LABELS, MARKET, GOODBYE, HELLO)
    assert room.agenda.moves[0][0] == pytest.approx(opening, abs=20)
    assert (room.nudges(), room.agenda.tangents) == ([], {})


def test_food_is_on_topic_when_the_agenda_is_a_dinner():
    items, (hello, date, menu, _, place, *_) = scenes("reunion")
    room = Room(items)
    room.say(hello, date, place, menu)
    assert (room.agenda.current, room.nudges()) == (2, [])
    items, (hello, battery, _, lab, *_) = scenes("devices")
    room = Room(items)
    room.say(hello, battery, lab, menu)
    assert len(room.nudges()) == 1


def test_any_work_is_welcome_under_updates_and_other_business():
    room = Room([AgendaItem(title="Updates"), AgendaItem(title="AOB")])
    room.say(HELLO, ORDERS, LABELS, TRAVEL_AGENT, OVEN)
    room.say([("Nell", "Right, is there any other business?")], BALLOON)
    assert (room.agenda.current, room.nudges()) == (1, [])


def test_other_business_need_not_be_on_the_agenda():
    room = under_way()
    room.say([("Nell", "Any other business, anyone?")], TRAVEL_AGENT)
    assert room.nudges() == []


def test_a_dismissed_subject_is_welcome_from_then_on():
    room = under_way()
    room.say(BALLOON)
    room.send(Dismiss(nudge=room.nudges()[0].id))
    room.rebuild()
    room.say(OVEN, MARKET, BALLOON)
    assert (len(room.nudges()), room.agenda.tangents) == (1, {})


def test_a_joke_then_a_long_tangent_then_a_dismissal_make_one_nudge():
    room = under_way()
    room.say(OVEN, JOKE, OVEN_AGAIN)
    assert room.nudges() == []
    room.say(BALLOON, CHESS)
    room.send(Dismiss(nudge=room.nudges()[0].id))
    room.say(CHESS, BALLOON)
    assert len(room.nudges()) == 1


def test_work_talk_in_the_meetings_own_terms_is_detail():
    terms = "Zorvex and Quillon and Brantix"
    for introduced, nudges in (("those three things", 1), (terms, 0)):
        room = Room(ITEMS)
        room.say(HELLO, ORDERS, [("Nell", f"That goes for {introduced}.")], LABELS, OVEN, MARKET)
        room.say(TRAVEL_AGENT[:1], [("Suki", f"Like {terms}.")], TRAVEL_AGENT[1:])
        assert len(room.nudges()) == nudges


def test_a_loose_agenda_with_an_item_added_midway_keeps_its_timers():
    room = Room([AgendaItem(title="Updates", minutes=10), AgendaItem(title="AOB", minutes=5)])
    room.send(MoveTo(item=1))
    _, other_business = room.say(TRAVEL_AGENT, ROADWORKS)
    room.say([("Nell", "Let's move on to the updates.")], ORDERS)
    room.send(AddItem(title="New oven", minutes=5))
    start, end = room.say(OVEN)
    assert (room.opened(), room.agenda.nudges) == ([1, 0, 2], {})
    used = [room.agenda.seconds_used(item, end) for item in range(3)]
    assert used == pytest.approx([start - other_business, other_business, end - start], abs=30)


def test_quiet_notes_a_short_tangent_and_says_nothing():
    room = under_way(strictness="quiet")
    room.say(BALLOON, OVEN)
    assert (len(room.agenda.tangents), room.nudges()) == (1, [])


def test_time_off_the_record_is_no_tangent():
    room = under_way()
    room.say(BALLOON[:4])
    room.send(Record(on=False))
    room.wait(200)
    room.send(Record(on=True))
    room.say(BALLOON[-2:], OVEN)
    assert (room.nudges(), room.agenda.tangents) == ([], {})


@pytest.mark.parametrize("called", [True, False])
def test_a_break_stops_the_clock_and_the_nudges(called):
    room = under_way([item.model_copy(update={"minutes": 3}) for item in ITEMS])
    if called:
        room.send(MoveTo(item=None))
    else:
        room.say([("Nell", "Let's take a ten minute break.")])
    room.say(BALLOON)
    room.wait(500)
    assert (room.agenda.current, room.agenda.nudges) == (None, {})
    room.say([("Nell", "Welcome back, everybody.")], OVEN)
    assert room.agenda.current == 1
    assert sum(room.agenda.seconds_used(item, room.meeting.now) for item in range(4)) < 300


def test_a_break_that_nobody_takes_leaves_no_trace():
    room = Room(ITEMS)
    room.say(HELLO, ORDERS[:9], [("Suki", "Shall we take a short break?")], ORDERS[9:], LABELS)
    assert None not in room.opened()
    assert room.agenda.current == 2


def test_timers_wait_for_the_opening():
    room = Room([AgendaItem(title="Wholesale orders", minutes=1)])
    room.say(HELLO)
    room.wait(400)
    assert room.agenda.nudges == {}


def test_an_item_is_closed_then_overruns_once_for_each_length_it_is_given():
    room = timed(10, 30)
    room.wait(800)
    room.rebuild()
    room.send(Extend(item=0, minutes=10))
    room.wait(700)
    said = [(nudge.kind, nudge.at) for nudge in room.agenda.nudges.values()]
    assert said == [("item_closing", 540), ("overrun", 660), ("item_closing", 1080), ("overrun", 1320)]
    assert room.nudges("overrun")[0].text == (
        "“A” is past its 10 minutes. Shall we move on to “B”, or give it more time?"
    )


def test_time_is_nearly_up_with_items_left():
    room = timed(5, 5, 5)
    room.wait(1000)
    [nudge] = room.nudges("time_left")
    assert nudge.at == 765
    assert nudge.text == "About 2 minutes left, with “B” and “C” still to come. Which matters most today?"


@pytest.mark.parametrize(("strictness", "count"), [("quiet", 0), ("gentle", 0), ("strict", 2)])
def test_a_meeting_that_runs_to_plan_is_left_alone(strictness, count):
    room = timed(5, 5, 1, strictness=strictness)
    for item, seconds in enumerate((310, 305, 60)):
        room.send(MoveTo(item=item))
        room.wait(seconds)
    assert len(room.agenda.nudges) == count
