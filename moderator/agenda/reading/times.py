"""Durations and times of day in their many spellings."""

import re

from moderator.agenda.reading.limits import LONGEST_ITEM_MINUTES

_NUMBER_WORDS = {
    **{"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7},
    **{"eight": 8, "nine": 9, "ten": 10, "twelve": 12, "fifteen": 15, "twenty": 20, "twenty-five": 25},
    **{"thirty": 30, "forty": 40, "forty-five": 45, "fifty": 50, "sixty": 60, "ninety": 90},
    **{"half an": 0.5, "half": 0.5, "quarter of an": 0.25, "½": 0.5, "1½": 1.5, "1/2": 0.5},
}
_NUMBER = r"\d{1,4}(?:[.,]\d{1,2})?"
_AMOUNT = rf"(?:{_NUMBER} ?(?:[-–—]|to) ?)?(?:1?½|1/2|{_NUMBER}|(?:{'|'.join(_NUMBER_WORDS)})(?=[ -]))"
_HOURS = r"(?:hours?|hrs?|h|std|stunden?|heures?|horas?)"
_MINUTES = r"(?:minut(?:es?|en|os?|i)|mins?|mn|m|мин(?:ут[аы]?)?|分[钟鐘]?|['’′])"
_ABOUT = r"(?:(?:about|approx\.?|approximately|around|ca\.?|max\.?|up to|[~≈≤<]) ?)?"

_PARTS = re.compile(
    rf"{_ABOUT}(?:(?P<hours>{_AMOUNT})[ -]?{_HOURS}\.?(?: ?(?:and )?(?P<more>\d\d?)(?: ?{_MINUTES})?)?"
    rf"|(?P<minutes>{_AMOUNT})[ -]?{_MINUTES}(?: ?(?P<rest>\d\d?) ?s(?:ec)?)?"
    rf"|(?P<seconds>{_AMOUNT}) ?(?:seconds?|secs?))(?!\w)\.?(?: (?:max|total|approx)\b\.?)?",
    re.IGNORECASE,
)
DURATION = "(?i:" + re.sub(r"\?P<\w+>", "?:", _PARTS.pattern) + ")"
# Spreadsheets export a number as it is formatted: 7.500, .5 or 1.00E+01.
_BARE_NUMBER = re.compile(
    rf"{_ABOUT}(?:{_NUMBER} ?[-–] ?)?(\+?(?:\d*+[.,])?\d++(?:e[+-]?\d++)?)", re.IGNORECASE
)

_HALF = r" ?[AaPp]\.?[Mm]\b\.?"
# With a dot, only round times count, because 1.10 is more often the number of an item.
_CLOCK = (
    rf"(?:[012]?\d(?:[:.][0-5]\d(?::00)?)?{_HALF}|[012]?\d:[0-5]\d(?::00)?|(?:0\d|[7-9]|1\d|2[0-3])[.h][0-5][05])"
    r"(?: Uhr)?(?![\w%])"
)
_UNTIL = r" ?(?:[-–—]{1,2}>?|→|to|until|bis) ?"
_COMPACT = r"[012]\d[0-5][05]"
CLOCK_RANGE = (
    rf"(?:[01]?\d[-–]\d\d?:[0-5]\d\b(?! ?[AaPp]\.?[Mm]\b)|\d\d?:[0-5]\d[-–][01]?\d(?= (?![AaPp]\.?[Mm]\b)|$)"
    rf"|(?:{_CLOCK}|[01]?\d(?:\.[0-5]\d)?(?={_UNTIL}[01]?\d(?:[:.]\d\d)?{_HALF}))(?:{_UNTIL}{_CLOCK})?"
    rf"|(?!20\d\d{_UNTIL}20){_COMPACT}{_UNTIL}{_COMPACT}\b)"
)
_CLOCK_PARTS = re.compile(r"(\d\d?)[:.h]?(\d\d)?(?::00)? ?(?:([ap])\.?m)?", re.IGNORECASE)

DAY = 24 * 60


def duration(text: str) -> float | None:
    """The minutes in "5m", "1 h 30" or "half an hour". Of a range, the upper end."""
    match = _PARTS.fullmatch(text.strip())
    if not match:
        return None
    hours, more, minutes, rest, seconds = (_amount(part) for part in match.groups())
    return _plausible(hours * 60 + more + minutes + (rest + seconds) / 60)


def stated_duration(text: str, in_hours: bool = False) -> float | None:
    """Where a column or key says that this is a duration, also a bare number, 0:15 or PT15M."""
    text = text.strip()
    if match := _BARE_NUMBER.fullmatch(text):
        return _plausible(float(match[1].replace(",", ".")) * (60 if in_hours else 1))
    if match := re.fullmatch(r"(0?[0-4]):([0-5]\d)(?::([0-5]\d))?", text):
        return _plausible(int(match[1]) * 60 + int(match[2]) + int(match[3] or 0) / 60)
    return duration(text.removeprefix("PT"))


def _plausible(minutes: float) -> float | None:
    return round(minutes, 2) if 0 < minutes <= LONGEST_ITEM_MINUTES else None


def _amount(text: str | None) -> float:
    if not text:
        return 0
    return _NUMBER_WORDS.get(text.lower()) or sum(
        float(number.replace(",", ".")) for number in re.findall(_NUMBER, text)[-1:]
    )


def clock_range(text: str) -> tuple[int, int | None] | None:
    """The start, and the end if there is one, in minutes after midnight."""
    if not re.fullmatch(CLOCK_RANGE, text.strip()):
        return None
    times = [
        (int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)) * 60 + int(minute or 0)
        for hour, minute, half in _CLOCK_PARTS.findall(text)
    ]
    return times[0], times[1] if len(times) > 1 else None


def minutes_between(start: int, end: int) -> float | None:
    """People leave out AM and PM, so 12:30 to 1:00 is half an hour. A longer gap is a new day."""
    minutes = (end - start) % (DAY // 2)
    return minutes if 0 < minutes <= 8 * 60 else None
