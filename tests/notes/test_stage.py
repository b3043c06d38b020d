import subprocess
import sys
from itertools import pairwise

import pytest

from moderator.agenda.events import Dismiss, ItemOpened, Nudge, Tangent
from moderator.events import Correct, Language, Rename, Strike, Turn
from moderator.notes.buffer import LEVEL_SIZE, LEVELS, RollingContext
from moderator.notes.events import Line, RemoveLine, WriteLine
from moderator.store import without_turns
from tests.notes.talk import GARDEN, Run, events_of, garden_events


def test_only_the_decisions_that_stand_are_kept(garden):
    heater, sale = garden.lines("decision")
    assert "heat pump" in heater.text and (heater.item, sale.item) == (0, 1)
    assert "Sunday" in sale.text and 20 in sale.turns
    assert "Saturday" in next(e.text for e in garden.log if isinstance(e, Line) and e.id == "decision-13.0")


def test_actions_stand_alone_with_the_owner_and_date_that_were_said(garden):
    forward, posters, tables = garden.lines("action")
    assert forward.text == "Lucia Ferro will forward the installer's quote to the treasurer by Friday."
    assert (forward.owner, forward.due, forward.turns) == ("Lucia Ferro", "by Friday", [7, 8])
    assert (posters.owner, posters.due, posters.turns) == ("Theo Brandt", "before the twelfth", [17, 18])
    assert (tables.owner, tables.due) == (None, None) and "folding tables" in tables.text


def test_open_questions_notes_and_overview(garden):
    assert [line.turns for line in garden.lines("question")] == [[23]]
    assert {line.item for line in garden.lines("note")} == {0, 1}
    assert [line.turns for line in garden.lines("summary")] == [[3], [12]]
    assert "hear me" not in garden.text()


@pytest.mark.parametrize("crash", [60, 125, 190, 235])
def test_a_rebuilt_stage_carries_on_without_doubling(garden, crash):
    events = garden_events()
    before = Run().feed(*(event for event in events if event.at <= crash))
    after = Run(before.log).feed(*(event for event in events if event.at > crash)).close()
    assert after.text("decision", "action", "question") == garden.text("decision", "action", "question")
    assert 2 <= len(after.lines("note")) <= len(garden.lines("note")) + 1


def test_closing_alone_finishes_a_crashed_meeting_and_changes_no_finished_one(garden):
    crashed = Run(garden_events()).close()
    assert crashed.text("decision", "action") == garden.text("decision", "action")
    finished = dict(garden.meeting.notes.lines)
    assert garden.close().meeting.notes.lines == finished


def test_a_correction_reaches_the_lines_made_from_the_turn(garden):
    garden.feed(Correct(turn=8, text="I'll forward it to the secretary by Monday."))
    action = garden.meeting.notes.lines["action-8.0"]
    assert "secretary" in action.text and action.due == "by Monday"
    garden.feed(Correct(turn=8, speaker="Theo Brandt"))
    assert garden.meeting.notes.lines["action-8.0"].owner == "Theo Brandt"
    garden.feed(Correct(turn=8, text="It arrived on Tuesday."))
    assert "action-8.0" not in garden.meeting.notes.lines


def test_a_correction_reaches_notes_and_the_overview(garden):
    turn = garden.lines("summary")[0].turns[-1]
    garden.feed(Correct(turn=turn, text="The irrigation pipes cost nine hundred euros last spring."))
    assert "irrigation pipes" in garden.text("note") and "irrigation pipes" in garden.text("summary")


def test_the_chairs_edits_stand(garden):
    garden.feed(
        RemoveLine(id="action-17.0"), WriteLine(id="action-8.0", section="action", text="Mine.", turns=[8])
    )
    garden.feed(
        Correct(turn=17, text="Theo, can you design the flyers?"), Correct(turn=8, text="I'll post it.")
    )
    assert garden.close().lines("action")[0].text == "Mine."
    assert len(garden.lines("action")) == 2


def test_a_renamed_speaker_owns_later_tasks():
    events = events_of(
        "Speaker 1: Hello.\nSpeaker 2: Hi.\nSpeaker 1: Ana, could you renew the parking permits today?"
    )
    run = Run().feed(*events[:21], Rename(speaker="Speaker 2", name="Ana Silva"), *events[21:]).close()
    assert [(line.owner, line.due) for line in run.lines("action")] == [("Ana Silva", "today")]
    assert "Silva" not in run.text("action")


def test_striking_the_turn_that_lent_a_word_erases_the_word(garden):
    kept = filter(None, (without_turns(event, {7}) for event in garden.log))
    assert "installer" not in Run([*kept, Strike(turns=[7])]).close().text()


