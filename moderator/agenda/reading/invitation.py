"""Calendar invitations: which occurrence is meant, who is invited, how to join, and any agenda."""

from datetime import date, datetime, time, timedelta
from typing import Any

import icalendar
import recurring_ical_events

from moderator.agenda.model import Agenda
from moderator.agenda.reading import convert
from moderator.agenda.reading.document import read_document
from moderator.agenda.reading.links import addresses, join_link
from moderator.documents.files import Unreadable

MOST_EVENTS = 500
# Widening the search in steps spares a daily meeting a year of occurrences.
SEARCH_DAYS = (8, 70, 800)

_CALL_PROPERTIES = ("X-MICROSOFT-SKYPETEAMSMEETINGURL", "X-GOOGLE-CONFERENCE", "CONFERENCE", "LOCATION")


def read_invitation(text: str, now: datetime) -> Agenda:
    try:
        event = _event_meant(icalendar.Calendar.from_ical(text.strip().encode(errors="replace")), now)
        start = _moment(event.start)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise Unreadable("is damaged, cut short or not a calendar invitation") from None
    invitees = _invitees(event)
    description, page = _text(event, "DESCRIPTION"), _text(event, "X-ALT-DESC")
    body = description if description.strip() else page
    written = read_document(convert.from_html(body) if convert.is_html(body) else body, True, invitees)
    places = [_text(event, name) for name in _CALL_PROPERTIES]
    link = join_link("\n".join([*places, description, page, _text(event, "URL")])) or written.link
    return Agenda(
        title=" ".join(_text(event, "SUMMARY").split()) or None,
        link=link or next(iter(addresses("\n".join(places))), None),
        items=written.items,
        start=start,
        invitees=written.invitees,
    )


def _event_meant(calendar: Any, now: datetime) -> Any:
    """The occurrence that is under way or comes next, or else the event that began last."""
    events = calendar.walk("VEVENT")
    if not events:
        raise Unreadable("is a calendar with no event in it")
    if len(events) > MOST_EVENTS:
        raise Unreadable(f"has more than the limit of {MOST_EVENTS} events")
    for event in events:
        _check_rules(event)
    for days in SEARCH_DAYS:
        coming = recurring_ical_events.of(calendar).between(now, now + timedelta(days=days))
        if coming := [event for event in coming if not _is_cancelled(event)]:
            return min(coming, key=lambda event: _moment(event.start))
    if all(map(_is_cancelled, events)):
        raise Unreadable("is an invitation that has been cancelled")
    return max(
        (event for event in events if not _is_cancelled(event)), key=lambda event: _moment(event.start)
    )


def _check_rules(event: Any) -> None:
    for rule in _all(event, "RRULE"):
        times_a_day = [len(rule.get(part, [0])) for part in ("BYHOUR", "BYMINUTE", "BYSECOND")]
        if rule["FREQ"][0] in ("SECONDLY", "MINUTELY", "HOURLY") or times_a_day != [1, 1, 1]:
            raise Unreadable("repeats more often than the limit of once a day")
        if int(rule.get("INTERVAL", [1])[0]) < 1:
            raise ValueError("a rule that never moves on")


def _is_cancelled(event: Any) -> bool:
    return _text(event, "STATUS").upper() == "CANCELLED"


def _moment(start: date) -> datetime:
    """A start without a time zone is in the computer's own."""
    moment = start if isinstance(start, datetime) else datetime.combine(start, time())
    return moment if moment.tzinfo else moment.astimezone()


def _all(event: Any, name: str) -> list[Any]:
    value = event.get(name, [])
    return value if isinstance(value, list) else [value]


def _text(event: Any, name: str) -> str:
    return "\n".join(map(str, _all(event, name))).replace("\xa0", " ").replace("\r", "")


def _invitees(event: Any) -> list[str]:
    names = [
        str(person.params.get("CN") or str(person).partition(":")[2]).strip()
        for person in _all(event, "ORGANIZER") + _all(event, "ATTENDEE")
        if person.params.get("CUTYPE") not in ("ROOM", "RESOURCE")
    ]
    return list(dict.fromkeys(filter(None, names)))
