"""One line of an agenda, taken apart into its title, length, owner and time of day."""

import re
from dataclasses import dataclass, field

from moderator.agenda.reading import times, vocabulary
from moderator.agenda.reading.links import URL
from moderator.agenda.reading.times import CLOCK_RANGE, DURATION
from moderator.documents.names import could_be_name, looks_like_name

_SEPARATOR = r"(?: [-–—|/·•]{1,2} |[—\t]|\.{3,}+|…++)"
_FULL_WIDTH = str.maketrans("（）", "()")
_EDGES = " \t-–—:|,;·•"
_BRACKETS = re.compile(r" ?(?:\(([^()]{1,120})\)|\[([^\[\]]{1,120})\])")
_INSIDE_BRACKETS = re.compile(r"(, |,(?!\d)|; ?| [-–—|/·] )")
_LEADING_CLOCK = re.compile(rf"({CLOCK_RANGE})(?: (?:UTC|GMT|BST|CES?T|[ECMP][SD]?T)\b)?")
_LEADING_DURATION = re.compile(rf"({DURATION})(?={_SEPARATOR}|:| (?P<initial>\w))")
_TRAILING_DURATION = re.compile(rf"(?P<gap>[,:;] ?| for |[ –-])(?<!\d[-–,])(?P<length>{DURATION})$")
# "Cut the build to 5 minutes" and "Approve the May 12 minutes" do not say how long the item is.
_BEFORE_A_QUANTITY = re.compile(
    rf"\b(?:to|of|in|under|over|than|from|by|at|the|every|last|first|within|{vocabulary.MONTH})$",
    re.IGNORECASE,
)
_TRAILING_CLOCK = re.compile(rf"(?:{_SEPARATOR}|[:,] ) ?(?P<clock>{CLOCK_RANGE})$")
_KEYED = re.compile(r"([^\W\d][\w ().]{0,24}?) ?[:=] ?(.+)|((?i:led|presented|owned) by) (.+)")
_TRAILING_OWNER = re.compile(
    r"[,.]? (?:(?i:(?:owner|lead|presenter|speaker): ?|(?:led|presented) by )([^:]{1,60})"
    r"|(@\w[\w.-]{0,40}(?: [^\W\d][\w'’-]{1,40}){0,2}))$"
)
_AND = re.compile(r", ?| ?[/&+] ?| and ")


@dataclass
class Draft:
    """An item as far as its own line tells. A `possible_owner` needs the other items to confirm it."""

    title: str = ""
    minutes: float | None = None
    owner: str | None = None
    details: list[str] = field(default_factory=list)
    start: int | None = None
    possible_owner: str | None = None
    bracketed_owner: bool = False

    @property
    def is_timed(self) -> bool:
        return self.minutes is not None or self.start is not None

    def keep_title_whole(self) -> None:
        """Where owners have a column or key of their own, "Venue (Lisbon)" does not name one."""
        if self.bracketed_owner:
            self.title, self.owner, self.bracketed_owner = f"{self.title} ({self.owner})", None, False
        self.possible_owner = None

    def take_time(self, text: str) -> bool:
        if clock := times.clock_range(text):
            self.start, end = clock
            if end is not None:
                self.minutes = self.minutes or times.minutes_between(self.start, end)
            return True
        minutes = times.duration(text)
        self.minutes = minutes or self.minutes
        return minutes is not None

    def take_field(self, key: str, value: str) -> bool:
        """Reads the likes of "Owner" and "Priya", from a line, a table's cell or a mapping."""
        key, value = vocabulary.label(key), value.strip()
        if vocabulary.OWNER_KEY.fullmatch(key):
            self.keep_title_whole()
            if re.search(r"\w", value) and not vocabulary.PLACEHOLDER.fullmatch(value):
                self.owner = value.removeprefix("@")
            return True
        if not vocabulary.DURATION_KEY.fullmatch(key):
            return False
        is_clock = ":" in value and key.lower() in ("time", "start", "start time", "when", "slot", "zeit")
        in_hours = bool(vocabulary.HOURS_KEY.search(key))
        if not is_clock and (minutes := times.stated_duration(value, in_hours)):
            self.minutes = minutes
            return True
        # A cell such as "10:00 (15 min)" holds two times, and both are wanted.
        taken = [self.take_time(part) for part in re.split(r" ?[()]", value)]
        return any(taken)

    def take_attribute(self, text: str) -> bool:
        keyed = _KEYED.fullmatch(text.strip())
        return self.take_time(text) or bool(keyed and self.take_field(*filter(None, keyed.groups())))


def is_attribute(text: str) -> bool:
    """True of "Owner: Ana" and "10 min", which describe an item and are not one."""
    return Draft().take_attribute(text)


def parse_item(text: str) -> Draft:
    draft = Draft()
    text = re.sub(r"(?<! ) {3,}+", "\t", text.strip().translate(_FULL_WIDTH))
    text = _take_leading(draft, text)
    text = _take_brackets(draft, text)
    text = _take_after_commas(draft, text)
    text = _take_trailing(draft, text)
    draft.title = " ".join(text.split()).strip(_EDGES)
    return draft


def are_people(text: str) -> bool:
    if vocabulary.EVERYONE.fullmatch(text) or re.fullmatch(r"@\w[\w.-]*", text):
        return True
    names = _AND.split(text)
    return not vocabulary.NOT_A_PERSON.fullmatch(text) and all(
        (looks_like_name(name.removeprefix("@")) and len(name.split()) <= 4)
        or vocabulary.EVERYONE.fullmatch(name)
        for name in names
    )