def test_a_tangent_is_left_out_until_the_chair_dismisses_it(garden):
    garden.feed(
        Tangent(id=1, start=10, end=100, text="Heaters"), Nudge(id=1, kind="off_agenda", text="?", tangent=1)
    )
    assert all(line.turns[0] > 10 for line in garden.meeting.notes.lines.values())
    garden.feed(Dismiss(nudge=1))
    assert "heat pump" in garden.text("decision") and any(line.item == 0 for line in garden.lines("note"))


def test_a_backdated_item_takes_its_lines_with_it(garden):
    garden.feed(ItemOpened(item=1, since=35))
    assert [line.item for line in garden.lines("decision")] == [1, 1]


def test_notes_come_at_least_every_two_minutes():
    places = ["orchard", "pond", "compost bays", "beehives", "tool shed", "herb beds"]
    facts = [
        "cost us far more in repairs than the budget allowed",
        "flooded badly after the drains were blocked",
    ]
    script = "\n".join(f"Ana: The {place} {fact} this year." for place in places for fact in facts * 2)
    run = Run().feed(*events_of(script, seconds=15))
    times = [0, *(event.at for event in run.log if isinstance(event, Line)), run.meeting.now]
    assert max(later - earlier for earlier, later in pairwise(times)) <= 120


def test_one_long_cue_gives_all_its_lines():
    text = " ".join(row.split(": ", 1)[1] for row in GARDEN.strip().splitlines())
    run = Run().feed(Turn(at=240, id=1, speaker="Maya", start=0, end=240, text=text)).close()
    assert "heat pump" in run.text("decision") and "treasurer" in run.text("action") and run.lines("note")


def test_another_language_is_quoted_and_the_limit_is_stated():
    said = "Das Deployment ist gestern fehlgeschlagen, weil die Datenbank überlastet war."
    run = Run().feed(Language(language="de"), *events_of(f"Jonas: Okay.\nJonas: {said}")).close()
    assert run.text("note") == f"Jonas: “{said}”"
    assert "decisions, actions and open questions" in run.meeting.notices["notes"].text


def test_a_meeting_of_greetings_has_no_lines():
    assert Run().close().text() == ""
    assert Run().feed(*events_of("Ana: Hello, can you hear me?\nBo: Yes.\nAna: ...")).close().text() == ""


def test_the_rolling_summary_stays_small_and_remembers_the_start():
    subjects = ["budget", "hiring", "roof", "website", "catering"]
    notes = [
        Line(
            id=f"note-{turn}.0", section="note", text=f"The {subjects[turn // 60]} item {turn}", turns=[turn]
        )
        for turn in range(300)
    ]
    summary = RollingContext(Run(notes).meeting, notes).summary()
    assert len(summary) <= LEVELS * LEVEL_SIZE and summary[-1] == notes[-1]
    assert len({line.text.split()[1] for line in summary}) >= 3


def test_taking_notes_imports_no_training_library():
    program = (
        "import sys; from tests.notes.talk import *; Run().feed(*garden_events()[:100]).close();"
        "print({'torch', 'transformers', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_make_that_monday_leaves_one_decision():
    script = """
Ana: Okay, we ship the update on Friday.
Ben: Agreed.
Ben: The app store review is taking three days at the moment.
Ana: Actually, make that Monday.
Ben: Sounds good.
"""
    run = Run().feed(*events_of(script)).close()
    (decision,) = run.lines("decision")
    assert decision.text == "The group agreed to ship the update on Monday."
    assert decision.turns == [1, 4]
    run.feed(Correct(turn=4, text="Actually, make that Tuesday."))
    assert run.text("decision") == "The group agreed to ship the update on Tuesday."


def test_a_task_in_a_tangent_is_kept_unless_it_is_foreign_to_the_meeting():
    script = """
Ana: Some of the wholesalers have not been told about the new prices.
Ana: They would have to reach their own customers first.
Ben: Yes.
Ben: Right.
Ben: I'll reach out to the wholesalers tomorrow.
Ana: I'll send you my lasagne recipe tonight.
Ben: Lovely.
Ben: Okay.
"""
    run = Run().feed(*events_of(script)).close()
    assert "wholesalers" in run.text("action") and "lasagne" in run.text("action")
    run.feed(Tangent(id=1, start=24, end=80, text="Dinner"))
    assert "wholesalers" in run.text("action") and "lasagne" not in run.text()


def test_decisions_of_the_first_and_last_minute_both_reach_the_minutes_of_two_hours():
    talk = [f"Ben: The survey of plot {plot} found {plot + 3} broken fence posts." for plot in range(58)]
    first, last = "Ana: We've decided to drain the pond.", "Ana: We've decided to sell the tractor."
    run = Run().feed(*events_of("\n".join([first, *talk, last]), seconds=120)).close()
    assert run.meeting.now > 7000
    assert [line.turns for line in run.lines("decision")] == [[1], [60]]
