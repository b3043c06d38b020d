"""Which item is open, relevance windows, topics, and rebuilding."""

import pytest

from moderator.agenda.announcements import Announcements
from moderator.agenda.ear import Ear
from moderator.agenda.events import AddItem, MoveTo, Relevance
from moderator.agenda.model import AgendaItem
from moderator.agenda.passages import passages_of
from moderator.agenda.reading import read_agenda
from moderator.agenda.stage import relevance_folder
from moderator.errors import UserError
from moderator.events import Language, Passing, Resumed, Strike, Turn
from moderator.store import without_turns
from tests.agenda_meetings import Room, scenes
from tests.commands import EXAMPLE

ITEMS, (HELLO, ORDERS, LABELS, BALLOON, OVEN, JOKE, OVEN_AGAIN, ROADWORKS, MARKET, GOODBYE) = scenes("bakery")
EVERYTHING = (HELLO, ORDERS, LABELS, BALLOON, OVEN, JOKE, OVEN_AGAIN, ROADWORKS, MARKET, GOODBYE)


def test_items_are_followed_out_of_order_and_one_is_never_reached():
    room = Room(ITEMS)
    room.say(HELLO)
    assert room.agenda.current is None
    spans = [room.say(scene) for scene in (ORDERS, LABELS, OVEN)]
    room.close()
    assert room.opened() == [0, 2, 1]
    assert room.agenda.never_reached == [3]
    assert [since for since, _ in room.agenda.moves] == pytest.approx([start for start, _ in spans], abs=16)


def test_an_item_is_revisited():
    items, (hello, battery, _, lab, _, testers, _, battery_again, _) = scenes("devices")
    room = Room(items)
    room.say(hello, battery[:8], lab, testers, battery_again, battery[8:])
    assert room.opened() == [0, 1, 2, 0]


def test_an_item_added_midway_is_followed():
    room = Room([ITEMS[0], ITEMS[2]])
    room.say(HELLO, ORDERS)
    room.send(AddItem(title="New oven", minutes=5))
    room.say(LABELS, OVEN)
    assert room.opened() == [0, 1, 2]
    assert room.nudges() == []


def test_an_item_opened_by_name_is_not_lost_to_the_owner_of_the_next():
    items = read_agenda(EXAMPLE / "agenda.md").items
    lines = [line.split(": ", 1) for line in (EXAMPLE / "script.txt").read_text().splitlines()]
    room = Room(items)
    _, end = room.say(lines[:4], [(items[1].owner, text) for _, text in lines[4:8]])
    room.say(lines[10:16])
    assert room.opened() == [0, 1]
    assert room.agenda.moves[1][0] == pytest.approx(end, abs=10)


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("Thanks. Next up, the allergen labels. Suki?", 2),
        ("Right, let's get back to wholesale orders.", 0),
        ("Before we move on to the allergen labels, one more thing.", None),
        ("Let's not talk about that. We'll move on to allergen labels later.", None),
        ("First up is wholesale orders, and next up allergen labels.", None),
        ("Next up, the alergen labels.", 2),
        ("That's settled. Right, the allergen labels. Suki?", 2),
        ("So the allergen labels came yesterday.", None),
        ("First on the agenda, over to you, Nell.", 0),
        ("The result of the last topic changes the allergen labels.", None),
        ("The allergen labels came yesterday.", None),
    ],
)
def test_what_opens_an_item_by_name(text, item):
    assert Announcements(Ear(relevance_folder()).space, ITEMS).item_opened(text) == item


def test_an_item_is_named_without_the_words_for_how_it_is_treated():
    items = [AgendaItem(title="Rota"), AgendaItem(title="Car park status update")]
    assert Announcements(Ear(relevance_folder()).space, items).item_opened("Next up, the car park.") == 1


def test_talk_about_procedure_does_not_reopen_the_opening_of_a_long_meeting():
    room = Room([AgendaItem(title="Welcome and roll call"), *ITEMS])
    room.say(HELLO, ORDERS)
    room.wait(1200)
    start, _ = room.say(HELLO, [("Nell", "Welcome, everyone. Let me call the roll: who is here today?")] * 6)
    assert 0 not in [item for since, item in room.agenda.moves if since > start - 60]


def test_the_chair_overrules_the_tracker():
    room = Room(ITEMS)
    room.say(HELLO, ORDERS[:8])
    room.send(MoveTo(item=3))
    moved = room.meeting.now
    room.say(ORDERS[8:])
    assert room.agenda.moves[-1] == (moved, 3)


