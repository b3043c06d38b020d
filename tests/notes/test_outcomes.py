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
        ("We agree to lease the smaller van.", True),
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


def texts(script, section):
    return [line.text for line in Run().feed(*events_of(script, seconds=4)).close().lines(section)]


VOTE = """
Ana: I move that we resurface the tennis courts.
Ben: Second.
Ben: The last coat went on twelve years ago.
Cy: All in favour?
"""


@pytest.mark.parametrize("result", ["That passes, three to one.", "Carried unanimously.", "Aye."])
def test_a_motion_is_decided_by_its_vote(result):
    assert texts(f"{VOTE}Cy: {result}", "decision") == ["The group agreed to resurface the tennis courts."]


@pytest.mark.parametrize(
    "result", ["That fails, one to three.", "The motion is defeated.", "We'll vote next month."]
)
def test_a_second_does_not_carry_a_motion(result):
    run = Run().feed(*events_of(f"{VOTE}Cy: {result}", seconds=4)).close()
    assert "resurface" not in run.text()


def test_the_vote_to_adjourn_carries_nothing():
    assert not outcomes(f"{VOTE}Ana: Move to adjourn.\nCy: Motion carries.")


def test_a_decision_put_as_a_fact_keeps_all_its_clauses():
    script = "Ana: Okay, so we're cancelling the raffle and the prizes go to the auction.\nBen: Agreed."
    assert texts(script, "decision") == [
        "The group agreed that they are cancelling the raffle and the prizes go to the auction."
    ]


@pytest.mark.parametrize(
    ("script", "owner", "due", "words"),
    [
        ("Ana: I'll let the caterer know today.", "Ana", "today", "caterer"),
        ("Ana: Someone ought to renew the licence.\nBen: I can take that.", "Ben", None, "renew the licence"),
        ("Ben: Hi.\nAna: The sign is out of date. Ben, that one's yours.\nBen: Sure.", "Ben", None, "sign"),
        (
            "Ana: Ben, can you check the lease with the bank?\nBen: Yes. I'll have an answer next week.",
            "Ben",
            "next week",
            "check the lease",
        ),
        (
            "Ana: Ben, could you update the rota? I'd need it by Monday.\nBen: Sure.",
            "Ben",
            "by Monday",
            "update the rota",
        ),
    ],
)
def test_a_task_spread_over_several_sentences_is_one_line(script, owner, due, words):
    (action,) = Run().feed(*events_of(script, seconds=4)).close().lines("action")
    assert (action.owner, action.due) == (owner, due) and words in action.text


@pytest.mark.parametrize(
    ("script", "decided"),
    [
        ("Ana: So we can cancel the marquee.\nBen: Agreed.", True),
        ("Ana: The shed has to be pulled down.\nAna: Any objections?\nBen: No objection.", True),
        ("Ben: The hall is free at six.\nAna: Then we rehearse on Tuesday evenings.\nBen: Okay.", True),
        ("Ana: We could cancel the marquee.\nBen: No, that's not going to work.\nCy: Agreed.", False),
        ("Ana: Shall we do the marquee first?\nBen: Sounds good.", False),
    ],
)
def test_the_answers_tell_whether_it_was_a_decision(script, decided):
    assert [evidence.section for evidence in outcomes(script)] == ["decision"] * decided


def test_a_decision_gives_way_when_a_difficulty_leads_to_another_on_the_same_matter():
    script = """
Ana: Okay, the concert goes in the main hall.
Ben: Agreed.
Cy: Slight problem, the main hall is being painted that week.
Ana: Okay, so the concert goes in the chapel.
Ben: Agreed.
"""
    assert texts(script, "decision") == ["The group agreed that the concert goes in the chapel."]


def test_one_sentence_can_give_two_people_a_task_each():
    script = "Ben: Hi.\nAna: I'm going to order the trophies, and Ben will book the referee tomorrow."
    run = Run().feed(*events_of(script, seconds=4)).close()
    assert [(line.owner, line.due) for line in run.lines("action")] == [("Ana", None), ("Ben", "tomorrow")]
