"""When a task is due, in the words that were spoken."""

import re

_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_MONTH = (
    r"(?:January|February|(?-i:March)|April|(?-i:May)|June|July|August|September|October|November|December)"
)
_COUNT = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_ORDINAL = (
    r"(?:\d+(?:st|nd|rd|th)|(?:ten|eleven|twelf|\w+teen|twentie|thirtie)th"
    r"|(?:twenty[- ]|thirty[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th))"
)
_PART = r"(?:morning|afternoon|evening|night|lunchtime|noon|midday)"
_PERIOD = r"(?:week|weekend|month|quarter|year|sprint|term|shift)"
_DAY = (
    rf"(?:(?:(?:next|this) )?{_WEEKDAY}(?: the {_ORDINAL})?(?: {_PART})?(?: (?:next|this) week)?"
    rf"|(?:the day after )?tomorrow(?: {_PART})?|today|tonight|this {_PART}|(?:next|this) {_PERIOD}"
    rf"|(?:the )?(?:{_ORDINAL}|\d+) (?:of )?{_MONTH}|{_MONTH} (?:the )?(?:{_ORDINAL}|\d\d?))"
    rf"(?: at {_COUNT}(?: o'clock| ?[ap]m)?)?"
)
# "The first" is a date only where no noun follows it.
_BARE_DATE = rf"the {_ORDINAL}(?=\s*(?:[,.?!;]|$|(?:and|so|at|if|or|then|please|though|because)\b))"
_END = (
    r"(?:the )?(?:end|start|beginning|middle|close) of (?:the |this |next )?"
    rf"(?:day|play|business|{_PERIOD}|{_MONTH}|{_DAY})"
)
_OCCASION = (
    r"(?:(?:the|our|this|that|next|\w+day's) (?:[\w-]+ ){0,2}?"
    r"(?:meeting|call|session|release|review|launch|stand-?up|weekend|holidays?|deadline|audit|inspection)"
    r"|next time|lunch|launch|go-live|Christmas|Easter|EOD|EOW|month[- ]end"
    r"|we (?:next )?meet(?: again)?|I (?:leave|go))"
)
_HOUR = rf"{_COUNT}(?::\d\d| o'clock| ?[ap]m)(?: {_DAY})?"
_SPAN = rf"(?:{_COUNT}|an?|(?:a )?couple of|(?:a )?few) (?:hour|day|week|fortnight|month)s?"
_DEADLINE = re.compile(
    r"\b(?:(?:by|before|no later than|ahead of|in time for|(?:(?<=give me )|(?<=give us ))(?:un)?till?) "
    rf"(?:{_END}|{_DAY}|{_BARE_DATE}|{_OCCASION}|{_MONTH}|{_PART}|{_HOUR})"
    rf"|(?:with)?in (?:the next )?{_SPAN})\b",
    re.I,
)
# A weekday with nothing before it is a date only at the end of a clause; elsewhere it is a thing's name.
_DATE = re.compile(
    rf"(?<!last )\b(?:(?:(?:first thing|early|later|on|(?:for|at)(?! on)) )+(?:{_END}|{_DAY})|{_END}"
    rf"|(?!{_WEEKDAY}){_DAY}|(?<!the )(?<!and ){_DAY}(?=\s*(?:[,.?!;]|$|'s (?:fine|good|ok)))"
    rf"|on {_BARE_DATE}|first thing|over the weekend|(?:for|at|on) (?:the|our) next (?:meeting|call)"
    r"|(?:(?:straight|right) )?after (?:lunch|(?:the|this) (?:call|meeting)|this(?=[,.]| and)))"
    r"\b(?!'s (?!fine|good|ok))",
    re.I,
)


_ANY_DATE = re.compile(rf"\b(?:{_END}|{_DAY}|{_BARE_DATE}|{_MONTH})\b", re.I)
_AMENDMENT = re.compile(rf"\bmake (?:that|it) (?:on |by )?({_ANY_DATE.pattern})", re.I)


def amended_date(text: str) -> str | None:
    """The new date in "make that Monday"."""
    return found[1] if (found := _AMENDMENT.search(text)) else None


def names_a_date(text: str) -> bool:
    return bool(_ANY_DATE.search(text))


def redated(text: str, date: str) -> str:
    return _ANY_DATE.sub(date, text, count=1)


def due_in(text: str) -> str | None:
    """A deadline ("by Friday") comes before a mere date, which may be that of something else."""
    if deadline := _DEADLINE.search(text):
        return deadline[0]
    dates = _DATE.findall(text)
    return str(dates[-1]) if dates else None
