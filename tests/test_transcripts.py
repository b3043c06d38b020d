import io
from itertools import pairwise

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moderator.errors import UserError
from moderator.sources.transcript import is_transcript, read_transcript

quick = settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="meeting.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(cue.speaker, cue.start, cue.end, cue.text) for cue in read_transcript(path)]

    return read


def said(cues):
    return [f"{speaker}> {text}" for speaker, _, _, text in cues]


def captions(*texts):
    return "WEBVTT\n\n" + "".join(
        f"00:{n:02}.000 --> 00:{n:02}.900\n{text}\n\n" for n, text in enumerate(texts)
    )


def word_file(paragraphs=(), rows=()):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    for row in rows:
        for cell, text in zip(document.add_table(1, len(row)).rows[0].cells, row, strict=True):
            cell.text = text
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


GUID = "0b1c2d3e-0000-4000-8000-123456789abc"
TIMED = {
    "teams.vtt": f"WEBVTT\n\nNOTE made by a tool\n\n{GUID}/5-0\n00:01:02.090 --> 00:01:04.500\n"
    f"<v Ana Ruiz>Shall we\nstart?</v>\n\nNOTE Confidence: 0.9\n\n{GUID}/6-0\n00:01:05.000 --> 00:01:06.250\n"
    "<v.loud Zoë>42\n",
    "zoom.vtt": "WEBVTT\n\n1\n00:01:02.090 --> 00:01:04.500\nAna Ruiz: Shall we start?\n\n"
    "2\n00:01:05.000 --> 00:01:06.250 align:start\nZoë: 42\n",
    "webex.vtt": 'WEBVTT\n\n1 "Ana Ruiz" (11)\n00:01:02.090 --> 00:01:04.500\nShall we start?\n\n'
    '2 "Zoë" (12)\n00:01:05.000 --> 00:01:06.250\n42\n',
    "out-of-order.srt": "1\n00:01:05,000 --> 00:01:06,250\n[Zoë]: 42\n"
    "2\n00:01:02,090 --> 00:01:04,500\n{\\an8}<i>Ana Ruiz: Shall</i> we start?\n",
    "meet.sbv": "0:01:02.090,0:01:04.500\n(Ana Ruiz)\nShall we start?\n\n"
    "0:01:05.000,0:01:06.250\n(Zoë)\n42\n",
    "teams-old.txt": "0:1:2.90 --> 0:1:4.500\nAna Ruiz\nShall we start?\n0:1:5.0 --> 0:1:6.250\nZoë\n42\n",
}
TIMED_CUES = [("Ana Ruiz", 62.09, 64.5, "Shall we start?"), ("Zoë", 65, 66.25, "42")]


@pytest.mark.parametrize("name", TIMED)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", " \r\n"), ("utf-8", "\r\r\n")],
)
def test_captions_keep_their_own_clock(read, name, encoding, line_end):
    assert read(TIMED[name].replace("\n", line_end).encode(encoding), name) == TIMED_CUES


def test_teams_old_word_layout(read):
    paragraphs = ["0:1:2.90 --> 0:1:4.500\nAna Ruiz\nShall we start?", "0:1:5.0 --> 0:1:6.250\nZoë\n42"]
    assert read(word_file(paragraphs), "a.docx") == TIMED_CUES


STARTED_CUES = [("Ana Ruiz", 3, 5.4, "Shall we start? Note: it's late."), ("Zoë", 65, 65.8, "Yes, please.")]


def test_teams_new_word_layout(read):
    paragraphs = ["Estates-20270504_100001-Meeting Recording", "May 4, 2027, 10:00AM", "1m 8s"]
    paragraphs += ["\nAna Ruiz started transcription", "\nAna Ruiz   0:03\nShall we start?\nNote: it's late."]
    paragraphs += ["\nZoë   1:05\nYes, please.", "\nAna Ruiz stopped transcription"]
    cues = read(word_file(paragraphs), "a.docx")
    assert cues == STARTED_CUES


