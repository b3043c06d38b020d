"""Agendas in Word, YAML, JSON, CSV and calendar files, and the command that shows them."""

import io
import json
import random
import re
import zipfile
from datetime import UTC, datetime

import docx
import pytest
import typer
from typer.testing import CliRunner

from moderator.agenda.reading import read_agenda
from moderator.cli.agenda import agenda as agenda_command
from moderator.errors import UserError
from tests.test_agenda_reading import outline

NOW = datetime(2027, 3, 24, 12, tzinfo=UTC)
TEAMS_LINK = "https://teams.microsoft.com/l/meetup-join/19%3ameeting_abc%40thread.v2/0"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_agenda(path, NOW)

    return read


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def test_word_lists(read):
    document = docx.Document()
    document.add_heading("Estates meeting", 0)
    document.add_paragraph().add_run("Attendees").bold = True
    document.add_paragraph("Ana Ruiz", "List Bullet")
    document.add_heading("Agenda", 1)
    document.add_paragraph("Roof (10 min, Ana)", "List Number")
    document.add_paragraph("Two quotes", "List Bullet 2")
    document.add_paragraph("Drains\t5 min", "List Number")
    agenda = read("a.docx", saved(document))
    assert (agenda.title, agenda.invitees) == ("Estates meeting", ["Ana Ruiz"])
    assert outline(agenda) == ["Roof | 10 | Ana | Two quotes", "Drains | 5"]


def test_word_template_of_tables(read):
    document = docx.Document()
    document.add_paragraph("Estates meeting")
    add_table(document, [["Date:", "4 May 2027"], ["Attendees", "Ana Ruiz\nBen Cole"], ["Project", "Annexe"]])
    add_table(
        document, [["Time", "Item", "Owner"], ["9:00", "Roof\nTwo quotes", "Ana"], ["9:20", "Drains", ""]]
    )
    agenda = read("a.docx", saved(document))
    assert agenda.invitees == ["Ana Ruiz", "Ben Cole"]
    assert outline(agenda) == ["Roof | 20 | Ana | Two quotes", "Drains"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.json",
            '{"items": [{"title": "Roof", "minutes": 10, "owner": "Ana"}, {"title": "No", "owner": null}]}',
        ),
        ("a.json", '[{"Topic": "Roof", "durationMinutes": 10.0, "presenter": {"name": "Ana"}}, "No"]'),
        ("a.txt", '{"meeting": {"agenda": ["Roof (10 min, Ana)", "No"]}}'),
        ("a.yaml", "agenda:\n  - name: Roof\n    duration: 0:10\n    lead: [Ana]\n  - No"),
        (
            "a.yaml",
            "short: &short {time: 10m}\nitems:\n  - {<<: *short, title: Roof, who: Ana}\n  - title: No",
        ),
        ("a.yml", "topics:\n  Roof: {minutes: 10, owner: Ana}\n  No:"),
        ("a.yaml", "agenda: |\n  1. Roof (10 min, Ana)\n  2. No"),
        ("a.csv", "Exported: 4 May\nTopic;Minutes;Owner\nRoof;10;Ana\nNo;;"),
        (
            "a.html",
            "<html><h2>Agenda</h2>\n<ol>\n<li><p>Roof (10 min,\n Ana)</p></li><li>No</ol></html>",
        ),
    ],
)
def test_structured_files(read, name, text):
    assert outline(read(name, text)) == ["Roof | 10 | Ana", "No"]


@pytest.mark.parametrize(
    ("column", "cell", "item"),
    [
        ("Minutes", "1.50E+01", "Roof | 15"),
        ("Minutes", "7.500", "Roof | 7.5"),
        ("Minutes", "approx. 10", "Roof | 10"),
        ("Duration", "0:07:30", "Roof | 7.5"),
        ("Duration (hours)", "0.25", "Roof | 15"),
        ("Minutes", "#REF!", "Roof |  |  | Minutes: #REF!"),
        ("Minutes", "n/a", "Roof"),
    ],
)
def test_lengths_as_spreadsheets_write_them(read, column, cell, item):
    assert outline(read("a.csv", f"Topic,{column}\nRoof,{cell}")) == [item]


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_copied_cells_that_hold_several_lines(read, name):
    agenda = read(name, 'Minutes\tTopic\tOwner\r\n10\t"Roof\nTwo quotes"\tAna\r\n5\tDrains\tBen\r\n')
    assert outline(agenda) == ["Roof | 10 | Ana | Two quotes", "Drains | 5 | Ben"]


