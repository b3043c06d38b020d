"""Finds the agenda in a document or a message, among headers, attendee lists and dial-in details."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from moderator.agenda.model import Agenda
from moderator.agenda.reading import limits, tables, vocabulary
from moderator.agenda.reading.item import Draft, is_attribute, parse_item
from moderator.agenda.reading.items import drafts_among, drafts_of, finish
from moderator.agenda.reading.lines import AGENDA_LEVEL, Line, read_lines
from moderator.agenda.reading.links import URL, join_link
from moderator.agenda.reading.outline import Node, build_outline, is_agenda_heading, is_aside
from moderator.agenda.reading.title import take_title
from moderator.documents import files, markdown
from moderator.documents.names import could_be_name
from moderator.sources.formats.dialogue import read_dialogue

_RUN_IN_LIST = re.compile(
    r"(?:\b(?:agenda|topics|tagesordnung)(?: for today| items)?(?: is| are| ?[:–-])"
    r"|\b(?:to|will|['’]ll|let['’]s) (?:discuss|cover|go (?:over|through)|talk about):?) (?P<topics>.+)",
    re.IGNORECASE,
)
_RUN_IN_NUMBER = re.compile(r"(?:^| )\(?\d{1,2}[.)] ")
_FRONT_MATTER = re.compile(r"---\n([a-z_]+:.*\n(?:.+\n){0,40}?)---\n")
# Teams writes its blurb between rules, in the organiser's language.
_TEAMS_BLURB = re.compile(r"^_{20,}+\s{0,20}.{0,40}Microsoft Teams", re.MULTILINE)
_EARLIER_MESSAGE = re.compile(
    r"^(?:On .{5,200} wrote:|-+ ?Original Message ?-+)$|\n(?=From: .+\nSent: )", re.MULTILINE
)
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
                limits.check_invitees(len(self.invitees))


def read_document(text: str, is_message: bool = False, invitees: list[str] | None = None) -> Agenda:
    """A message, such as an invitation's description, has no title and often no agenda."""
    header = _Header(invitees=list(invitees or []))
    lines = _without_courtesies(read_lines(_prepared(text, is_message)))
    has_agenda_heading = any(is_agenda_heading(line) for line in lines)
    if _is_running_record(lines):
        raise files.Unreadable(
            "holds the agendas and notes of several meetings; copy out the one that you need"
        )
    if not is_message:
        header.title = take_title(lines)
    root = build_outline(lines)
    _prune(root, header, in_agenda=False)
    if not is_message and not has_agenda_heading and _is_conversation(text):
        raise files.Unreadable("is a transcript, not an agenda")
    drafts = _agenda_sections(root) or _listed(root, lines, is_message)
    return Agenda(
        title=header.title,
        link=join_link(markdown.without_comments(text)),
        items=finish(drafts, header.invitees),
        invitees=header.invitees,
    )


def _prepared(text: str, is_message: bool) -> str:
    text = "\n".join(
        line.rstrip(" ") for line in files.split_lines(text, limits.MOST_LINES, limits.LONGEST_LINE)
    ).strip("\n")
    if front_matter := _FRONT_MATTER.match(text):
        fields = [
            line.replace('"', "") for line in front_matter[1].splitlines() if vocabulary.FIELD.match(line)
        ]
        text = "\n".join([*fields, "", text[front_matter.end() :]])
    reply, *quoted = _EARLIER_MESSAGE.split(text, maxsplit=1)
    if quoted:
        text = reply if any(line.kind == "point" for line in read_lines(reply)) else reply + quoted[0]
    if teams := _TEAMS_BLURB.search(text):
        text = text[: teams.start()] + text[teams.end() :].rpartition("_" * 20)[2].lstrip("_")
    if "\n" not in text.strip() and not _RUN_IN_LIST.search(text):
        # What is typed on one line is a list even without "Agenda:" before it.
        is_numbered = len(_RUN_IN_NUMBER.findall(text)) > 1
        is_list = re.fullmatch(r"[^\W\d].*[^.!]", text.strip()) and re.search(
            r"[,;] ", parse_item(text).title
        )
        return f"Agenda: {text}" if is_numbered or (is_list and not is_message) else text
    return text


