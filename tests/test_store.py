import sqlite3

import pytest

from moderator.errors import UserError
from moderator.events import Correct, Rename, Strike, Turn
from moderator.journal import Journal
from moderator.notes.events import Line
from moderator.store import LOG_NAME, Store
from tests.commands import bytes_under


@pytest.fixture
def journal():
    with Store.create("Test", "test", []) as store:
        journal = Journal(store)
        for number, (speaker, text) in enumerate([("Speaker 1", "Hello"), ("Speaker 2", "zanzibar")], 1):
            journal.publish(
                Turn(at=number, id=number, speaker=speaker, start=number - 1, end=number, text=text)
            )
        yield journal


def test_a_name_reaches_earlier_and_later_turns_and_lines(journal):
    line = Line(id="a", section="action", text="Speaker 2 calls Speaker 21", owner="Speaker 2", turns=[2])
    journal.publish(line)
    journal.control(Rename(speaker="Speaker 2", name="Ana"))
    journal.control(Rename(speaker="Ana", name="Ana Silva"))
    journal.publish(Turn(at=3, id=3, speaker="Speaker 2", start=2, end=3, text="Again"))
    journal.publish(line.model_copy(update={"id": "b"}))
    meeting = journal.store.meeting()
    assert meeting.talk_time() == {"Speaker 1": 1, "Ana Silva": 2}
    assert {(line.text, line.owner) for line in meeting.notes.lines.values()} == {
        ("Ana Silva calls Speaker 21", "Ana Silva")
    }


def test_a_strike_erases_the_turn_and_what_is_written_from_it_even_later(journal, private_home):
    journal.control(Correct(turn=2, text="Zanzibar indeed"))
    journal.publish(Line(id="a", section="note", text="About Zanzibar", turns=[1, 2]))
    journal.control(Strike(start=1.5))
    journal.publish(Line(id="b", section="note", text="Zanzibar, written late", turns=[2]))
    assert b"zanzibar" not in bytes_under(private_home)
    assert list(journal.meeting.turns) == [1]
    assert journal.meeting.next_turn_id == 3


def test_only_one_process_writes(journal):
    with Store.open("last") as again, pytest.raises(UserError, match="open in another"):
        Journal(again)


def test_a_newer_format_is_refused(journal):
    sqlite3.connect(journal.store.folder / LOG_NAME).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(UserError, match="newer"):
        Store.open("last")


def test_an_id_is_not_a_path(journal):
    with pytest.raises(UserError, match="no meeting"):
        Store.open(f"../home/{journal.meeting.id}")