def test_yaml_header_and_details(read):
    agenda = read(
        "a.yaml",
        "title: Estates\nlink: https://calls.example.org/1\nattendees: [Ana, {name: Ben}]\n"
        "items:\n  - Roof: [slates, gutters]\n  - Drains: 5\n  - title: Boiler\n    notes: Too old",
    )
    assert (agenda.title, agenda.link, agenda.invitees) == (
        "Estates",
        "https://calls.example.org/1",
        ["Ana", "Ben"],
    )
    assert outline(agenda) == ["Roof |  |  | slates; gutters", "Drains | 5", "Boiler |  |  | Too old"]


def tcr_meeting():
    starts = {"Added topic": -1.0, "Budget (Lisbon)": 90.0, "Opening": 0.0}
    topics = {
        name: {"topic_start_s": at, "topic_end_s": at + 60, "transcripts": []} for name, at in starts.items()
    }
    return {"metadata": {"variations": {}}, "topics": topics}


def test_tcr_topics_come_in_spoken_order_with_no_planned_length(read):
    agenda = read("a.json", json.dumps({"Source": {"M1": tcr_meeting()}}))
    assert (agenda.title, outline(agenda)) == ("M1", ["Opening", "Budget (Lisbon)", "Added topic"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_encodings(read, encoding):
    assert outline(read("a.txt", "- Café – Zoë – 5 min\r\n".encode(encoding))) == ["Café | 5 | Zoë"]


def invitation(*events):
    body = "".join(f"BEGIN:VEVENT\r\nUID:1\r\n{event}\r\nEND:VEVENT\r\n" for event in events)
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{body}END:VCALENDAR\r\n"


def described(description):
    return invitation(f"SUMMARY:Estates\r\nDTSTART:20270401T090000Z\r\nDESCRIPTION:{description}")


TEAMS_BLURB = (
    rf"\n{'_' * 80}\nMicrosoft Teams Need help?<https://aka.ms/help>\nJoin the meeting now<{TEAMS_LINK}>"
    rf"\nMeeting ID: 123 456\nPasscode: x1\n{'_' * 32}\nFor organizers: Meeting options<https://example.org>"
    rf"\nLegal\nPrivacy\n{'_' * 80}\n"
)


@pytest.mark.parametrize(
    "description",
    [
        r"Hi all\,\n\nAgenda:\n\n  1.  Roof (10 min)\n  2.  Drains\n\nThanks\,\nAna",
        r"  *   Roof (10 min)\n  *   Drains",
        r"Roof (10 min)\nDrains",
        r"Agenda: Roof (10 min)\, Drains",
        r"We will discuss Roof (10 min) and Drains. Bring a coat.",
        r"<b>Agenda</b><br><ul><li>Roof&nbsp\;(10 min)</li><li>Drains</li></ul>",
    ],
)
def test_agenda_in_an_invitation(read, description):
    blurb = TEAMS_BLURB if "<b>" not in description else f'<a href="{TEAMS_LINK}">Join the call</a>'
    agenda = read("a.ics", described(description + blurb))
    assert (agenda.title, agenda.link) == ("Estates", TEAMS_LINK)
    assert outline(agenda) == ["Roof | 10", "Drains"]


@pytest.mark.parametrize(
    "description",
    [
        "",
        TEAMS_BLURB,
        TEAMS_BLURB.replace("Microsoft Teams Need help?", "Microsoft Teams-vergadering").replace(
            "Join the", "Nu"
        ),
        "Our regular catch-up",
        r"Hi all\,\nMoving this to Friday.\nSorry for the short notice!\nAna",
        r"Join with Google Meet: https://meet.google.com/abc-defg-hij\nOr dial: +44 20 7946 0000 PIN: 1#",
    ],
)
def test_invitation_with_no_agenda(read, description):
    assert read("a.ics", described(description)).items == []


def test_invitation_that_is_padded_or_folded_inside_a_character(read):
    content = described("- Café ro\r\n of").encode()
    assert outline(read("a.ics", content.replace(b"\r\n", b"  \r\n"))) == ["Café roof"]
    assert outline(read("a.ics", content.replace(b"\xa9", b"\r\n \xa9"))) == ["Café roof"]


def test_invitees_are_people(read):
    agenda = read(
        "a.ics",
        invitation(
            "DTSTART:20270401T090000Z\r\nORGANIZER;CN=Ana Ruiz:mailto:a@example.org\r\n"
            'ATTENDEE;CN="Cole, Ben":mailto:b@example.org\r\nATTENDEE;CUTYPE=ROOM;CN=Oak:mailto:o@example.org'
        ),
    )
    assert agenda.invitees == ["Ana Ruiz", "Cole, Ben"]


WEEKLY = "DTSTART;TZID=Europe/London:20260105T093000\r\nDURATION:PT30M\r\nRRULE:FREQ=WEEKLY"
MONDAY = "TZID=Europe/London:20270329T093000"


@pytest.mark.parametrize(
    ("events", "start"),
    [
        ([WEEKLY], "2027-03-29T08:30"),  # Summer time has begun.
        ([f"{WEEKLY}\r\nEXDATE;{MONDAY}"], "2027-04-05T08:30"),
        ([WEEKLY, f"RECURRENCE-ID;{MONDAY}\r\nDTSTART:20270330T100000Z"], "2027-03-30T10:00"),
        ([WEEKLY, f"RECURRENCE-ID;{MONDAY}\r\nDTSTART;{MONDAY}\r\nSTATUS:CANCELLED"], "2027-04-05T08:30"),
        (["DTSTART:20260101T114500Z\r\nDURATION:PT1H\r\nRRULE:FREQ=DAILY"], "2027-03-24T11:45"),  # Under way.
        (["DTSTART:20240229T090000Z\r\nRRULE:FREQ=YEARLY;UNTIL=20300101T000000Z"], "2028-02-29T09:00"),
        (["DTSTART:20200101T090000Z"], "2020-01-01T09:00"),
        (['DTSTART;TZID="(UTC-05:00) Eastern Time (US & Canada)":20270701T090000'], "2027-07-01T13:00"),
        (['DTSTART;TZID="(GMT+10:00) Canberra, Melbourne, Sydney":20280101T120000'], "2028-01-01T01:00"),
    ],
)
def test_start_is_the_next_occurrence(read, events, start):
    assert read("a.ics", invitation(*events)).start == datetime.fromisoformat(start + "Z")


def archive(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(name, content)
    return stream.getvalue()


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(15))
DAILY_ZONE = (
    "BEGIN:VTIMEZONE\r\nTZID:Z\r\nBEGIN:STANDARD\r\nDTSTART:16010101T030000\r\nTZOFFSETFROM:+0200\r\n"
    "TZOFFSETTO:+0100\r\nRRULE:FREQ=DAILY\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n"
)
BAD_FILES = {
    "empty.md": (lambda: b"", "is empty"),
    "binary.md": (lambda: b"- a\x00\x01\x02", "binary"),
    "windows.txt": (lambda: "- Café".encode("cp1252"), "save it as UTF-8"),
    "paper.pdf": (lambda: b"%PDF-1.7\n", "PDF"),
    "cut.docx": (lambda: saved(docx.Document())[:2000], "cut short"),
    "sheet.docx": (lambda: archive("xl/workbook.xml", "<a/>"), "not a Word document"),
    "huge.docx": (lambda: archive("word/document.xml", bytes(51_000_000)), "limit of 50 MB"),
    "huge.md": (lambda: bytes(20_000_001), "limit of 20 MB"),
    "cut.json": (lambda: '{"items": ["Roof', "not valid JSON at line 1"),
    "deep.json": (lambda: "[" * 100_000, "limit of 20 levels"),
    "other.json": (lambda: '{"name": "app", "version": "1.0"}', "holds no agenda"),
    "untitled.json": (lambda: '{"items": [{"minutes": 5}]}', 'no "title"'),
    "negative.json": (lambda: '{"items": [{"title": "Roof", "minutes": -5}]}', "cannot be read"),
    "two.json": (lambda: json.dumps({"S": {"A": tcr_meeting(), "B": tcr_meeting()}}), "2 TCR meetings"),
    "cut.yaml": (lambda: "items: [Roof", "not valid YAML"),
    "deep.yaml": (lambda: "[" * 100, "limit of 20 levels"),
    "aliases.yaml": (lambda: ALIASES, "limit of 20,000 values"),
    "loop.yaml": (lambda: "items: &a [*a]", "not valid YAML"),
    "cut.ics": (lambda: described("Roof")[:-30], "cut short"),
    "none.ics": (invitation, "no event"),
    "off.ics": (lambda: invitation("DTSTART:20270401T090000Z\r\nSTATUS:CANCELLED"), "cancelled"),
    "busy.ics": (lambda: invitation("DTSTART:20000101T090000Z\r\nRRULE:FREQ=SECONDLY"), "once a day"),
    "never.ics": (lambda: invitation(f"{WEEKLY};BYMONTH=2;BYMONTHDAY=30"), "picks days"),
    "february.ics": (
        lambda: invitation("DTSTART:20260105T090000Z\r\nRRULE:FREQ=MONTHLY;BYMONTH=2;BYMONTHDAY=30"),
        "no date fits",
    ),
    "out-of-step.ics": (
        lambda: invitation("DTSTART:20260105T090000Z\r\nRRULE:FREQ=DAILY;INTERVAL=7;BYDAY=TU"),
        "no date fits",
    ),
    "ancient.ics": (lambda: invitation("DTSTART:10000101T090000Z\r\nRRULE:FREQ=DAILY"), "limit of 300 years"),
    "restless.ics": (
        lambda: described("Roof").replace("BEGIN:VEVENT", f"{DAILY_ZONE}BEGIN:VEVENT"),
        "damaged",
    ),
    "crowd.md": (lambda: "Attendees:\n" + "".join(f"- Guest {n}\n" for n in range(2001)), "limit of 2,000"),
    "tags.docx": (lambda: archive("word/document.xml", "<r/>" * 1_500_001), "limit of 1,500,000"),
    "wide.json": (lambda: "[" + "[]," * 2_000_001 + "[]]", "limit of 20,000 values"),
    "unclosed.html": (lambda: "<html>" + "<a " * 150_000, "limit of 5,000 characters"),
    "zone.ics": (lambda: invitation("DTSTART;TZID=Nowhere:20270401T090000"), "time zone"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files_get_one_sentence(read, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(UserError, match=rf"^\S*{name} [^\n]*{cause}[^\n]*\.$"):
        read(name, content())


WHOLE_FILES = {
    "a.csv": "Topic,Start,End,Minutes,Owner\nRoof,10:00,10:10,10,Ana\nDrains,10:10,,5,Ben\n",
    "a.json": '{"title": "A", "who": ["Ana"], "items": [{"title": "B", "minutes": 5, "details": ["x"]}]}',
    "a.yaml": "title: A\nwho:\n- name: Ana\nitems:\n- Roof: &r {owner: Ana}\n- title: B\n  items: [*r]\n",
    "a.html": "<html><h1>A</h1><ol><li>Roof<ul><li>x</ul></ol><table><tr><td>B<td>5 min</table></html>",
    "a.ics": invitation(f"{WEEKLY}\r\nEXDATE;{MONDAY}\r\nATTENDEE;CN=Ana:mailto:a@b\r\nDESCRIPTION:- Roof"),
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_file_with_pieces_moved_or_lost_gives_an_agenda_or_one_sentence(read, name):
    chance = random.Random(name)
    for _ in range(60):
        pieces = re.findall(r"\w+|\W", WHOLE_FILES[name])
        for _ in range(chance.randint(1, 3)):
            pieces[chance.randrange(len(pieces))] = chance.choice(["", "", "[]", "{}", "0", *pieces])
        try:
            assert all(item.title.strip() for item in read(name, "".join(pieces)).items)
        except UserError as error:
            assert name in str(error) and "\n" not in str(error)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(UserError, match=r"gone\.md does not exist"):
        read_agenda(tmp_path / "gone.md")
    with pytest.raises(UserError, match="is a folder"):
        read_agenda(tmp_path)


def run(*arguments, text=None):
    app = typer.Typer()
    app.command()(agenda_command)
    return CliRunner().invoke(app, list(arguments), input=text, catch_exceptions=False)


def test_command_reads_standard_input_and_its_json_reads_back():
    printed = run("-", "--json", text="# Estates\n- Roof (10 min, Ana)\n  - slates").stdout
    reading = json.loads(printed)
    assert (reading["title"], reading["link"]) == ("Estates", None)
    assert reading["items"] == [{"title": "Roof", "minutes": 10, "owner": "Ana", "details": ["slates"]}]
    assert run("-", "--json", text=printed).stdout == printed
    assert " 1. Roof  [10 min, Ana]\n      - slates\n" in run("-", text=printed).stdout


def test_command_says_that_an_invitation_has_no_agenda():
    result = run("-", "--json", text=described(TEAMS_BLURB))
    assert json.loads(result.stdout)["items"] == []
    assert "no agenda" in result.stderr