def _without_courtesies(lines: list[Line]) -> list[Line]:
    """Drops greetings and dial-in details, and the loose text after a sign-off or a call's own blurb."""
    kept, in_blurb = [], False
    for line in lines:
        if line.kind in ("text", "heading"):
            signs_off = vocabulary.SIGN_OFF.fullmatch(line.text) and (line.after_blank or "," in line.text)
            opens = signs_off or vocabulary.CALL_OPENING.fullmatch(line.text)
            resumes = (
                is_agenda_heading(line) or 0 < line.level < AGENDA_LEVEL or _RUN_IN_LIST.match(line.text)
            )
            in_blurb = bool(opens) or (in_blurb and not resumes)
            is_blurb = (
                in_blurb and not parse_item(line.text).minutes and not vocabulary.FIELD.match(line.text)
            )
            if is_blurb or vocabulary.GREETING.fullmatch(line.text):
                continue
        is_address = URL.fullmatch(line.text) and (line.kind == "text" or join_link(line.text))
        if not is_address and not vocabulary.DIAL_IN.fullmatch(line.text):
            kept.append(line)
    return kept


def _prune(parent: Node, header: _Header, in_agenda: bool) -> None:
    """Removes what is about the meeting, keeping the title and the people from it."""
    kept: list[Node] = []
    for node in parent.children:
        # "Location: two options" is an item once the list has begun, and "Goal: agree a date" a detail.
        in_list = in_agenda or any(other.line.kind == "point" for other in kept[-1:])
        describes_topic = parent.line.level > 0 and not node.children and is_attribute(node.line.text)
        if (
            not describes_topic
            and not _is_subheading_topic(node, parent)
            and _take_header(node, header, is_listed=node.line.kind == "point" and in_list)
        ):
            continue
        is_item = node.line.kind == "point" or bool(node.line.marker) or node.draft.is_timed
        if node.line.kind == "heading" and not is_item:
            _prune(node, header, in_agenda or is_agenda_heading(node.line))
        kept.append(node)
    parent.children = kept


def _is_subheading_topic(node: Node, parent: Node) -> bool:
    is_subheading = 1 < parent.line.level < node.line.level < AGENDA_LEVEL and is_agenda_heading(parent.line)
    if not is_subheading or not vocabulary.TOPIC_LIKE_ASIDE.fullmatch(node.label):
        return False
    return not any(child.line.kind in ("point", "row") for child in parent.children)


def _take_header(node: Node, header: _Header, is_listed: bool) -> bool:
    if node.rows:
        people = tables.people_in(node.rows)
        header.invite(";".join(people or []) + ";")
        return people is not None
    entry = vocabulary.FIELD.fullmatch(node.line.text)
    key, value = (entry["key"], entry["value"]) if entry else (node.label, "")
    numbered = node.line.marker not in ("", "bullet")
    could_be_topic = numbered or (node.line.kind == "point" and is_listed)
    if not could_be_topic and vocabulary.ATTENDANCE_HEADING.fullmatch(key) and (value or node.children):
        header.invite(value)
        for child in node.descendants():
            names = tables.people_in(child.rows) or [row[0] for row in child.rows] if child.rows else None
            header.invite(";".join(names) + ";" if names else _one_or_many(child.line))
        return True
    if numbered or is_listed or is_agenda_heading(node.line):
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
        if is_agenda_heading(node.line):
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
        if (len(topics) > 1 or ") and " in sentence) and not topics[-1].lstrip().startswith("and "):
            topics[-1:] = re.split(rf" and {_OUTSIDE_BRACKETS}", topics[-1], maxsplit=1)
    drafts = [parse_item(topic.strip(" .").removeprefix("and ")) for topic in topics if topic.strip()]
    return [replace(draft, possible_owner=None) for draft in drafts]


def _is_running_record(lines: list[Line]) -> bool:
    """Some teams add each meeting at the top of one document, and some at the bottom."""
    headings = (
        is_agenda_heading(line)
        for line in lines
        if is_agenda_heading(line)
        or (line.kind != "point" and vocabulary.RECORD.fullmatch(vocabulary.label(line.text)))
    )
    turns = [is_agenda for is_agenda, _ in groupby(headings)]
    return sum(turn == (True, False) for turn in pairwise(turns)) > 1


def _is_conversation(text: str) -> bool:
    """Most of the text is sentences, said in turn by people who come round again."""
    try:
        cues = read_dialogue(text.split("\n"), is_markdown=False)
    except files.Unreadable:
        return False
    sentences = [cue for cue in cues if cue.text.endswith((".", "?", "!", "…"))]
    spoken = sum(len(cue.text) for cue in cues)
    takes_turns = 1 < len({cue.speaker for cue in cues}) < len(cues)
    return takes_turns and len(sentences) * 2 > len(cues) and spoken * 3 > len(text)