def test_relevance_covers_every_window_through_silence():
    room = Room(ITEMS)
    room.say(HELLO, ORDERS, LABELS)
    room.wait(450)
    room.say(OVEN)
    room.close()
    windows = room.agenda.relevance
    assert [(each.start, each.end) for each in windows] == [(0, 300), (300, 600), (600, room.meeting.now)]
    assert [[level > 0 for level in each.levels] for each in windows] == [
        [True, False, True, False],
        [False, False, False, False],
        [False, True, False, False],
    ]
    assert windows[2].levels[1] == 3


def test_a_cue_of_minutes_is_cut_like_short_ones():
    text = " ".join(words for _, words in ORDERS + LABELS)
    passages = passages_of([Turn(id=7, speaker="Nell", start=10, end=190, text=text)])
    assert all(28 <= len(passage.text.split()) < 64 for passage in passages[:-1])
    assert (passages[0].start, passages[-1].end) == pytest.approx((10, 190))
    room = Room(ITEMS)
    room.say([("Clerk", text)])
    assert (room.agenda.item_at(30), room.agenda.item_at(140)) == (0, 2)


@pytest.mark.parametrize("text", ["Um, uh.", "...", "好的，我们先讨论下个季度的预算。" * 9, "word" * 500])
@pytest.mark.parametrize("items", [[], ITEMS[:1]])
def test_odd_talk_still_gives_a_window(items, text):
    room = Room(items)
    room.send(Turn(at=20, id=1, speaker="A", start=0, end=20, text=text))
    room.close()
    assert [(each.end, any(each.levels)) for each in room.agenda.relevance] == [(20, False)]


def test_without_an_agenda_topics_are_found_and_nobody_is_nudged():
    room = Room([])
    room.say(*EVERYTHING)
    room.close()
    titles = [item.title.lower() for item in room.agenda.items]
    assert 3 <= len(titles) <= 7
    assert any(word in title for title in titles for word in ("croissants", "cafés", "hotel", "loaves"))
    assert not any(name in title for title in titles for name in ("nell", "darius", "suki", "bruno"))
    assert room.opened() == list(range(len(titles)))
    assert (room.agenda.nudges, room.agenda.tangents) == ({}, {})


@pytest.mark.parametrize("items", [[], [item.model_copy(update={"minutes": 1}) for item in ITEMS]])
def test_a_rebuilt_stage_says_what_an_unbroken_one_would(items):
    unbroken, rebuilt = Room(items), Room(items)
    for scene in EVERYTHING:
        for half in (scene[:-2], scene[-2:]):
            unbroken.say(half)
            rebuilt.say(half)
            rebuilt.rebuild()
    stored = [[event for event in room.log if not isinstance(event, Passing)] for room in (unbroken, rebuilt)]
    assert stored[0] == stored[1]
    assert any(isinstance(event, Relevance) for event in stored[0])


def test_a_strike_leaves_none_of_a_tangents_words():
    room = Room(ITEMS)
    room.say(HELLO, ORDERS, LABELS)
    first = room.meeting.next_turn_id
    room.say(BALLOON)
    struck = set(range(first, room.meeting.next_turn_id))
    [tangent] = room.agenda.tangents.values()
    room.log = [kept for event in room.log if (kept := without_turns(event, struck))]
    room.log.append(Strike(at=room.meeting.now, turns=sorted(struck)))
    room.rebuild()
    room.say(OVEN)
    room.close()
    assert not any(tangent.text in event.model_dump_json() for event in room.log)
    assert len(room.nudges()) == 1
    assert room.agenda.current == 1


def test_the_short_window_is_completed_when_a_meeting_resumes():
    room = Room(ITEMS)
    room.say(HELLO, ORDERS)
    room.close()
    room.log.append(Resumed(at=room.meeting.now))
    room.rebuild()
    room.say(LABELS, OVEN, MARKET)
    room.close()
    assert [(each.start, each.end) for each in room.agenda.relevance] == [(0, 300), (300, room.meeting.now)]


def test_german_is_followed_with_time_nudges_only():
    items, talk = scenes("bakery.de")
    room = Room([item.model_copy(update={"minutes": 1}) for item in items], Language(language="de"))
    spans = [room.say(scene) for scene in talk]
    assert [room.agenda.item_at(sum(spans[scene]) / 2) for scene in (1, 4)] == [0, 1]
    assert room.nudges() == [] != room.nudges("overrun")
    assert "time only" in room.meeting.notices["agenda"].text


def test_a_folder_that_is_not_a_model_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"has no space\.npz"):
        Room([AgendaItem(title="Budget")], relevance_model=tmp_path)
