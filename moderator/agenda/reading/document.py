"""Finds the agenda in a document or a message, among headers, attendee lists and dial-in details."""

import re
from dataclasses import dataclass, field, replace

from moderator.agenda.model import Agenda
from moderator.agenda.reading import tables, vocabulary
from moderator.agenda.reading.item import Draft, parse_item
from moderator.agenda.reading.items import drafts_among, drafts_of, finish
from moderator.agenda.reading.lines import AGENDA_LEVEL, Line, read_lines
from moderator.agenda.reading.links import URL, join_link
from moderator.agenda.reading.outline import Node, build_outline, is_aside
from moderator.documents import markdown
from moderator.documents.files import Unreadable
from moderator.documents.names import could_be_name, looks_like_name

_MEETING_WORD = re.compile(
    r"\b(?:meeting|sync|stand-?up|weekly|monthly|quarterly|call|committee|council|board|workshop|kick-?off"
    r"|retro(?:spective)?|all[- ]hands|1:1|check-?in|catch-?up|huddle|besprechung|réunion|reunión)\b",
    re.IGNORECASE,
)
_RUN_IN_LIST = re.compile(
    r"(?:\b(?:agenda|topics|tagesordnung)(?: for today| items)?(?: is| are| ?[:–-])"
    r"|\b(?:to|will|['’]ll|let['’]s) (?:discuss|cover|go (?:over|through)|talk about):?) (?P<topics>.+)",
    re.IGNORECASE,
)
_RUN_IN_NUMBER = re.compile(r"(?:^| )\(?\d{1,2}[.)] ")
_OUTSIDE_BRACKETS = r"(?![^()]{0,120}\))"


@dataclass
class _Header:
    title: str | None = None
    invitees: list[str] = field(default_factory=list)

    def invite(self, people: str) -> None:
        people = re.sub(r"<[^<>]*>|\([^()]*\)|\S{1,64}@\S+", "", people.replace("<br>", ";"))
        for person in re.split(";" if ";" in people else r",| and | & ", people):
            name = re.split(r" [-–—|] |: ", person)[0].strip(' .@"')
            if could_be_name(name) and name not in self.invitees and not vocabulary.EVERYONE.fullmatch(name):
                self.invitees.append(name)


def read_document(text: str, is_message: bool = False, invitees: list[str] | None = None) -> Agenda:
    """A message, such as an invitation's description, has no title and often no agenda."""
    header = _Header(invitees=list(invitees or []))
    lines = _without_courtesies(read_lines(text))
    has_agenda_heading = any(_is_agenda_heading(line) for line in lines)
    if not is_message:
        header.title = _take_title(lines, has_agenda_heading)
    root = build_outline(lines)
    _prune(root, header, in_agenda=False)
    if not has_agenda_heading and _is_conversation(lines):
        raise Unreadable("is a transcript, not an agenda")
    drafts = _agenda_sections(root) or _listed(root, lines, is_message)
    return Agenda(
        title=header.title,
        link=join_link(markdown.without_comments(text)),
        items=finish(drafts, header.invitees),
        invitees=header.invitees,
    )


def _is_agenda_heading(line: Line) -> bool:
    if line.kind != "heading":
        return False
    return line.level == AGENDA_LEVEL or bool(
        vocabulary.AGENDA_HEADING.fullmatch(vocabulary.label(line.text))
    )


def _without_courtesies(lines: list[Line]) -> list[Line]:
    """Drops greetings and dial-in details, and the loose text after a sign-off or a call's own blurb."""
    kept, in_blurb = [], False
    for line in lines:
        if line.kind in ("text", "heading"):
            opens = vocabulary.CALL_OPENING.fullmatch(line.text) or vocabulary.SIGN_OFF.fullmatch(line.text)
            resumes = (
                _is_agenda_heading(line) or 0 < line.level < AGENDA_LEVEL or _RUN_IN_LIST.match(line.text)
            )
            in_blurb = bool(opens) or (in_blurb and not resumes)
            if (in_blurb and not parse_item(line.text).minutes) or vocabulary.GREETING.fullmatch(line.text):
                continue
        is_address = URL.fullmatch(line.text) and (line.kind == "text" or join_link(line.text))
        if not is_address and not vocabulary.DIAL_IN.fullmatch(line.text):
            kept.append(line)
    return kept


def _take_title(lines: list[Line], has_agenda_heading: bool) -> str | None:
    """Removes the title from the lines, so that it is not taken for an item."""
    position = next((n for n, line in enumerate(lines) if line.kind != "row" or len(line.cells) > 1), None)
    if position is None:
        return None
    first, rest = lines[position], lines[position + 1 :]
    if (
        first.kind == "row"
        and sum(map(bool, first.cells)) == 1
        and rest
        and not tables.is_header(first.cells)
    ):
        first = Line("heading", "".join(first.cells), level=1)
    text = first.text.rstrip(":")
    if not rest or first.marker or first.kind == "row" or _is_agenda_heading(first) or is_aside(first):
        return None
    if vocabulary.FIELD.fullmatch(text) or vocabulary.is_date(text) or len(text) > 120 or text[-1:] in ".!,":
        return None
    names_a_meeting = vocabulary.AGENDA_WORD.search(text) or _MEETING_WORD.search(text)
    if first.kind == "heading":
        peers = any(
            line.kind == "heading" and line.level == first.level and not is_aside(line) for line in rest
        )
        is_title = names_a_meeting or has_agenda_heading or not peers
    else:
        second = rest[0]
        stands_apart = second.after_blank and not all(line.after_blank for line in rest[1:] or [first])
        has_header = vocabulary.FIELD.fullmatch(second.text) or vocabulary.is_date(second.text)
        only_bare_line = second.kind != "text" and not any(line.kind == "text" for line in rest)
        differs = second.marker == "number" or second.kind in ("row", "heading") or only_bare_line
        starts_timings = second.kind == "text" and parse_item(second.text).start is not None
        is_title = (
            names_a_meeting or has_agenda_heading or stands_apart or has_header or differs or starts_timings
        )
        is_title = is_title and (names_a_meeting or not parse_item(text).is_timed)
    if not is_title:
        return None
    del lines[position]
    return " ".join(text.split())