def test_word_table(read):
    rows = [["Time", "Speaker", "Text"], ["0:03", "Ana", "Shall we start?"], ["1:05", "Zoë", "Yes, please."]]
    assert read(word_file(rows=rows), "a.docx") == [("Ana", 3, 4.2, "Shall we start?"), STARTED_CUES[1]]


@pytest.mark.parametrize(
    "layout",
    [
        "{name}  {time}\n{text}\n\n",
        "{name} {time}\n{text}\n",
        "{name} ({time}):\n{text}\n\n",
        "{name} - {time}\n{text}\n\n",
        "{time} {name}\n{text}\n\n",
        "{name}\n{time}\n{text}\n\n",
        "{time}\n{name}\n{text}\n\n",
        "[{time}] {name}: {text}\n",
        "{time} - {name}: {text}\n",
        "{name} [{time}]: {text}\n",
        "{name}: ({time})\n{text}\n\n",
        "**{name}** ({time}): {text}\n\n",
        "{time}\n\n{name}: {text}\n",
        "| {time} | {name} | {text} |\n",
    ],
)
def test_blocks_with_only_a_start(read, layout):
    turns = [
        ("Ana Ruiz", "0:03", "See you at 10:30"),
        ("Zoë", "1:05", "Yes, please."),
        ("Ben", "1:10", "Present"),
    ]
    text = "".join(layout.format(name=name, time=time, text=text) for name, time, text in turns)
    assert read(text) == [
        ("Ana Ruiz", 3, 4.6, "See you at 10:30"),
        ("Zoë", 65, 65.8, "Yes, please."),
        ("Ben", 70, 70.4, "Present"),
    ]


def test_otter_header_and_footer(read):
    cues = read(
        "Estates\nTue, May 4, 2027 10:00AM • 1:10\n\nSUMMARY KEYWORDS\nroof, drains\n\n"
        "SPEAKERS\nAna, Speaker 2\n\n"
        "Ana  00:03\nThe point is this, and\nBen: said so too.\n\nSpeaker 2  00:06\nYes.\n\n"
        "Transcribed by https://otter.ai\n"
    )
    assert cues == [("Ana", 3, 6, "The point is this, and Ben: said so too."), ("Speaker 2", 6, 6.4, "Yes.")]


def test_meet_shares_the_time_between_stamps(read):
    cues = read(
        "# Estates\n**Date:** May 4, 2027\n\nRoof Repairs: Ana will get a quote.\n\n"
        "Attendees\nAna Ruiz, Ben Cole\nTranscript\n00:00:00\n \n"
        "Ana Ruiz: One two three.\nBen Cole: Four.\n \n"
        "### 00:00:02 {#00:00:02}\n\n**Ana Ruiz:** Five six\\!\n\n"
        "Transcription ended after 00:00:09\n\n"
        "This editable transcript was computer generated and might contain errors.",
        "a.md",
    )
    assert cues == [
        ("Ana Ruiz", 0, 1.5, "One two three."),
        ("Ben Cole", 1.5, 2, "Four."),
        ("Ana Ruiz", 2, 2.8, "Five six!"),
    ]


@pytest.mark.parametrize(
    ("layout", "times", "starts"),
    [
        ("[Ana] {}\nHello there.\n\n", ["11:02:09", "11:02:09", "11:03:00"], [0, 0, 51]),
        ("[Ana] {}\nHello there.\n\n", ["23:59:50", "00:00:10"], [0, 20]),
        ("[Ana] {}\nHello there.\n\n", ["00:15:00", "00:15:04"], [0, 4]),
        ("{} Hello there.\n", ["12:59:58", "01:00:03"], [0, 5]),
        ("[{}] Ana: Hello there.\n", ["11:59 AM", "12:01 PM"], [0, 120]),
        ("[{}] Ana: " + "word " * 100 + "\n", ["10:00", "10:01", "10:02"], [0, 60, 120]),
        ("[{}] Ana: Hello there.\n", ["01:10:00", "01:10:05"], [4200, 4205]),
    ],
)
def test_times_of_day_start_from_zero_and_offsets_do_not(read, layout, times, starts):
    cues = read("".join(map(layout.format, times)))
    assert [start for _, start, _, _ in cues] == starts
    assert all(end > start for _, start, end, _ in cues)