def _take_leading(draft: Draft, text: str) -> str:
    if (clock := _LEADING_CLOCK.match(text)) and not text.startswith("1:1") and draft.take_time(clock[1]):
        text = text[clock.end() :].lstrip(_EDGES)
    if length := _LEADING_DURATION.match(text):
        # "24h support" and "5 minute rule" are titles.
        in_title = length["initial"] and (length["initial"].islower() or re.search(r"h$|M$|-|te$", length[1]))
        if (not in_title or length[1].endswith((" min", " mins"))) and draft.take_time(length[1]):
            text = text[length.end() :].lstrip(_EDGES)
    return text


def _take_brackets(draft: Draft, text: str) -> str:
    def remainder(brackets: re.Match[str]) -> str:
        inside = (brackets[1] or brackets[2]).strip()
        parts = _INSIDE_BRACKETS.split(inside)[::2]
        others = (
            [] if draft.take_time(inside) else [p.strip() for p in parts if not _take_part(draft, p.strip())]
        )
        if len(others) == len(parts):
            return brackets[0]
        people = [part for part in others if are_people(part) or _is_lower_case_name(part)]
        draft.owner = draft.owner or ", ".join(people).removeprefix("@") or None
        draft.details += [part for part in others if part and part not in people]
        return ""

    return _BRACKETS.sub(remainder, text)


def _take_part(draft: Draft, part: str) -> bool:
    if draft.take_attribute(part):
        return True
    # As in "(Priya 10 min)", "(Priya: 10 min)" and "(15m on the last day)".
    if (match := _TRAILING_DURATION.search(part)) and are_people(rest := part[: match.start()].strip(_EDGES)):
        draft.owner = rest
        return draft.take_time(match["length"])
    if (match := _LEADING_DURATION.match(part)) and draft.take_time(match[1]):
        rest = part[match.end() :].strip(_EDGES).removeprefix("with ")
        if are_people(rest):
            draft.owner = rest
        elif rest:
            draft.details.append(rest)
        return True
    return False


def _is_lower_case_name(text: str) -> bool:
    return text.isalpha() and could_be_name(text) and not vocabulary.NOT_A_PERSON.fullmatch(text)


def _take_after_commas(draft: Draft, text: str) -> str:
    """As in "Rota, Ana, 10 min" and "Rota, 10 min, Ana"."""
    title, *rest = text.rsplit(", ", 2)
    for length, name in (rest, rest[::-1]) if len(rest) == 2 else ():
        if are_people(name) and draft.take_time(length):
            draft.owner = name
            return title
    return text


def _take_trailing(draft: Draft, text: str) -> str:
    """Works back from the end of the line, for as long as it finds a length or an owner there."""
    for _ in range(4):
        text = text.strip(_EDGES)
        separators = list(re.finditer(_SEPARATOR, text))
        head, tail = (
            (text[: separators[-1].start()], text[separators[-1].end() :]) if separators else ("", "")
        )
        if (clock := _TRAILING_CLOCK.search(text)) and draft.take_time(clock["clock"]):
            text = text[: clock.start()]
        elif head and draft.take_attribute(tail.strip(_EDGES)):
            text = head
        elif (rest := _take_trailing_duration(draft, text) or _take_trailing_owner(draft, text)) is not None:
            text = rest
        elif head and _ends_in_time(head):
            text = head
            _take_remark(draft, tail.strip())
        else:
            break
    if not draft.owner and (
        match := re.search(rf"(?:{_SEPARATOR}|[,:] )([^-–—|:\t]{{1,60}}(?:-\w{{1,30}})?)$", text)
    ):
        name = match[1].strip()
        draft.possible_owner = name if are_people(name) and not URL.search(text) else None
    return text


def _take_remark(draft: Draft, text: str) -> None:
    """What follows an item's length is its owner, as in "Finance team", or else a detail."""
    is_group = len(text.split()) == 2 and text[0].isupper() and not vocabulary.NOT_A_PERSON.fullmatch(text)
    if not draft.owner and (are_people(text) or is_group or _is_lower_case_name(text)):
        draft.owner = text
    else:
        draft.details.append(text)


def _ends_in_time(text: str) -> bool:
    last = re.split(_SEPARATOR, text)[-1].strip(_EDGES)
    return Draft().take_time(last) or _take_trailing_duration(Draft(), last) is not None


def _take_trailing_duration(draft: Draft, text: str) -> str | None:
    match = _TRAILING_DURATION.search(text, max(0, len(text) - 60))
    if not match or draft.minutes:
        return None
    rest, minutes = text[: match.start()], times.duration(match["length"])
    if match["gap"] in " -–" and (_BEFORE_A_QUANTITY.search(rest) or (minutes or 0) > 180 or text[-1] == "M"):
        return None
    draft.minutes = minutes
    return rest if minutes else None


def _take_trailing_owner(draft: Draft, text: str) -> str | None:
    if draft.owner:
        return None
    if (match := _TRAILING_OWNER.search(text)) and are_people(name := (match[1] or match[2]).rstrip(".")):
        draft.owner = name.removeprefix("@")
        return text[: match.start()]
    for brackets in _BRACKETS.finditer(text):
        name = (brackets[1] or brackets[2]).strip()
        # In round brackets, capitals are more often an abbreviation than somebody's initials.
        abbreviation = (
            brackets[1] and name.isupper() and len(name) > 2 and not vocabulary.EVERYONE.fullmatch(name)
        )
        if brackets.start() and brackets.end() == len(text) and are_people(name) and not abbreviation:
            draft.owner, draft.bracketed_owner = name.removeprefix("@"), True
            return text[: brackets.start()]
    return None
