"""Whatever people say or type, each format shows it, in the same structure as for a plain word."""

import csv
import html
import json
import re
from html.parser import HTMLParser
from io import BytesIO, StringIO

import docx
import pysubs2
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from moderator.agenda.events import AgendaSet, ItemOpened, Nudge, Park, Tangent
from moderator.agenda.model import AgendaItem
from moderator.events import Notice, Started, Turn
from moderator.follow_up import Action, ActionsCarried
from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.outputs.formats import render
from moderator.outputs.options import Extra
from moderator.outputs.text import one_line
from tests.outputs.sample import DATE

PIECES = [
    *"\\`*_[]()<>&|~#!-+=@\"':;.{} \n\r\t\x00\x0b\x1b\x85\u2028\u202e\uffffaZ1é語",
    *["<script>", "</title>", "<b>", "&amp;", "&#60;", "![a](b)", "[a]: b", "**", "__", "~~", "```", "---"],
    *["1. ", "2) ", "# ", " #", "\n\n", " --> ", "00:00:01,000", "{\\an8}", "\\N", "=SUM(A1)", "{{ 7 }}"],
]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(one_line)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def export(text, format):
    """A meeting in which every name, title and line is `text`."""
    carried = Action(id="c", text=text, owner=text, due=text, meeting="m", title=text, date=DATE)
    meeting = Meeting.of(
        [
            Started(id="x", title=text, date=DATE, source="test", invitees=[text]),
            AgendaSet(items=[AgendaItem(title=text, minutes=1)]),
            ActionsCarried(actions=[carried]),
            ItemOpened(item=0, since=0),
            Turn(id=1, speaker=text, start=0, end=1, text=text),
            Turn(id=2, speaker=text, start=1, end=2, text=text, at=2),
            Tangent(id=1, start=0, end=1, text=text),
            Park(tangent=1),
            Nudge(id=1, kind="off_agenda", text=text),
            Notice(subject="notes", text=text),
            Line(id="n", section="note", item=0, text=text, turns=[1]),
            Line(id="a", section="action", text=text, owner=text, due=text, turns=[1]),
        ]
    )
    return render(meeting, format, list(Extra))


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.structure, self.words = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.structure.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.words.append(data)


def assert_same_but_for(text, page, plain):
    assert page.structure == plain.structure
    assert page.words == [words.replace("PLAIN", one_line(text)) for words in plain.words]


@quick
@given(awkward)
@example("1. a")
@example("a #")
@example("a\\")
def test_markdown(text):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page, plain = (Page(parser.render(export(words, "md").decode())) for words in (text, "PLAIN"))
    assert_same_but_for(text, page, plain)


@quick
@given(awkward)
def test_html(text):
    page, plain = (Page(export(words, "html").decode()) for words in (text, "PLAIN"))
    assert_same_but_for(text, page, plain)


@quick
@given(awkward)
def test_email(text):
    assert export(text, "email").decode() == export("PLAIN", "email").decode().replace(
        "PLAIN", one_line(text)
    )


@settings(quick, max_examples=5)
@given(awkward)
@example("a\x00\x0b\x1b\uffff<w:p/>" + "long" * 100)
def test_docx(text):
    assert docx.Document(BytesIO(export(text, "docx"))).paragraphs[0].text == one_line(text)


@quick
@given(awkward)
def test_vtt(text):
    _, *cues = export(text, "vtt").decode().rstrip("\n").split("\n\n")
    assert len(cues) == 2
    _, _, payload = cues[0].splitlines()
    voice, words = re.fullmatch(r"<v ([^<>]+)>([^<>]+)</v>", payload).groups()
    assert html.unescape(voice) == html.unescape(words) == one_line(text)


@quick
@given(awkward)
@example("00:00:01,000 --> 00:00:02,000")
def test_srt(text):
    cues = pysubs2.SSAFile.from_string(export(text, "srt").decode(), format_="srt")
    assert [(cue.start, cue.end) for cue in cues] == [(0, 1000), (1000, 2000)]
    assert len(cues[0].plaintext) == len(one_line(f"{text}: {text}"))


@quick
@given(awkward)
@example("\t=1+1")
def test_csv(text):
    _, *rows = csv.reader(StringIO(export(text, "csv").decode("utf-8-sig")))
    assert [len(row) for row in rows] == [7, 7]
    assert not any(cell.startswith(tuple("=+-@\t\r ")) for row in rows for cell in row)
    assert rows[0][0] in (one_line(text), f"'{one_line(text)}")


@quick
@given(awkward)
def test_json_changes_nothing(text):
    assert json.loads(export(text, "json"))["turns"][0]["text"] == text
