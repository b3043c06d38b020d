"""Agendas as JSON or YAML, including TCR's files."""

import itertools
import json
import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from moderator.agenda.model import Agenda
from moderator.agenda.reading import limits, vocabulary
from moderator.agenda.reading.document import read_document
from moderator.agenda.reading.item import Draft, parse_item
from moderator.agenda.reading.items import finish
from moderator.agenda.reading.links import join_link
from moderator.documents.files import Unreadable, normal

_LIST_KEY = re.compile(r"(?:agenda ?)?(?:items|topics|points)|agenda|sections|sessions|schedule")
_LINK_KEY = re.compile(r"(?:(?:join|meeting|call|video) ?)?(?:link|url)|location")


def read_json(text: str) -> Agenda:
    if text.count(",") > limits.MOST_TCR_VALUES:
        raise limits.too_many_values()
    try:
        data = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"is not valid JSON at line {error.lineno}: {error.msg.removesuffix(' at')}"
        ) from None
    except RecursionError:
        raise limits.too_deep() from None
    except ValueError:
        raise Unreadable("holds a number that is too long") from None
    return _any_agenda(data)


def read_yaml(text: str) -> Agenda:
    try:
        _check_expansion(text)
        # This loader leaves every value as text. The others read 10:30 as 630, and "No" as false.
        data = yaml.load(text, Loader=yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds a character that is not allowed"
        raise Unreadable(
            f"is not valid YAML{f' at line {mark.line + 1}' if mark else ''}: {problem}"
        ) from None
    return _any_agenda(data)


def _any_agenda(data: Any) -> Agenda:
    return _tcr_agenda(data) or _agenda(_as_text(data, itertools.count()))


def _check_expansion(text: str) -> None:
    """Counts values as they would be with every alias written out, before building any."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    count = 0
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            limits.check_depth(len(opened))
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = count - before
        if count > limits.MOST_VALUES:
            raise limits.too_many_values()


def _as_text(data: Any, counter: Iterator[int], depth: int = 0) -> Any:
    """The same data with every value as text, and keys such as timeBox and time_box as "time box"."""
    limits.check_depth(depth)
    if next(counter) >= limits.MOST_VALUES:
        raise limits.too_many_values()
    if isinstance(data, dict):
        merged = data["<<"] | data if isinstance(data.get("<<"), dict) else data
        return {
            _line(key): _as_text(value, counter, depth + 1) for key, value in merged.items() if key != "<<"
        }
    if isinstance(data, list):
        return [_as_text(value, counter, depth + 1) for value in data]
    return "" if data in (None, "null", "~") else _line(data)


def _line(value: Any) -> str:
    text = str(value).strip()
    if len(text) > limits.LONGEST_LINE:
        raise Unreadable(f"has a value longer than the limit of {limits.LONGEST_LINE:,} characters")
    return normal(text)


def _key(key: str) -> str:
    return re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", key).lower().strip()


def _tcr_agenda(data: Any) -> Agenda | None:
    """{source: {meeting: {"metadata": …, "topics": {text: …}}}}, with or without the outer two levels."""
    candidates = [(None, data)]
    meetings = []
    for _ in range(3):
        mappings = [(name, value) for name, value in candidates if isinstance(value, dict)]
        meetings += [(name, value["topics"]) for name, value in mappings if _is_tcr_meeting(value)]
        candidates = [entry for _, value in mappings for entry in value.items()]
    if len(meetings) > 1:
        raise Unreadable(f"holds {len(meetings):,} TCR meetings; an agenda is one of them")
    if not meetings:
        return None
    name, topics = meetings[0]
    # When a topic was discussed gives its place, but is no plan of how long it should take.
    titles = sorted(topics, key=lambda title: _tcr_start(topics[title]))
    return Agenda(title=name and _line(name), items=finish([Draft(_line(title)) for title in titles], []))


def _is_tcr_meeting(value: dict[str, Any]) -> bool:
    topics = value.get("topics")
    return isinstance(topics, dict) and any(
        isinstance(topic, dict) and ("topic_start_s" in topic or "transcripts" in topic)
        for topic in topics.values()
    )


def _tcr_start(topic: Any) -> float:
    """A topic that was never discussed starts at -1, and goes last."""
    try:
        start = float(topic["topic_start_s"])
    except KeyError, TypeError, ValueError, OverflowError:
        return math.inf
    return start if start >= 0 else math.inf


def _agenda(data: Any) -> Agenda:
    if isinstance(data, list):
        return Agenda(items=finish(_drafts(data), []))
    if not isinstance(data, dict):
        return read_document(data)
    fields = {_key(key): value for key, value in data.items()}
    listed = _first(fields, _LIST_KEY)
    if isinstance(listed, dict) and _first({_key(key): value for key, value in listed.items()}, _LIST_KEY):
        return _agenda({key: value for key, value in fields.items() if value is not listed} | listed)
    if listed is None:
        wrapped = next(iter(data.values())) if len(data) == 1 else None
        if isinstance(wrapped, dict):
            return _agenda(wrapped)
        if not data or not all(
            isinstance(v, str) and Draft().take_field("duration", v) for v in data.values()
        ):
            raise Unreadable('holds no agenda: it has no list under "items", "agenda" or "topics"')
        return Agenda(items=finish(_drafts(data), []))
    invitees = _names(_first(fields, vocabulary.ATTENDANCE_HEADING))
    title, link = _first(fields, vocabulary.TITLE_KEY), _first(fields, _LINK_KEY)
    return Agenda(
        title=title if isinstance(title, str) else None,
        link=join_link("\n".join([f"Join: {link}", *(v for v in fields.values() if isinstance(v, str))])),
        items=read_document(f"Agenda:\n{listed}").items
        if isinstance(listed, str)
        else finish(_drafts(listed), invitees),
        invitees=invitees,
    )


def _first(fields: dict[str, Any], key: re.Pattern[str]) -> Any:
    return next((value for name, value in fields.items() if value and key.fullmatch(name)), None)


def _names(people: Any) -> list[str]:
    if isinstance(people, dict):
        return _names(people.get("name"))
    if isinstance(people, list):
        return [
            name for person in people for name in ([person] if isinstance(person, str) else _names(person))
        ]
    return [name.strip() for name in re.split("[,;]", people or "") if name.strip()]


def _drafts(entries: Any) -> list[Draft]:
    if isinstance(entries, str):
        return [parse_item(entries)]
    if isinstance(entries, list):
        return [draft for entry in entries for draft in _drafts(entry)]
    fields = {_key(key): value for key, value in entries.items()}
    for pattern in (vocabulary.ITEM_KEY, re.compile("name|label"), re.compile("description|summary")):
        for key, title in fields.items():
            if pattern.fullmatch(key) and isinstance(title, str) and title and not title.isdigit():
                return _item(title, {name: value for name, value in fields.items() if name != key})
    if any(key == "title" or Draft().take_field(key, "5") for key in fields):
        raise Unreadable('has an item with no "title"')
    return [draft for title, value in entries.items() for draft in _titled(title, value)]


def _titled(title: str, value: Any) -> list[Draft]:
    """An entry such as "Budget: 10", "Budget: [Q3, Q4]" or "Budget: {owner: Ana}"."""
    if isinstance(value, dict):
        return _item(title, {_key(key): field for key, field in value.items()})
    if isinstance(value, list):
        return _item(title, {"details": value})
    if Draft().take_field("duration", value):
        return _item(title, {"duration": value})
    return [parse_item(f"{title}: {value}")]


def _item(title: str, fields: dict[str, Any]) -> list[Draft]:
    draft = parse_item(title)
    for key, value in fields.items():
        if vocabulary.DETAILS_KEY.fullmatch(key) or _LIST_KEY.fullmatch(key):
            nested = [] if isinstance(value, str) else _drafts(value)
            if not _first(fields, vocabulary.DURATION_KEY) and _has_timed_mappings(value, nested):
                return nested
            draft.details += _texts(value)
        elif value not in ("", "0", [], {}):
            text = value if isinstance(value, str) else ", ".join(_names(value))
            is_length = vocabulary.DURATION_KEY.fullmatch(key) and re.search(r"\d", text)
            if not draft.take_field(key, text) and is_length:
                raise Unreadable(
                    f"has a length or time that cannot be read, {text[:40]!r}, under {draft.title[:40]!r}"
                )
    return [draft]


def _has_timed_mappings(value: Any, drafts: list[Draft]) -> bool:
    return not all(isinstance(entry, str) for entry in value) and any(draft.is_timed for draft in drafts)


def _texts(value: Any) -> list[str]:
    if isinstance(value, str):
        return [line.strip().removeprefix("- ") for line in value.splitlines()]
    if isinstance(value, list):
        return [text for entry in value for text in _texts(entry)]
    return [text for draft in _drafts(value) for text in (draft.title, *draft.details)]
