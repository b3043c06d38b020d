"""Whatever the stages and the chair do, in whatever order, the meeting that is shown is the one stored."""

import json
import random
from contextlib import suppress

import pytest

from moderator.agenda import events as agenda
from moderator.agenda.model import AgendaItem
from moderator.errors import UserError
from moderator.events import Control, Correct, Rename, Strike, Turn
from moderator.follow_up import CloseAction, action_id
from moderator.journal import Journal
from moderator.notes.events import Line, LineWithdrawn, RemoveLine, WriteLine
from moderator.outputs.formats import render
from moderator.outputs.options import Extra, Format
from moderator.store import Store
from tests.commands import bytes_under

NAMES = ["Ana", "Ana Silva", "Speaker 1", "Speaker 2"]
SECTIONS = ["summary", "note", "decision", "action", "question"]


def word_of(turn):
    return f"word{turn}x"


def any_event(meeting, chance):
    """The stages' events are well formed. The chair's may name what is not there."""
    now, state, pick = meeting.now, meeting.agenda, chance.choice
    new, turn, small = meeting.next_turn_id, chance.randrange(1, meeting.next_turn_id), chance.randrange(4)
    cited, item = {"text": word_of(turn), "turns": [turn]}, chance.randrange(len(state.items))
    line = {"id": f"line{small}", "section": pick(SECTIONS), "owner": pick(NAMES), "item": small}
    earlier = chance.uniform(0, now)
    return pick(
        [
            *[Turn(at=now + 9, id=new, speaker=pick(NAMES), start=now, end=now + 9, text=word_of(new))] * 5,
            agenda.ItemOpened(item=pick([item, None]), since=earlier),
            agenda.TopicFound(item=pick([item, len(state.items)]), title=word_of(turn), turns=[turn]),
            agenda.Tangent(id=small, start=earlier, end=now, **cited),
            agenda.Nudge(id=state.next_nudge_id, kind="off_agenda", tangent=small, **cited),
            agenda.Relevance(start=earlier, end=now, levels=[small] * len(state.items)),
            Line(**line, **cited),
            LineWithdrawn(id=line["id"]),
            WriteLine(**line, **cited),
            RemoveLine(id=line["id"]),
            CloseAction(action=action_id(meeting.id, line["id"])),
            Rename(speaker=pick(NAMES), name=pick(NAMES)),
            Correct(turn=turn, text=f"{word_of(turn)} again", speaker=pick([None, *NAMES])),
            pick([Strike(turns=[turn]), Strike(start=earlier, end=earlier + pick([-5, 5]))]),
            agenda.MoveTo(item=pick([small, None])),
            agenda.AddItem(title="Added", minutes=pick([None, 1])),
            agenda.Extend(item=small, minutes=2),
            agenda.Dismiss(nudge=small),
            agenda.Park(tangent=small, keep=pick([True, True, False])),
        ]
    )


@pytest.mark.parametrize("seed", range(20))
def test_any_history_folds_to_a_sound_meeting(seed):
    chance = random.Random(seed)
    with Store.create("Test", "test", []) as store:
        journal = Journal(store)
        journal.publish(agenda.AgendaSet(items=[AgendaItem(title="First", minutes=1)]))
        journal.publish(Turn(at=9, id=1, speaker="Ana", start=0, end=9, text=word_of(1)))
        for _ in range(150):
            event = any_event(journal.meeting, chance)
            if isinstance(event, Control):
                with suppress(UserError):
                    journal.control(event)
            else:
                journal.publish(event.model_copy(update={"at": max(event.at, journal.meeting.now)}))
        meeting, stored = journal.meeting, bytes_under(store.folder)
        assert (journal.history, meeting) == (store.events(), store.meeting())
        assert (store.meeting(talk=False).now, store.meeting(talk=False).notes) == (
            meeting.now,
            meeting.notes,
        )
        some = list(meeting.turns)[::2]
        excerpt = store.excerpt(some)
        assert (excerpt.title, excerpt.now, excerpt.ended) == (meeting.title, meeting.now, meeting.ended)
        assert [excerpt.turns[turn] for turn in some] == [meeting.turns[turn] for turn in some]
        assert all(store.search(word_of(turn)) == [turn] for turn in meeting.turns)

    assert meeting.turns.keys() == set(range(1, meeting.next_turn_id)) - meeting.struck
    assert not [turn for turn in meeting.struck if word_of(turn).encode() in stored]
    record = json.loads(render(meeting, "json"))
    assert sum(speaker["seconds"] for speaker in record["speakers"]) == 9 * len(meeting.turns)
    edges = [edge for span in sorted(s for item in record["items"] for s in item["spans"]) for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= meeting.now for edge in edges)
    assert all(len(window["levels"]) == len(record["items"]) for window in record["relevance"])
    assert all(render(meeting, format, list(Extra)) for format in set(Format) - {Format.DOCX})
