"""Agendas as people write them. Each expected item is "title | minutes | owner | detail; detail"."""

from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moderator.agenda.reading import parse_agenda
from moderator.errors import UserError
from tests.agenda_samples import DOCUMENTS

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def outline(agenda):
    return [
        " | ".join(
            [
                item.title,
                f"{item.minutes:g}" if item.minutes else "",
                item.owner or "",
                "; ".join(item.details),
            ]
        ).rstrip(" |")
        for item in agenda.items
    ]


def read(text):
    return parse_agenda(dedent(text).strip("\n"))


@pytest.mark.parametrize(
    ("spelling", "minutes"),
    [
        *[(f"10{unit}", 10) for unit in ("m", " min", " mins.", " Minutes", "'", "’", " Minuten", "-minute")],
        *[(text, 90) for text in ("1h30", "1 h 30 min", "1.5 hours", "1,5 h", "1 hour and 30 minutes")],
        *[("half an hour", 30), ("ten minutes", 10), ("~5 min", 5), ("approx. 20 min", 20), ("5-10 min", 10)],
        *[("90 sec", 1.5), ("2.5 min", 2.5), ("an hour", 60), ("10:00–10:25", 25), ("12:45 - 1:15pm", 30)],
    ],
)
@pytest.mark.parametrize(
    "layout", ["Rota ({})", "Rota [{}]", "Rota – {}", "{} - Rota", "Rota: {}", "({}) Rota"]
)
def test_durations(layout, spelling, minutes):
    assert outline(parse_agenda("- " + layout.format(spelling))) == [f"Rota | {minutes:g}"]


@pytest.mark.parametrize(
    "line",
    [
        "Rota (10 min, Ana Ruiz)",
        "Rota (Ana Ruiz, 10 min)",
        "Rota (Ana Ruiz – 10m)",
        "Rota (Ana Ruiz 10 min)",
        "Rota [Ana Ruiz] (10 min)",
        "Rota (10 min) (Ana Ruiz)",
        "Rota – Ana Ruiz – 10 min",
        "Rota - 10 min - Ana Ruiz",
        "Rota (10 min) — Ana Ruiz",
        "Rota — Ana Ruiz (10 min)",
        "Rota 10 min - Ana Ruiz",
        "Rota | Ana Ruiz | 10 min",
        "Rota, Ana Ruiz, 10 min",
        "Rota, 10 min, Ana Ruiz",
        "Rota (10 min), led by Ana Ruiz",
        "Rota (owner: Ana Ruiz, time: 10 min)",
        "Rota. Owner: Ana Ruiz, 10 minutes",
        "**Rota** _(10 min)_ – *Ana Ruiz*",
        "Rota ........ Ana Ruiz ........ 10 min",
        "Rota\tAna Ruiz\t10 min",
        "10 min Rota [Ana Ruiz]",
        "9:00-9:10 Rota (Ana Ruiz)",
        "[ ] Rota (10 min, Ana Ruiz)",
        "[Rota](https://example.org/rota) ([slides](https://example.org/s)) (10m, Ana Ruiz)",
        "Rota\n   Owner: Ana Ruiz\n   Time: 10 min",
        "Rota\n   - Lead: Ana Ruiz\n   - Duration: 10",
    ],
)
def test_owner_and_length(line):
    assert outline(parse_agenda(f"1. {line}")) == ["Rota | 10 | Ana Ruiz"]


@pytest.mark.parametrize(
    "title",
    [
        "Approve the May 12 minutes",
        "Approval of 2025 minutes",
        "Cut the build to 5 minutes",
        "Raise $5m",
        "24h support rota",
        "5 minute rule",
        "60M gas limit",
        "1:1 templates",
        "2026-2027 budget",
        "Budget (Q3)",
        "Travel policy (draft)",
        "Single sign-on (SSO)",
        "Hiring - next steps",
        "Venue: Lisbon",
        "Move the stand-up to 9:30",
        "Escaping <script> in R&D notes",
        "snake_case_names and 2 * 3 * 4",
    ],
)
def test_titles_that_only_look_like_timings_or_owners(title):
    assert outline(parse_agenda(f"- Welcome\n- {title}\n- Close")) == ["Welcome", title, "Close"]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_documents(name):
    text, title, items = DOCUMENTS[name]
    agenda = read(text)
    assert (agenda.title, outline(agenda)) == (title, items)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_line_ends_and_odd_spaces_change_nothing(name):
    text = dedent(DOCUMENTS[name][0]).strip("\n")
    saved = "\ufeff\r\n" + text.replace(" ", "\xa0").replace("\n", "  \r\n") + "\r\n\r\n"
    assert parse_agenda(saved) == parse_agenda(text)


