import pytest

from moderator.agenda.events import AgendaSet, ItemOpened
from moderator.agenda.model import AgendaItem
from moderator.notes.events import Line
from moderator.notes.outcomes import find_outcomes
from moderator.notes.overview import superfluous
from moderator.notes.sentences import sentences_of
from tests.notes.talk import Run, events_of, turns_of

MOTION = """
Ana: The fence repair comes to nine hundred euros.
Ana: I'd like to ask for approval.
Ana: Are there any objections to option two?
Ben: How long does the timber last?
Ana: About fifteen years.
"""


def outcomes(script):
    sentences = sentences_of(turns_of(script))
    return [evidence for _, evidence in find_outcomes(sentences, range(len(sentences)), {"Ana", "Ben"})]


def test_a_late_closing_word_carries_what_was_asked_for_and_names_the_item():
    agenda = [AgendaSet(items=[AgendaItem(title="Fence repair: quotes")]), ItemOpened(item=0, since=0)]
    run = Run().feed(*agenda, *events_of(f"{MOTION}Cy: Hearing none.\nCy: We have consensus.")).close()
    assert [(line.text, line.turns) for line in run.lines("decision")] == [
        ("The group agreed to option two (Fence repair).", [1, 3, 6])
    ]


@pytest.mark.parametrize(
    "ending",
    ["Cy: Thank you both.", "Cy: Do we have consensus?", "Cy: No objections.\nBen: Wait, I do object."],
)
def test_a_call_that_is_not_carried_is_no_decision(ending):
    assert not outcomes(MOTION + ending)


@pytest.mark.parametrize(
    ("said", "decided"),
    [
        ("We agreed to lease the smaller van.", True),
        ("In that case, we'll go with the smaller van.", True),
        ("We agreed to lease the smaller van last year.", False),
    ],
)
def test_an_announcement_is_a_decision_and_a_memory_is_not(said, decided):
    assert [evidence.section for evidence in outcomes(f"Ana: {said}")] == ["decision"] * decided


def test_a_bare_yes_takes_the_task_that_was_offered_to_anybody():
    run = Run().feed(*events_of("Ana: Does anyone want to book the hall by Friday?\nBen: I can.")).close()
    (action,) = run.lines("action")
    assert (action.owner, action.due, action.text) == (
        "Ben",
        "by Friday",
        "Ben will book the hall by Friday.",
    )


def test_what_is_done_in_the_meeting_is_no_task():
    assert not outcomes("Ana: I'll show you the three layouts.\nAna: I'll take the minutes for this meeting.")


def test_a_task_takes_its_own_date_and_owner():
    (action,) = outcomes(
        "Ana: We'll announce tomorrow that Orion will close, and we can review it next week."
    )
    assert action.due == "tomorrow" and action.owner != "Orion"


def test_a_question_is_open_when_someone_leaves_it_so():
    (question,) = outcomes("Ana: Does the licence cover outdoor music?\nBen: Let's leave that open.")
    assert (question.section, [each.turns for each in question.sentences][-2:]) == ("question", [(1,), (2,)])


def test_tasks_handed_out_at_the_end_are_found_on_closing():
    script = """
Ana: Okay, the next meeting is in thirty minutes.
Ana: In the meantime, Ben, you're gonna be working on the design.
Ana: And for marketing, the user requirements.
Ana: You'll get specific instructions by email.
"""
    run = Run().feed(*events_of(script, seconds=4)).close()
    assert {2, 3} <= {turn for line in run.lines("action") for turn in line.turns}
    finished = dict(run.meeting.notes.lines)
    assert run.close().meeting.notes.lines == finished


def test_the_final_minutes_drop_weak_and_unrelated_notes():
    texts = {
        "The roof leaks over the gym.": 0.9,
        "A new roof costs forty thousand.": 0.8,
        "The roof is over there.": 0.1,
        "The striker scored twice in the final.": 0.8,
    }
    notes = [
        Line(id=f"note-{turn}.0", section="note", text=text, turns=[turn], item=0, worth=worth)
        for turn, (text, worth) in enumerate(texts.items())
    ]
    meeting = Run([AgendaSet(items=[AgendaItem(title="Roof repairs")]), *notes]).meeting
    assert list(superfluous(meeting)) == notes[2:]