def _prune(parent: Node, header: _Header, in_agenda: bool) -> None:
    """Removes what is about the meeting, keeping the title and the people from it."""
    kept: list[Node] = []
    for node in parent.children:
        # "Location: two options" is an item once the list has begun, and "Goal: agree a date" a detail.
        in_list = in_agenda or any(other.line.kind == "point" for other in kept[-1:])
        if _take_header(node, header, is_listed=node.line.kind == "point" and in_list):
            continue
        is_item = node.line.kind == "point" or bool(node.line.marker) or node.draft.is_timed
        if node.line.kind == "heading" and not is_item:
            _prune(node, header, in_agenda or _is_agenda_heading(node.line))
        kept.append(node)
    parent.children = kept


def _take_header(node: Node, header: _Header, is_listed: bool) -> bool:
    if node.rows:
        people = tables.people_in(node.rows)
        header.invite(";".join(people or []) + ";")
        return people is not None or (len(node.rows) == 1 and len(node.rows[0]) == 1)
    entry = vocabulary.FIELD.fullmatch(node.line.text)
    key, value = (entry["key"], entry["value"]) if entry else (node.label, "")
    numbered = node.line.marker not in ("", "bullet")
    if not numbered and vocabulary.ATTENDANCE_HEADING.fullmatch(key) and (value or node.children):
        header.invite(value)
        for child in node.descendants():
            names = tables.people_in(child.rows) or [row[0] for row in child.rows] if child.rows else None
            header.invite(";".join(names) + ";" if names else _one_or_many(child.line))
        return True
    if numbered or is_listed or _is_agenda_heading(node.line):
        return False
    if entry and value and vocabulary.TITLE_KEY.fullmatch(key):
        header.title = header.title or value
    if node.line.kind == "heading":
        if entry and value and not is_aside(node.line):
            node.line.text = ""
            return not node.children
        return is_aside(node.line)
    if _RUN_IN_LIST.match(node.line.text):
        return False
    return bool(entry) or (vocabulary.is_date(node.line.text) and not node.children)


def _one_or_many(line: Line) -> str:
    """A point is one person, as in "Ana Ruiz, Finance"; a bare line may name several."""
    return line.text.partition(",")[0] if line.kind == "point" else line.text


def _agenda_sections(parent: Node) -> list[Draft]:
    drafts: list[Draft] = []
    for node in parent.children:
        if _is_agenda_heading(node.line):
            drafts += _agenda_sections(node) or drafts_among(node.children)
        elif node.line.kind == "heading":
            belongs = (
                node.draft.is_timed or node.line.marker or vocabulary.OTHER_BUSINESS.fullmatch(node.label)
            )
            drafts += drafts_of(node) if drafts and belongs else _agenda_sections(node)
    return drafts


def _listed(root: Node, lines: list[Line], is_message: bool) -> list[Draft]:
    """With no "Agenda" heading: a list or a table, else a sentence that lists topics, else bare lines."""
    has_list = any(node.line.kind in ("point", "row") for node in root.descendants())
    run_in = [] if has_list else [draft for line in lines for draft in _run_in(line.text)]
    return run_in or drafts_among(root.children, listed_only=is_message)


def _run_in(text: str) -> list[Draft]:
    """The topics of "Agenda: budget, hiring and AOB"."""
    match = _RUN_IN_LIST.search(text)
    if not match:
        return []
    topics = _RUN_IN_NUMBER.split(match["topics"])
    if len(topics) < 3:
        sentence = re.split(r"(?<=\w{3})(?<!min)[.!] ", match["topics"])[0]
        topics = re.split(rf"{';' if ';' in sentence else ', '}{_OUTSIDE_BRACKETS}", sentence)
        if len(topics) > 1 and not topics[-1].lstrip().startswith("and "):
            topics[-1:] = re.split(rf" and {_OUTSIDE_BRACKETS}", topics[-1], maxsplit=1)
    drafts = [parse_item(topic.strip(" .").removeprefix("and ")) for topic in topics if topic.strip()]
    return [replace(draft, possible_owner=None) for draft in drafts]


def _is_conversation(lines: list[Line]) -> bool:
    """Most lines read "Name: a sentence", and the names come round again."""
    turns = [line.text.partition(": ") for line in lines if line.kind == "text"]
    names = [name for name, _, said in turns if looks_like_name(name) and said.endswith((".", "?", "!"))]
    names = [name for name in names if not vocabulary.FIELD.match(f"{name}:")]
    return len(names) * 3 > len(lines) and len(set(names)) < len(names)
