"""Calendar invitations: which occurrence is meant, who is invited, how to join, and any agenda."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import icalendar
import recurring_ical_events
from dateutil.rrule import rrulestr  # type: ignore[import-untyped]
from icalendar.timezone import tzp

from moderator.agenda.model import Agenda
from moderator.agenda.reading import convert
from moderator.agenda.reading.document import read_document
from moderator.agenda.reading.links import addresses, join_link
from moderator.documents.files import Unreadable

MOST_EVENTS = 500
# Each series is stepped through from its first occurrence.
MOST_YEARS_REPEATED = 300
# Widening the search in steps spares a daily meeting a year of occurrences.
SEARCH_DAYS = (8, 70, 800)

# Any 28 years within a century hold every kind of calendar year.
_LAST_YEARS = range(9970, 9942, -1)
_NARROWING_PARTS = ("BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS")
_CALL_PROPERTIES = ("X-MICROSOFT-SKYPETEAMSMEETINGURL", "X-GOOGLE-CONFERENCE", "CONFERENCE", "LOCATION")


def read_invitation(text: str, now: datetime) -> Agenda:
    try:
        # Given text, the library would take a short one for the name of a file.
        calendar = icalendar.Calendar.from_ical(_unpadded(text).encode())
        event = _event_meant(calendar, now)
        start = _moment(event.start)
    except ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError:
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


def _unpadded(text: str) -> str:
    """Editors can pad every line, by as much as the first shows. At a fold, any more is text."""
    lines = text.lstrip().split("\n")
    padding = lines[0][len(lines[0].rstrip()) :]
    return re.sub(
        r"(?<![ \t])[ \t]++$(?!\n[ \t])",
        "",
        "\n".join(line.removesuffix(padding) for line in lines),
        flags=re.MULTILINE,
    )


def _event_meant(calendar: Any, now: datetime) -> Any:
    """The occurrence that is under way or comes next, or else the event that began last."""
    for change in calendar.walk("STANDARD") + calendar.walk("DAYLIGHT"):
        _check_rules(change)
        if any(rule["FREQ"] != ["YEARLY"] for rule in _all(change, "RRULE")):
            raise ValueError("a time zone whose rules are not yearly")
    events = calendar.walk("VEVENT")
    if not events:
        raise Unreadable("is a calendar with no event in it")
    if len(events) > MOST_EVENTS:
        raise Unreadable(f"has more than the limit of {MOST_EVENTS} events")
    for event in events:
        _check_rules(event)
        _place_in_zone(event)
    years = sum(max(0, now.year - event.start.year) * len(_all(event, "RRULE")) for event in events)
    if years > MOST_YEARS_REPEATED:
        raise Unreadable(
            f"has series that have run for more than the limit of {MOST_YEARS_REPEATED} years in all"
        )
    occurrences = recurring_ical_events.of(calendar)
    for days in SEARCH_DAYS:
        coming = occurrences.between(now, now + timedelta(days=days))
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
        # No calendar writes these, and they can take decades of days to step through for each date.
        if rule["FREQ"][0] in ("DAILY", "WEEKLY") and any(part in rule for part in _NARROWING_PARTS):
            raise Unreadable("has a daily or weekly rule that also picks days of the month or year")
        if int(rule.get("INTERVAL", [1])[0]) < 1:
            raise ValueError("a rule that never moves on")
        if not _gives_a_date(rule, event["DTSTART"].dt):
            raise Unreadable("repeats by a rule that no date fits")


def _gives_a_date(rule: Any, start: date) -> bool:
    """The library looks for a date as far as the year 9999, and takes no other bound. So the rule is tried
    from a year shortly before that, whose days fall as those of its own first year do."""
    year = next(year for year in _LAST_YEARS if monthrange(year, 2) == monthrange(start.year, 2))
    endless: Any = icalendar.vRecur(
        {part: value for part, value in rule.items() if part not in ("UNTIL", "COUNT")}
    )
    return any(rrulestr(endless.to_ical().decode(), dtstart=datetime(year, start.month, start.day)))


def _place_in_zone(event: Any) -> None:
    """Outlook on the web names zones as its menus do, and leaves their definitions out."""
    for name in ("DTSTART", "DTEND", "RECURRENCE-ID", "EXDATE"):
        for value in _all(event, name):
            zone_name = value.params.get("TZID")
            for entry in getattr(value, "dts", [value]):
                if zone_name and isinstance(entry.dt, datetime) and not entry.dt.tzinfo:
                    entry.dt = entry.dt.replace(tzinfo=_zone(zone_name))


@cache
def _zone(name: str) -> tzinfo:
    """Reads "(UTC-05:00) Eastern Time (US & Canada)" and "(GMT+10:00) Canberra, Melbourne, Sydney"."""
    cities = {
        key.rpartition("/")[2].replace("_", " "): key for key in sorted(available_timezones()) if "/" in key
    }
    for place in re.split(r", | \(", name.partition(") ")[2]):
        if zone := tzp.timezone(cities.get(place) or place.replace(" Time", " Standard Time") or "?"):
            return zone
    if offset := re.match(r"\(?(?:UTC|GMT) ?([+-]\d\d:?\d\d)", name):
        return datetime.strptime(offset[1], "%z").tzinfo or UTC
    raise Unreadable(f"uses a time zone that it does not define, {name[:60]!r}")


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
