import json

import pytest
import typer
from typer.testing import CliRunner

from moderator.cli import ask as command
from moderator.errors import UserError
from moderator.events import Language
from moderator.meeting import Meeting
from moderator.notes.ask import NOT_DISCUSSED, ask, catch_up
from moderator.notes.settings import WriterSettings
from moderator.store import Store
from tests.notes.talk import GARDEN, turns_of


@pytest.fixture
def without_notes():
    return Meeting.of(turns_of(GARDEN))


@pytest.mark.parametrize(
    ("question", "words", "turn"),
    [
        ("How many seedlings were lost?", "three hundred", 3),
        ("Why is the car park shut?", "resurfacing", 19),
        ("How much money did the last sale bring in?", "four thousand", 12),
    ],
)
def test_an_answer_holds_the_fact_and_cites_it(without_notes, question, words, turn):
    answer = ask(without_notes, question)
    assert words in answer.text and turn in answer.turns and len(answer.turns) <= 8


@pytest.mark.parametrize(
    "question", ["What was decided about the pension scheme?", "Who is repairing the fence?"]
)
def test_what_was_not_discussed_is_not_answered(garden, question):
    for meeting in (garden.meeting, Meeting()):
        assert ask(meeting, question).model_dump() == {
            "question": question,
            "text": NOT_DISCUSSED,
            "turns": [],
        }


def test_a_reversed_decision_is_answered_with_the_later_one(garden):
    answer = ask(garden.meeting, "What did they decide about the plant sale?")
    assert "Sunday" in answer.text and "Saturday" not in answer.text


def test_general_questions_get_lists_and_recaps(garden, without_notes):
    assert ask(garden.meeting, "What are the action items?").text == garden.text("action")
    assert "heat pump" in ask(garden.meeting, "Summarise the meeting").text
    assert len(ask(without_notes, "What did I miss?").turns) >= 2


def test_catching_up_covers_only_the_last_minutes(garden, without_notes):
    for meeting in (garden.meeting, without_notes):
        lines = catch_up(meeting, 2.2)
        assert lines and all(max(line.turns) > 10 for line in lines)
    assert "Sunday" in " ".join(line.text for line in catch_up(garden.meeting, 2))
    assert catch_up(Meeting(), 5) == []


def test_answers_in_another_language_are_quotes():
    said = "Die Miete für das Lager steigt im März um acht Prozent."
    meeting = Meeting.of([Language(language="de"), *turns_of(f"Jo: Guten Morgen zusammen.\nUte: {said}")])
    assert said in ask(meeting, "Wann steigt die Miete?").text
    assert ask(meeting, "Wer kauft die neuen Drucker?").turns == []


def test_bad_input_is_named(without_notes, tmp_path):
    with pytest.raises(UserError, match="empty"):
        ask(without_notes, " ")
    with pytest.raises(UserError, match=tmp_path.name):
        ask(without_notes, "Why?", WriterSettings(writer=tmp_path))
    with pytest.raises(UserError, match="--llm needs an address"):
        ask(without_notes, "Why?", WriterSettings(llm="localhost"))


def test_the_command_prints_one_object_a_question():
    with Store.create("Garden", "test", []) as store:
        for turn in turns_of(GARDEN):
            store.append(turn)
    app = typer.Typer()
    app.command()(command.ask)
    printed = (
        CliRunner()
        .invoke(app, ["last", "How old is the thermostat?", "Who won the raffle?", "--json"])
        .stdout
    )
    first, second = map(json.loads, printed.splitlines())
    assert (
        set(first) == {"question", "text", "turns"}
        and "fifteen years" in first["text"]
        and 4 in first["turns"]
    )
    assert second["turns"] == []
    assert "0:30" in CliRunner().invoke(app, ["last", "How old is the thermostat?"]).stdout


def test_a_broad_question_gets_an_account_in_reported_speech(without_notes):
    answer = ask(without_notes, "Summarise the discussion about the greenhouse heater.")
    assert answer.text.startswith("The group discussed the greenhouse heater. ")
    assert "Theo Brandt said that the greenhouse heater failed twice" in answer.text and 3 in answer.turns
    assert "Harriet" not in ask(without_notes, "What did they say about Harriet's greenhouse heater?").text


def test_a_question_of_fact_is_answered_first_with_the_decision_that_stands(garden):
    answer = ask(garden.meeting, "When is the plant sale?")
    assert answer.text.startswith(garden.lines("decision")[-1].text)
    assert "hold the plant sale on Saturday" not in answer.text and len(answer.turns) <= 8


def test_who_is_answered_with_the_task_alone(garden):
    [task] = [line for line in garden.lines("action") if "posters" in line.text]
    answer = ask(garden.meeting, "Who will design the posters?")
    assert (answer.text, answer.turns) == (task.text, task.turns) and "Theo" in answer.text
