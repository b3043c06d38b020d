import csv
import json
from io import BytesIO, StringIO

import docx
import pysubs2
import pytest

from moderator.agenda.events import AddItem, Park, TopicFound
from moderator.errors import UserError
from moderator.events import Correct, Ended, Notice, Rename, Turn
from moderator.follow_up import CloseAction, action_id
from moderator.meeting import Meeting
from moderator.notes.events import RemoveLine, WriteLine
from moderator.outputs.formats import render
from moderator.outputs.options import Extra, Format
from moderator.outputs.text import citations, duration
from tests.outputs import sample

FOR_SENDING = ["md", "html", "docx", "email"]


def text_of(meeting, format, include=()):
    file = render(meeting, format, include)
    if format != "docx":
        return file.decode("utf-8-sig")
    document = docx.Document(BytesIO(file))
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join(part.text for part in [*document.paragraphs, *cells])


def test_json_holds_the_whole_record():
    early = Turn(id=9, speaker="Chloe", start=10, end=11, text="Morning.")
    record = json.loads(render(sample.meeting(early, AddItem(title="Parking")), "json"))
    assert (record["id"], record["title"], record["duration"]) == ("sample", "Release planning", 240)
    assert record["speakers"][0] == {"name": "Ana", "seconds": 84}
    assert record["turns"][1] == {"id": 9, "speaker": "Chloe", "start": 10, "end": 11, "text": "Morning."}
    assert [(item["planned_minutes"], item["spans"]) for item in record["items"]] == [
        (2, [[0, 180]]),
        (5, [[180, 240]]),
        (10, []),
        (None, []),
    ]
    assert record["items"][0]["notes"] == [{"text": "Payment tests fail on Android.", "turns": [2]}]
    assert record["relevance"] == [{"start": 0, "end": 240, "levels": [3, 1, 0, 0]}]
    assert record["tangents"] == [{"start": 120, "end": 178, "text": "the zeppelin race"}]
    assert [(nudge["at"], nudge["kind"]) for nudge in record["nudges"]] == [(230, "off_agenda")]
    assert [record[name][0]["turns"] for name in ("summary", "decisions", "questions")] == [[2, 3], [3], [8]]
    assert [(action["owner"], action["due"]) for action in record["actions"]] == [("Speaker 2", "by Friday")]


@pytest.mark.parametrize("format", FOR_SENDING)
def test_minutes_for_sending_hold_the_outcome_and_no_more(format):
    text = text_of(sample.meeting(), format).lower()
    for wanted in [
        "monday 9 march 2026",
        "ana, speaker 2, chloe",
        "the launch moved because of failing tests.",
        "0:30–1:00",
        "payment tests fail on android.",
        "the launch moves to monday.",
        "owner: speaker 2 · due: by friday",
        "who pays for the translations?",
        "58 s",
        "never reached",
    ]:
        assert wanted in text
    for private in ["zeppelin", "good morning", "talk time"]:
        assert private not in text


@pytest.mark.parametrize("format", FOR_SENDING)
def test_each_extra_appears_only_when_asked_for(format):
    signs = {
        Extra.TRANSCRIPT: "Good morning",
        Extra.TANGENTS: "2:00–2:58",
        Extra.NUDGES: "Shall we park",
        Extra.TALK_TIME: "38%",
    }
    for extra in Extra:
        text = text_of(sample.meeting(), format, [extra])
        assert [asked for asked, sign in signs.items() if sign in text] == [extra]


def test_the_parking_lot_holds_what_the_chair_kept():
    text = text_of(sample.meeting(Park(tangent=1, text="Team outing")), "md")
    assert text.endswith("## Parking lot\n\n- Team outing\n")
    assert "zeppelin" not in text


@pytest.mark.parametrize("format", list(Format))
def test_every_format_follows_a_renaming(format):
    text = text_of(sample.meeting(Rename(speaker="Speaker 2", name="Ben")), format)
    assert "Ben" in text
    assert "Speaker 2" not in text


def test_minutes_follow_the_chairs_edits():
    meeting = sample.meeting(
        Correct(turn=1, text="Welcome."),
        RemoveLine(id="q"),
        WriteLine(id="new", section="note", text="Next meeting is in April."),
        CloseAction(action=action_id("sample", "a")),
    )
    text = text_of(meeting, "md", [Extra.TRANSCRIPT])
    assert "**0:00 Ana:** Welcome." in text
    assert "Open questions" not in text
    assert "## Notes\n\n- Next meeting is in April.\n" in text
    assert "Due: by Friday · Done" in text


@pytest.mark.parametrize("format", FOR_SENDING)
def test_what_could_not_be_done_is_said_instead_of_empty_lists(format):
    assert "None recorded." in text_of(Meeting.of([Ended()]), format)
    text = text_of(Meeting.of([Notice(subject="notes", text="Notes were turned off."), Ended()]), format)
    assert "Notes were turned off." in text
    assert "decisions" not in text.lower()


def test_an_unfinished_meeting_says_so():
    assert "not finished" in text_of(Meeting.of(sample.events()), "md")
    assert "not finished" not in text_of(sample.meeting(), "md")


def test_without_an_agenda_time_is_by_topic():
    text = text_of(Meeting.of([TopicFound(item=0, title="Pricing"), *sample.events()[1:4]]), "md")
    assert "| Topic | Time |\n| --- | --- |\n| Pricing | 58 s |" in text


@pytest.mark.parametrize("format", list(Format))
def test_a_meeting_in_which_nobody_spoke_can_be_exported(format):
    assert bool(render(Meeting(), format, list(Extra))) == (format != "srt")


def test_html_has_the_timeline_and_links_times_to_an_included_transcript():
    page = text_of(sample.meeting(), "html", [Extra.TRANSCRIPT])
    assert 'class="c1" style="left: 75.00%; width: 25.00%"' in page
    assert 'class="off" style="left: 50.00%; width: 24.17%"' in page
    assert 'href="#turn-3"' in page
    assert 'id="turn-3"' in page
    assert not any(outside in page for outside in ["src=", "<link", "url(", "<script"])


@pytest.mark.parametrize("format", ["vtt", "srt"])
def test_subtitles_keep_times_past_the_hour(format):
    late = Turn(id=9, speaker="Ana", start=3675.25, end=3675.25, text="Bye.")
    cues = pysubs2.SSAFile.from_string(text_of(sample.meeting(late), format))
    assert [(cue.start, cue.end) for cue in cues[-2:]] == [(210_000, 238_000), (3_675_250, 3_675_251)]


def test_csv_lists_the_actions():
    (row,) = csv.DictReader(StringIO(text_of(sample.meeting(), "csv")))
    assert (row["Owner"], row["Due"], row["Status"]) == ("Speaker 2", "by Friday", "open")


def test_an_unknown_format_is_refused():
    with pytest.raises(UserError, match="no format pdf"):
        render(sample.meeting(), "pdf")


def test_cited_turns_are_shown_as_runs():
    assert citations(sample.meeting(), [7, 2, 3, 4, 99]) == [(2, "0:30–1:30"), (7, "3:00")]


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0, "0 s"), (59.6, "1 min"), (150, "2 min 30 s"), (3590, "1 h"), (4500, "1 h 15 min")],
)
def test_durations(seconds, words):
    assert duration(seconds) == words