def test_untimed_text_runs_at_150_words_a_minute(read):
    cues = read(f"Date: 4 May\nAttendees: Ana, Ben\n\nAna: {'word ' * 150}\nBen: {'word ' * 25}")
    assert [cue[:3] for cue in cues] == [("Ana", 0, 60), ("Ben", 60, 70)]


def test_markdown_notes(read):
    notes = """# Estates
| Name | Abbreviation |
|---|---|
| Ana Ruiz | AR |

## Roof
Presenter: Ana Ruiz (AR)

- [slides](https://example.org/deck)

AR: The [quote](https://example.org) is **high**.

It uses `<script>` too.

Ben:
* I agree.

### Conclusion
- AR: to get another quote
The roof waits.

## Drains
<!-- Ben: not said -->
Chair: Next, the drains.

## Attendees
- Ana Ruiz
"""
    assert said(read(notes, "a.md")) == [
        "AR> The quote is high.",
        "AR> It uses <script> too.",
        "Ben> I agree.",
        "Chair> Next, the drains.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana: Hi.\nNote: it's late.\nBen: Yes.", ["Ana> Hi. Note: it's late.", "Ben> Yes."]),
        ("Ana: Hi.\nThe problem is: rain.\nBen: Yes.", ["Ana> Hi. The problem is: rain.", "Ben> Yes."]),
        ("Ana: hi\nTime: it's late\nBen: yes", ["Ana> hi Time: it's late", "Ben> yes"]),
        ("ana: hi\nben's ipad: at 10:30\n11crypt: ok", ["ana> hi", "ben's ipad> at 10:30", "11crypt> ok"]),
        (
            "Host: Welcome\nGuest: Thanks\nHost: Sit down",
            ["Host> Welcome", "Guest> Thanks", "Host> Sit down"],
        ),
        ("Q: Why?\nA: Rain.\nDr. Wu: No.", ["Q> Why?", "A> Rain.", "Dr. Wu> No."]),
        ("- Ana: Hi.\n- Ben: Yes.", ["Ana> Hi.", "Ben> Yes."]),
        ("Ana: Two things.\n- Roof: leaks\nBen: Yes.", ["Ana> Two things. Roof: leaks", "Ben> Yes."]),
        ("Ana: I think Ben left the meeting\nBen: No.", ["Ana> I think Ben left the meeting", "Ben> No."]),
        ("Ana  0:01\nI think Ben left the meeting\n", ["Ana> I think Ben left the meeting"]),
        ("Attendees:\nAna\nBen\n\nAna: Hi.\nBen: Yes.", ["Ana> Hi.", "Ben> Yes."]),
        ("Ana: Hi.\nBen: Yes.\n\nAction items:\nAna: send the deck", ["Ana> Hi.", "Ben> Yes."]),
        ("## Roof\nAna: Hi.\n## Next meeting\nBen: It's on Friday.", ["Ana> Hi.", "Ben> It's on Friday."]),
        ("Ana\nHi.\n\nBen\nYes.\n\nAna\nGood.", ["Ana> Hi.", "Ben> Yes.", "Ana> Good."]),
        ("Ana  0:01\n\nPresent\n\nBen  0:05\n\nAbsent", ["Ana> Present", "Ben> Absent"]),
        *[
            (f"{ana}Hi.\n{ben}Yes - now.\n{ana}Good.", ["Ana> Hi.", "Ben> Yes - now.", "Ana> Good."])
            for label in ("{} - ", "{}\t", "<{}> ", "[03/05/2027, 10:02:11] {}: ", "2027-05-03 10:02:11 {}: ")
            for ana, ben in [(label.format("Ana"), label.format("Ben"))]
        ],
        (
            "10:02:11\t From Ana to Everyone:\n\tHi.\n10:02:30\t From Ben to Everyone:\n\tYes.",
            ["Ana> Hi.", "Ben> Yes."],
        ),
        ("王明：你好。\n李华：好。", ["王明> 你好。", "李华> 好。"]),
        (
            "We should fix the roof. It leaks a lot.",
            ["Speaker 1> We should fix the roof.", "Speaker 1> It leaks a lot."],
        ),
    ],
)
def test_who_says_what_in_plain_text(read, text, expected):
    assert said(read(text)) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Note: it's late."], ["Speaker 1> Note: it's late."]),
        (
            ["Hello.", "Agenda Two: roofs.", "Bye."],
            ["Speaker 1> Hello.", "Speaker 1> Agenda Two: roofs.", "Speaker 1> Bye."],
        ),
        (["<v Ana>Ben: he said no.", "Who's there?"], ["Ana> Ben: he said no.", "Speaker 1> Who's there?"]),
        (
            ["ANA: Two things", "and a third.", "BEN: Yes."],
            ["ANA> Two things", "ANA> and a third.", "BEN> Yes."],
        ),
        (["&gt;&gt; GOOD\nMORNING."], ["Speaker 1> GOOD MORNING."]),
        (["COUNCIL\nMEMBERS", "THANK\nYOU"], ["Speaker 1> COUNCIL MEMBERS", "Speaker 1> THANK YOU"]),
        (["<v Ana>Ready?</v>\n<v Ben>Yes.</v>"], ["Ana> Ready?", "Ben> Yes."]),
        (["- Ana: Ready?\n- Ben: Yes."], ["Ana> Ready?", "Ben> Yes."]),
        (
            ["<v R&amp;D>a < b, <script>x</script> &lt;i&gt; R&notes"],
            ["R&D> a < b, <script>x</script> <i> R&notes"],
        ),
        (["<c.red>One</c><00:00:00.500> <b>two</b>", ""], ["Speaker 1> One two"]),
        (["NOTE THE TIME", "2027"], ["Speaker 1> NOTE THE TIME", "Speaker 1> 2027"]),
        (
            ["iPhone de Marie José Saint-Pierre (elle): Oui."],
            ["iPhone de Marie José Saint-Pierre (elle)> Oui."],
        ),
    ],
)
def test_who_says_what_in_captions(read, texts, expected):
    assert said(read(captions(*texts), "a.vtt")) == expected