@pytest.mark.parametrize(
    "people",
    [
        "Attendees: Ana Ruiz (chair), Ben Cole and Wen Li",
        "To: Ana Ruiz <ana@example.org>; Ben Cole; Wen Li",
        "## Participants\n- Ana Ruiz, Finance\n- Ben Cole - Sales\n- Wen Li",
        "Present\nAna Ruiz\nBen Cole\nWen Li",
        "| Name | Team |\n|---|---|\n| Ana Ruiz | A |\n| Ben Cole | B |\n| Wen Li | C |",
    ],
)
def test_attendees_are_invitees_and_not_items(people):
    agenda = parse_agenda(f"# Review\n\n{people}\n\n1. Roof\n2. Drains")
    assert agenda.invitees == ["Ana Ruiz", "Ben Cole", "Wen Li"]
    assert outline(agenda) == ["Roof", "Drains"]


@pytest.mark.parametrize(
    ("line", "link"),
    [
        ("[Join](https://meet.google.com/abc-defg-hij).", "https://meet.google.com/abc-defg-hij"),
        ("Video call: https://calls.example.org/room", "https://calls.example.org/room"),
        ("Slides: https://example.org/deck and https://zoom.us/download", None),
        ("Slides: https://zoom.us.example.org/j/123", None),
        (
            "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fzoom.us%2Fj%2F12%3Fpwd%3Dx&data=05",
            "https://zoom.us/j/12?pwd=x",
        ),
    ],
)
def test_the_link_is_the_one_that_joins_the_call(line, link):
    assert parse_agenda(f"- Roof\n- Drains\n\n{line}").link == link


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ("# Review\n\nDate: 4 May\n\n## Agenda\n\nTBD", "no agenda items"),
        (
            "It rained all week, so the site was shut.\nNobody could get the crane in on time.",
            "no agenda items",
        ),
        ("Ana: Shall we start?\nBen: Yes, go on.\nAna: The roof first.", "is a transcript"),
        (
            "Ana  0:03\nShall we start?\n\nBen  0:09\nYes.\n\nAna  0:12\nGood, the roof first.",
            "is a transcript",
        ),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nHello", "is a transcript"),
        ("## 3 May\nAgenda\n- Roof\n\nNotes\n- Leaks\n\n" * 2, "several meetings"),
        ("- item\n" * 201, "limit of 200"),
        ("- " + "x" * 5001, "limit of 5,000 characters"),
        ("- x\n" * 5001, "limit of 5,000 lines"),
        ("x " * 300_000, "limit of 500,000"),
        ("".join(f"{'  ' * n}- x\n" for n in range(30)), "limit of 20 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, cause):
    with pytest.raises(UserError, match=f"^The agenda text .*{cause}"):
        parse_agenda(text)


topics = st.lists(st.sampled_from(["roof", "café", "Q3", "leases", "R&D", "costs"]), min_size=1, max_size=4)
entries = st.tuples(topics.map(" ".join), st.integers(1, 120), st.sampled_from(["Ana", "Zoë O'Neil", "all"]))
layouts = [
    "- {0} ({1} min, {2})",
    "1. {0} – {2} – {1}m",
    "* {1} min - {0} [{2}]",
    "## {0} ({2}, {1} minutes)",
]


@quick
@given(st.lists(entries, min_size=1, max_size=6), st.sampled_from(layouts), st.sampled_from(["\n", "\n\n"]))
def test_what_is_written_is_read_back(items, layout, gap):
    agenda = parse_agenda("# Review\n" + gap.join(layout.format(*item) for item in items))
    assert [(item.title, item.minutes, item.owner) for item in agenda.items] == items


fragments = [
    *'\n\n\n\t |#-*:()[]{},."',
    "  ",
    "1. ",
    "- ",
    "10:00",
    "5 min",
    "Agenda",
    "Attendees",
    "Ana",
    "Date",
]
fragments += ["Topic", "Owner", "https://a.b/c", "---", "**", "<ul>", "<li>", "Thanks", " - ", "roof"]


@quick
@given(st.lists(st.sampled_from(fragments) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_titled_items_or_one_sentence(text):
    try:
        agenda = parse_agenda(text)
    except UserError as error:
        assert str(error).startswith("The agenda text ") and "\n" not in str(error)
    else:
        assert agenda.items and all(item.title.strip() for item in agenda.items)
