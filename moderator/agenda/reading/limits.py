"""How large an agenda may be."""

from moderator.agenda.model import Agenda
from moderator.documents.files import Unreadable

MOST_CHARACTERS = 500_000
MOST_LINES = 5_000
LONGEST_LINE = 5_000
MOST_ITEMS = 200
MOST_INVITEES = 2_000
DEEPEST = 20
MOST_VALUES = 20_000
# A TCR file holds its transcript too.
MOST_TCR_VALUES = 2_000_000
LONGEST_ITEM_MINUTES = 24 * 60


def check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise Unreadable(f"is longer than the limit of {MOST_CHARACTERS:,} characters for an agenda")


def check_invitees(count: int) -> None:
    if count > MOST_INVITEES:
        raise Unreadable(f"invites more than the limit of {MOST_INVITEES:,} people")


def check_depth(depth: int) -> None:
    if depth > DEEPEST:
        raise too_deep()


def too_deep() -> Unreadable:
    return Unreadable(f"is nested deeper than the limit of {DEEPEST} levels")


def too_many_values() -> Unreadable:
    return Unreadable(f"expands to more than the limit of {MOST_VALUES:,} values")


def checked(agenda: Agenda) -> Agenda:
    if len(agenda.items) > MOST_ITEMS:
        raise Unreadable(f"has {len(agenda.items):,} agenda items, more than the limit of {MOST_ITEMS}")
    check_invitees(len(agenda.invitees))
    return agenda
