"""Two meetings as version 0.1.0 stored and exported them. Between them they hold every stored kind of event.

They were made from the example meeting. Never make them again with newer code.
"""

import json
import shutil
from pathlib import Path

import pytest

from moderator.archive import ActionList, read_all, search_all
from moderator.events import Rename, Strike
from moderator.journal import Journal
from moderator.outputs.formats import render
from moderator.outputs.options import Extra, Format
from moderator.store import Store
from tests.commands import bytes_under

RELEASED = Path(__file__).parent / "format_1"
IDS = sorted(path.stem for path in RELEASED.glob("*.json"))


@pytest.fixture(autouse=True)
def released_home(private_home):
    shutil.copytree(RELEASED, private_home, ignore=shutil.ignore_patterns("*.json"))


def known_then(now, then):
    """`now` without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: known_then(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [known_then(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("name", IDS)
def test_it_opens_whole_and_exports(name):
    with Store.open(name) as store:
        meeting = store.meeting()
    then = json.loads((RELEASED / f"{name}.json").read_bytes())
    assert known_then(json.loads(render(meeting, "json")), then) == then
    assert all(render(meeting, format, list(Extra)) for format in Format)


def test_it_is_searched_and_its_actions_are_listed():
    found, damaged = search_all("fire inspection")
    assert ([meeting.id for meeting, _ in found], damaged) == (IDS[::-1], {})
    assert search_all("fire inspection", most=1)[0] == found[:1]
    actions = ActionList(read_all().meetings)
    assert "Ask the insurer about volunteers." in [action.text for action in actions.open()]
    assert len(actions.open()) == len(actions.actions) - 1


def test_it_can_still_be_corrected():
    with Store.open("last") as store:
        assert len({event.type for event in store.events()}) == 28
        journal = Journal(store)
        journal.control(Rename(speaker="Tom Müller", name="Thomas"))
        journal.control(Strike(start=100, end=205))
        assert "Thomas" in store.meeting().talk_time()
        assert b"goalkeeper" not in bytes_under(store.folder)