BAD_FILES = {
    "empty.vtt": (lambda: b"", "is empty"),
    "header.vtt": (lambda: "WEBVTT\n\n", "no speech"),
    "cut.vtt": (lambda: "WEBVTT\n\n00:00:01.000 --> 00:0", "cut short"),
    "cut.srt": (lambda: "1\n00:00:01,000 --> 00:00:02,000\nHi.\n\n2\n00:0", "cut short"),
    "cut.docx": (lambda: word_file(["Ana: Hi."])[:3000], "cut short"),
    "binary.txt": (lambda: b"Ana: \x00\x01\x02", "binary"),
    "windows.txt": (lambda: "Zoë: Hi.".encode("cp1252"), "save it as UTF-8"),
    "paper.pdf": (lambda: b"%PDF-1.7", "PDF"),
    "data.txt": (lambda: '{"Ana": "Hi."}', "not a transcript"),
    "agenda.md": (lambda: "# Estates\n- Roof\n- Drains", "no speech"),
    "header.md": (lambda: "# Estates\nProject: Annexe\n" + "1. Roof repairs (5 min)\n" * 5, "no speech"),
    "late.srt": (lambda: "1\n999:00:00,000 --> 999:00:01,000\nHi", "limit of 100 hours"),
    "long.txt": (lambda: "Ana: " + "x" * 100_000, "limit of 100,000 characters"),
    "many.txt": (lambda: "Ana: Hi.\n" * 200_001, "limit of 200,000 lines"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files_get_one_sentence(read, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(UserError, match=rf"^\S*{name} [^\n]*{cause}[^\n]*\.$"):
        read(content(), name)


def test_is_transcript(tmp_path):
    (tmp_path / "download").write_text(captions("Hello"))
    (tmp_path / "sound").write_bytes(b"RIFF\0\0\0\0WAVE")
    names = ["a.VTT", "a.docx", "download", "a.wav", "sound", "missing"]
    assert [is_transcript(tmp_path / name) for name in names] == [True] * 3 + [False] * 3


words = st.sampled_from(
    ["yes", "Note:", "10:30", "a < b", "<script>", "R&D", "42", "Zoë", "-", "it's", "(so)"]
)
turns = st.tuples(
    st.sampled_from(["Ana Ruiz", "Wen", "O'Neil, Pat"]), st.lists(words, max_size=8).map(" ".join)
)
layouts = [
    "00:{0:02}.000 --> 00:{0:02}.900\n<v {1}>{2}</v>\n\n",
    "{0}\n00:00:{0:02},000 --> 00:00:{0:02},900\n{1}: {2}\n\n",
    "{1}  0:{0:02}\n{2}\n\n",
    "[{1}] 09:00:{0:02}\n{2}\n\n",
    "{1}: {2}\n",
]


@quick
@given(st.lists(turns, min_size=1, max_size=8), st.sampled_from(layouts))
def test_no_word_is_lost_or_given_to_another(read, speech, layout):
    speech = [(name, f"Well {text}".strip()) for name, text in speech]
    cues = read("".join(layout.format(n, name, text) for n, (name, text) in enumerate(speech)))
    assert [(speaker, text) for speaker, _, _, text in cues] == speech


fragments = [
    *"\n\n\n :[]()#-*|<>",
    "Ana",
    "Ben: ",
    "0:03",
    "00:01:02.5",
    " --> ",
    "<v A>",
    "WEBVTT",
    "Summary",
    " PM",
]


@quick
@given(st.lists(st.sampled_from(fragments) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_ordered_cues_or_one_sentence(read, text):
    try:
        cues = read(text, "a.md")
    except UserError as error:
        assert "a.md " in str(error) and "\n" not in str(error)
    else:
        assert all(speaker and words and 0 <= start <= end for speaker, start, end, words in cues)
        assert all(first[1] <= second[1] for first, second in pairwise(cues))


def test_captions_that_roll_up_say_each_line_once(read):
    rolling = captions("shall<c> we</c>", "shall we", "shall we\nstart now", "start now", "start now\nyes")
    assert [text for *_, text in read(rolling)] == ["shall we", "start now", "yes"]
    assert said(read(captions("Ana: No.", "Ana: No.", "Ana: No."))) == ["Ana> No."] * 3


def test_ranges_of_the_time_of_day_are_counted_from_the_first(read):
    cues = read("14:02:03 --> 14:02:08\nAna: Shall we?\n\n14:03:03 --> 14:03:04\nBen: Yes.")
    assert cues == [("Ana", 0, 5, "Shall we?"), ("Ben", 60, 61, "Yes.")]


def test_direct_messages_in_zooms_saved_chat_are_left_out(read):
    chat = (
        "14:02:03 From Ana to Everyone:\n\tShall we start?\n"
        "14:02:09 From Ben to Ana(Direct Message):\n\tDo not mention the roof.\n"
        "14:02:19 From Ben to Everyone:\n\tYes."
    )
    assert said(read(chat)) == ["Ana> Shall we start?", "Ben> Yes."]
