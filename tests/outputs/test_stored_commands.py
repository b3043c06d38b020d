import json
import signal
import subprocess
import sys
import urllib.request

import docx
import pytest
import typer
from typer.testing import CliRunner
from yarl import URL

from moderator.cli import stored
from moderator.errors import UserError
from moderator.events import Turn
from moderator.store import LOG_NAME, Store
from tests.outputs import sample


def run(command, *arguments):
    app = typer.Typer()
    app.command()(command)
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def objects(command, *arguments):
    return [json.loads(line) for line in run(command, *arguments, "--json").stdout.splitlines()]


@pytest.fixture
def damaged(private_home):
    meeting = sample.stored()
    (private_home / meeting / LOG_NAME).write_bytes(b"not a database" * 100)
    return meeting


def test_an_empty_home_says_so():
    assert "no stored meetings" in run(stored.list_meetings).stderr
    assert objects(stored.list_meetings) == objects(stored.actions) == objects(stored.search, "a") == []


def test_list_marks_unfinished_meetings_and_gets_past_a_damaged_one(damaged):
    whole, cut_off = sample.stored(), sample.stored(title="Cut\x1b[2J off", ended=False)
    result = run(stored.list_meetings)
    assert result.stdout.splitlines()[1:] == [
        f"{whole}  2026-03-09 10:00  4:00    Release planning",
        f"{cut_off}  2026-03-09 10:00  4:00    Cut [2J off (unfinished)",
    ]
    assert damaged in result.stderr
    assert [(m["id"], m["finished"]) for m in objects(stored.list_meetings)] == [
        (whole, True),
        (cut_off, False),
    ]


def test_minutes_prints_markdown_or_the_format_asked_for():
    meeting = sample.stored()
    assert run(stored.minutes, "last").stdout.startswith("# Release planning\n")
    assert json.loads(run(stored.minutes, meeting, "--format", "json").stdout)["id"] == meeting
    both = run(stored.minutes, meeting, "--include", "transcript", "--include", "talk-time").stdout
    assert "## Transcript" in both
    assert "## Talk time" in both


def test_minutes_takes_the_format_from_the_file_name(tmp_path):
    run(stored.minutes, sample.stored(), "--output", tmp_path / "sent.DOCX")
    assert docx.Document(tmp_path / "sent.DOCX").paragraphs[0].text == "Release planning"
    with pytest.raises(UserError, match="Cannot tell the format"):
        run(stored.minutes, "last", "--output", tmp_path / "sent.pdf")


def test_minutes_names_a_file_it_cannot_write(tmp_path):
    with pytest.raises(UserError, match=r"Cannot write .*missing"):
        run(stored.minutes, sample.stored(), "--output", tmp_path / "missing" / "minutes.md")


def test_delete_removes_one_meeting_even_a_damaged_one(private_home, damaged):
    kept, _ = sample.stored(), sample.stored()
    run(stored.delete, "last")
    run(stored.delete, damaged)
    assert [folder.name for folder in private_home.iterdir()] == [kept]


@pytest.mark.parametrize("name", ["nothing", "..", ""])
def test_delete_takes_only_a_meetings_id(private_home, name):
    meeting = sample.stored()
    with pytest.raises(UserError, match="There is no meeting"):
        run(stored.delete, name)
    assert (private_home / meeting).exists()


def test_a_running_meeting_is_not_deleted():
    with Store.open(sample.stored()) as running, pytest.raises(UserError, match="open in another"):
        running.lock()
        run(stored.delete, "last")


def test_search_spans_meetings_newest_first(damaged):
    first = sample.stored()
    second = sample.stored([Turn(id=1, speaker="Dev", start=65, end=70, text="One test of payments.")])
    found = objects(stored.search, "payment", "tests")
    assert [hit["meeting"] for hit in found] == [second, first, first]
    assert {hit["turn"] for hit in objects(stored.search, '"payment tests"')} == {2, 4}
    result = run(stored.search, "payment")
    assert "1:05  Dev: One test of payments." in result.stdout
    assert damaged in result.stderr


@pytest.mark.parametrize("words", ['"', "NEAR(", "x* OR", "text:", " ", "\udcff"])
def test_search_syntax_is_only_words(words):
    sample.stored()
    assert run(stored.search, words).stderr == "No stored meeting holds those words.\n"


def test_actions_are_listed_closed_and_reopened():
    sample.stored()
    sample.stored(title="Second")
    first, second = objects(stored.actions)
    assert "by Friday  Speaker 2 will fix the payment tests. (Second)" in run(stored.actions).stdout
    assert f"{first['id']}  done" in run(stored.actions, "--close", first["id"]).stdout
    assert objects(stored.actions) == [second]
    assert [action["done"] for action in objects(stored.actions, "--all")] == [True, False]
    run(stored.actions, "--reopen", first["id"])
    assert objects(stored.actions) == [first, second]
    with pytest.raises(UserError, match="no action nothing"):
        run(stored.actions, "--close", "nothing")


def test_open_serves_a_stored_meeting_for_editing_until_interrupted():
    meeting = sample.stored()
    script = (
        # A background job inherits an ignored SIGINT.
        "import signal, typer; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from moderator.cli.stored import open_meeting; typer.run(open_meeting)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, meeting], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            link = URL(process.stdout.readline().split()[-1])
            rename = urllib.request.Request(
                f"{link.origin()}/api/chair/control",
                json.dumps({"type": "rename", "speaker": "Speaker 2", "name": "Ben"}).encode(),
                {"Authorization": f"Bearer {link.fragment}"},
            )
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(rename).close()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert "Owner: Ben" in run(stored.minutes, meeting).stdout
