"""Chooses which parts of an outline are the items, and which are their details."""

import re
from dataclasses import replace
from itertools import pairwise

from moderator.agenda.model import AgendaItem
from moderator.agenda.reading import tables, times, vocabulary
from moderator.agenda.reading.item import Draft, is_attribute, parse_item
from moderator.agenda.reading.links import URL
from moderator.agenda.reading.outline import Node, is_agenda_heading

LONGEST_BARE_ITEM_WORDS = 14

_NAME_FIRST = re.compile(r"\[([^\[\]]+)\]:? |([^:]+): ")
_BARE_MINUTES = re.compile(r" [(\[]([1-9]\d?)[)\]]$|(?::| [-–]) ([1-9]\d?)$")


def drafts_among(nodes: list[Node], listed_only: bool = False) -> list[Draft]:
    """The items among siblings. Bare lines count only where there is no list and no table."""
    nodes = [node for node in nodes if node.line.kind == "point" or not is_attribute(node.line.text)]
    listed = any(node.line.kind in ("point", "row") for node in nodes)
    topics = [node for node in nodes if _heads_a_topic(node)]
    bare = [node for node in nodes if node.line.kind == "text" and not node.children]
    bare_lines_count = not listed and _is_bare_list(bare, has_topics=bool(topics), listed_only=listed_only)
    drafts: list[Draft] = []
    for node, following in pairwise([*nodes, None]):
        if node is None or _opens_a_session(node, following):
            continue
        if node.rows:
            drafts += tables.read_table(node.rows)
        elif (
            node.line.kind == "point"
            or node.draft.is_timed
            or (
                node in topics
                and (len(topics) > 1 or (drafts and node.line.kind == "heading") or bare_lines_count)
            )
        ):
            drafts += drafts_of(node)
        elif node.children:
            drafts += drafts_among(node.children, listed_only)
        elif bare_lines_count and _is_phrase(node.line.text):
            drafts += drafts_of(node)
        elif drafts and node.line.kind == "text" and following and following.line.marker == "number":
            drafts[-1].details.append(node.line.text)
    return drafts


def _opens_a_session(node: Node, following: Node | None) -> bool:
    """A bare "13:00–15:00 Afternoon" spans the timed points after it."""
    if node.line.kind != "text" or node.children or node.draft.start is None or following is None:
        return False
    return following.line.kind == "point" and following.draft.is_timed


def _heads_a_topic(node: Node) -> bool:
    if node.line.kind not in ("heading", "text") or (node.line.kind == "text" and not node.children):
        return False
    if is_agenda_heading(node.line) and not node.children:
        return False
    return not (_is_group(node) or (node.line.text.endswith(":") and len(node.label.split()) > 5))


def _is_group(node: Node) -> bool:
    name = node.label
    is_label = vocabulary.GROUP_HEADING.fullmatch(name) or vocabulary.AGENDA_HEADING.fullmatch(name)
    has_list = any(child.line.kind != "text" for child in node.children)
    return bool(is_label and has_list) or vocabulary.is_date(name)


def _is_phrase(text: str) -> bool:
    words = parse_item(text).title.split()
    is_sentence = text.endswith((".", "!", ",")) and len(words) > 5
    return (
        len(words) <= LONGEST_BARE_ITEM_WORDS
        and not is_sentence
        and not re.search(r"[{}]|\(\)|</|[=;]$", text)
    )


def _is_bare_list(lines: list[Node], has_topics: bool, listed_only: bool) -> bool:
    """Lines of prose are not a list, even if a few of them are short."""
    phrases = [node for node in lines if _is_phrase(node.line.text)]
    if has_topics and not any(node.draft.is_timed for node in lines):
        phrases = [node for node in phrases if len(node.line.text.split()) <= 4]
    if listed_only and sum(not node.line.text.endswith((".", "!")) for node in phrases) < 2:
        return False
    return len(phrases) * 2 > len(lines)


def drafts_of(node: Node) -> list[Draft]:
    """A point with its details, or else its sub-points, if it is they that have the timings."""
    draft = replace(node.draft, details=list(node.draft.details))
    children = [
        child for child in node.children if child.children or not draft.take_attribute(child.line.text)
    ]
    is_session = draft.start is not None and node.line.kind != "point"
    if any(child.rows for child in children) or is_session or not draft.is_timed:
        parts = drafts_among(children)
        awaits_rows = not parts and any(child.rows and tables.is_header(child.rows[0]) for child in children)
        if awaits_rows or any(part.is_timed for part in parts):
            return [replace(part, owner=part.owner or draft.owner) for part in parts]
    draft.details += [text for child in children for text in _details(child)]
    return [draft]


def _details(node: Node) -> list[str]:
    texts = []
    for part in (node, *node.descendants()):
        texts += [draft.title for draft in tables.read_table(part.rows)] if part.rows else [part.line.text]
    return [" ".join(text.split()) for text in texts]


def finish(drafts: list[Draft], invitees: list[str]) -> list[AgendaItem]:
    """Settles what takes the whole agenda to tell: lengths from clock times, and names after a dash."""
    for draft, following in pairwise(drafts):
        if draft.minutes is None and draft.start is not None and following.start is not None:
            draft.minutes = times.minutes_between(draft.start, following.start)
    drafts = [
        draft
        for draft in drafts
        if re.search(r"\w", draft.title)
        and not vocabulary.PLACEHOLDER.fullmatch(draft.title)
        and not vocabulary.TOTAL.fullmatch(draft.title)
    ]
    _settle_bare_minutes(drafts)
    _settle_owners(drafts, invitees)
    return [
        AgendaItem(
            title=draft.title,
            minutes=draft.minutes,
            owner=draft.owner,
            details=[text for text in draft.details if text and not URL.fullmatch(text)],
        )
        for draft in drafts
    ]


def _settle_bare_minutes(drafts: list[Draft]) -> None:
    """A figure set apart, as in "Demo (15)" or "Demo: 15", is a length where most items have one."""
    matches = [(draft, _BARE_MINUTES.search(draft.title)) for draft in drafts]
    figures = [(draft, match) for draft, match in matches if match and draft.minutes is None]
    if len(figures) > 1 and len(figures) * 2 > len(drafts):
        for draft, match in figures:
            draft.title, draft.minutes = draft.title[: match.start()], int(match[1] or match[2])


def _settle_owners(drafts: list[Draft], invitees: list[str]) -> None:
    """ "Hiring – Ana" names an owner if Ana is invited, or if the agenda goes on in that way."""
    known = {name.casefold() for person in invitees for name in (person, *person.split()[:1])}
    known |= {draft.owner.casefold() for draft in drafts if draft.owner}
    named = sum(bool(draft.possible_owner or draft.owner) for draft in drafts)
    is_habit = named > 1 and named * 2 >= len(drafts)
    for draft in drafts:
        if draft.owner:
            continue
        prefix = _NAME_FIRST.match(draft.title)
        name = (prefix[1] or prefix[2]) if prefix else ""
        if prefix and name.casefold() in known and not vocabulary.EVERYONE.fullmatch(name):
            draft.title, draft.owner = draft.title[prefix.end() :], name
        elif (name := draft.possible_owner or "") and draft.title.endswith(name):
            title = draft.title.removesuffix(name).rstrip()
            # After a colon or a comma, as in "Venue: Lisbon", habit is too little to go on.
            set_apart = not title.endswith((":", ","))
            is_known = name.casefold() in known or vocabulary.EVERYONE.fullmatch(name)
            if is_known or (set_apart and (is_habit or draft.minutes)):
                draft.title, draft.owner = title.rstrip(" -–—|/·•.…:,"), name
