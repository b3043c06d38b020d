"""A short meeting with something of every kind in it."""

from datetime import UTC, datetime

from moderator.agenda.events import AgendaSet, ItemOpened, Nudge, Relevance, Tangent
from moderator.agenda.model import AgendaItem
from moderator.events import Ended, Started, Turn
from moderator.meeting import Meeting
from moderator.notes.events import Line
from moderator.store import Store

DATE = datetime(2026, 3, 9, 10, 0, tzinfo=UTC)
TITLE = "Release planning"
INVITEES = ["Ana Silva", "Ben Okafor"]
SAID = [
    ("Ana", "Good morning, let us start with the launch date."),
    ("Speaker 2", "The payment tests are still failing on Android."),
    ("Ana", "Then we move the launch to Monday."),
    ("Speaker 2", "I will fix the payment tests by Friday."),
    ("Chloe", "Did anyone watch the zeppelin race on Sunday?"),
    ("Speaker 2", "Yes, the zeppelin from Bremen won it."),
    ("Ana", "Back to work. How much of the budget is left?"),
    ("Chloe", "About twelve thousand. Who pays for the translations?"),
]


def events():
    """Turn n lasts from 30(n-1) s to 30n - 2 s. The last item is never reached."""
    items = [
        AgendaItem(title="Launch date", minutes=2, owner="Ana"),
        AgendaItem(title="Budget", minutes=5),
        AgendaItem(title="Hiring", minutes=10),
    ]
    return [
        AgendaSet(items=items),
        ItemOpened(item=0, since=0),
        *(
            Turn(id=n + 1, speaker=speaker, start=30 * n, end=30 * n + 28, text=text, at=30 * n + 28)
            for n, (speaker, text) in enumerate(SAID)
        ),
        Tangent(id=1, start=120, end=178, text="the zeppelin race", turns=[5, 6]),
        ItemOpened(item=1, since=180),
        Nudge(
            id=1,
            kind="off_agenda",
            text="Shall we park the zeppelin race?",
            item=0,
            tangent=1,
            turns=[5, 6],
            at=230,
        ),
        Relevance(start=0, end=240, levels=[3, 1], at=240),
        Line(id="s", section="summary", text="The launch moved because of failing tests.", turns=[2, 3]),
        Line(id="n1", section="note", item=0, text="Payment tests fail on Android.", turns=[2]),
        Line(id="n2", section="note", item=1, text="About twelve thousand is left.", turns=[8]),
        Line(id="d", section="decision", text="The launch moves to Monday.", turns=[3]),
        Line(
            id="a",
            section="action",
            text="Speaker 2 will fix the payment tests.",
            owner="Speaker 2",
            due="by Friday",
            turns=[2, 4],
        ),
        Line(id="q", section="question", text="Who pays for the translations?", turns=[8]),
    ]


def meeting(*more):
    started = Started(id="sample", title=TITLE, date=DATE, source="test", invitees=INVITEES)
    return Meeting.of([started, *events(), *more, Ended(at=240)])


def stored(happenings=None, title=TITLE, ended=True):
    """Stores a meeting, by default the sample, and returns its id."""
    with Store.create(title, "test", INVITEES, DATE) as store:
        for event in events() if happenings is None else happenings:
            store.append(event)
        if ended:
            store.append(Ended(at=240))
        return store.id
