"""What the moderator says: short, specific, and about nobody in particular."""

import textwrap
from collections.abc import Sequence

from moderator.agenda.model import AgendaItem

LONGEST_TITLE = 60
MOST_ITEMS_NAMED = 3


def off_agenda(subject: str, item: AgendaItem) -> str:
    return f"Talk seems to have turned to “{subject}”. Shall we get back to {_named(item)}?"


def item_closing(item: AgendaItem, seconds: float) -> str:
    return f"About {_minutes(seconds)} left for {_named(item)}. Anything to decide before it closes?"


def overrun(item: AgendaItem, seconds: float, following: AgendaItem | None) -> str:
    move = f"move on to {_named(following)}" if following else "wrap it up"
    return f"{_named(item)} is past its {_minutes(seconds)}. Shall we {move}, or give it more time?"


def time_left(seconds: float, items: Sequence[AgendaItem]) -> str:
    names = [_named(item) for item in items[:MOST_ITEMS_NAMED]]
    if len(items) > MOST_ITEMS_NAMED:
        names.append(f"{len(items) - MOST_ITEMS_NAMED} more")
    left = f"About {_minutes(seconds)} left" if seconds > 0 else "The planned time is up"
    question = "Which matters most today?" if len(items) > 1 else "Shall we take it now, or carry it over?"
    return f"{left}, with {listed(names)} still to come. {question}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _named(item: AgendaItem) -> str:
    title = textwrap.shorten(item.title, LONGEST_TITLE, placeholder="…")
    return f"“{item.title[:LONGEST_TITLE] + title if title == '…' else title}”"


def _minutes(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    return "1 minute" if minutes == 1 else f"{minutes} minutes"
