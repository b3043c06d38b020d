"""Sorts the lines of Markdown or plain text into headings, points, table rows and other text."""

import re
from dataclasses import dataclass, field
from typing import Literal

from moderator.agenda.reading import limits, tables, vocabulary
from moderator.agenda.reading.links import URL, without_links
from moderator.agenda.reading.times import CLOCK_RANGE
from moderator.documents import files, markdown

# Headings without a "#" rank below those with one, and "Agenda:" above other such labels.
AGENDA_LEVEL = 7
LABEL_LEVEL = 8

_MARKERS = {
    "bullet": r"(?:[-*+–—]|:[a-z_]{3,30}:) +|[•●·‣►▶➢➤→✓✔☐☑❖◆\uf0b7] *|[-*](?=[^\W\d_])(?!.*\*)",
    "inner bullet": r"[◦○▪■§\uf0a7] *|o\s+",
    "third number": r"\d{1,2}(?:\.\d{1,2}){2,4}\.?\s+",
    "second number": r"\d{1,2}(?:\.\d{1,2}\.?|[a-z][.)])\s+",
    "number": r"\(?\d{1,3}(?:\.?\)|\.(?!\d)|:(?= )|[\t、]|\ufe0f?\u20e3| [-–](?= \D))\s*"
    r"|(?:\d\d/\d{3}|\d{3}/\d\d)\.?\s+"  # Councils number their items through the year.
    r"|(?i:(?:agenda )?item|top|topic) #?\d{1,3}(?:[.:)]| [-–])?\s+",
    "roman": r"[IVX]{1,5}[.)]\s+",
    "small roman": r"\(?[ivx]{1,5}[.)]\s+",
    "letter": r"[A-Z][.)]\s+",
    "small letter": r"\(?[a-z][.)]\s+",
}
_MARKER = re.compile("|".join(f"({pattern})" for pattern in _MARKERS.values()))
_CLOCK_FIRST = re.compile(CLOCK_RANGE)
_CHECKBOX = re.compile(r"^\[[ xX]?\] +")
_TABLE_RULE = re.compile(r"(?=.*[|+])(?=.*[-=])[-=|+: ]+")
_DEFINITION = re.compile(r"\[[^\[\]]+\]:(?:\s+<?(?:https?://|[./#])\S*.*)?")
_REFERENCE = re.compile(r"\[([^\[\]]{1,200})\]\[\]")
_LINKS_IN_BRACKETS = re.compile(rf" ?\((?:{markdown.LINK}[,; ]{{0,3}}){{1,9}}\)")
# Google Docs puts only a space between the people that it lists.
_MAIL_LINK_BEFORE_ANOTHER = re.compile(r"\]\(mailto:[^()\s]{1,200}\)(?= +\[)")
_TAG = re.compile(
    r"</?(?:img|a|b|i|u|em|strong|su[bp]|span|div|p|details|summary|font)(?: \w+=[^<>]{0,500})?/?>"
)
_EMPHASISED = re.compile(r"(\*\*|__)(?:(?!\1).)+\1:?")


@dataclass
class Line:
    kind: Literal["heading", "point", "row", "text"]
    text: str
    indent: int = 0
    marker: str = ""
    level: int = 0
    after_blank: bool = False
    cells: list[str] = field(default_factory=list)


def read_lines(text: str) -> list[Line]:
    raw = files.split_lines(markdown.without_comments(text), limits.MOST_LINES, limits.LONGEST_LINE)
    raw = _with_numbers_marked(raw)
    raw = _without_code([re.sub(r"^(?:> ?)+", "", line).rstrip() for line in raw])
    lines: list[Line] = []
    after_blank = True
    # In a lettered list that gets as far as "h.", the next one is not a Roman numeral.
    lettered = {"roman": "letter"} if re.search(r"^[ \t]*+H[.)]\s", text, re.MULTILINE) else {}
    lettered |= {"small roman": "small letter"} if re.search(r"^[ \t(]*+h[.)]\s", text, re.MULTILINE) else {}
    has_lettered_list = re.search(r"^[\W_]{0,40}A[.)]\s", text, re.MULTILINE)
    for source, following in zip(raw, [*raw[1:], ""], strict=True):
        stripped = source.strip()
        if _TABLE_RULE.fullmatch(stripped):
            continue
        line = None
        if not markdown.RULE.fullmatch(stripped) and not _DEFINITION.fullmatch(stripped):
            line = _classify(stripped, following.strip(), lines[-1] if lines else None, after_blank)
        if line and line.marker == "letter" and line.kind == "point" and not has_lettered_list:
            line = Line("text", words(stripped))  # An initial, as in "J. Smith, Clerk".
        if line:
            line.indent = len(source[: len(source) - len(source.lstrip())].expandtabs(4))
            line.after_blank = after_blank
            line.marker = lettered.get(line.marker, line.marker)
            lines.append(line)
        after_blank = line is None
    return lines


def _with_numbers_marked(lines: list[str]) -> list[str]:
    """A figure with no dot, as in "2 Finance", numbers an item if the figures count up from 1."""
    matches = {n: match for n, line in enumerate(lines) if (match := re.match(r"(\d\d?) +(?=[A-Z])", line))}
    expected, marked = 1, list(lines)
    for n, match in matches.items():
        if int(match[1]) == expected:
            marked[n] = f"{expected}. {lines[n][match.end() :]}"
            expected += 1
    return marked if expected > 2 else lines


def _without_code(lines: list[str]) -> list[str]:
    """An agenda that is pasted whole inside a fence is not code."""
    outside, fenced = [], False
    for line in lines:
        is_fence = bool(markdown.FENCE.fullmatch(line.strip()))
        fenced ^= is_fence
        outside.append("" if fenced or is_fence else line)
    if fenced or not any(line and not markdown.heading(line) for line in outside):
        return ["" if markdown.FENCE.fullmatch(line.strip()) else line for line in lines]
    return outside


def words(text: str) -> str:
    """The text without its markup and addresses."""
    text = _MAIL_LINK_BEFORE_ANOTHER.sub(r"\g<0>,", text)
    text = _REFERENCE.sub(r"\1", _LINKS_IN_BRACKETS.sub("", _TAG.sub("", text)))
    return without_links(markdown.plain(text)).strip()


def _classify(source: str, following: str, previous: Line | None, after_blank: bool) -> Line | None:
    if heading := markdown.heading(source):
        marker, text = _split_marker(words(heading[1]))
        return Line("heading", text, marker=marker, level=heading[0])
    marker, rest = _split_marker(source)
    in_table = _TABLE_RULE.fullmatch(following) or (previous and previous.kind == "row" and not after_blank)
    if source.startswith("|") or (not marker and "|" in source and (in_table or source.count(" | ") > 1)):
        return Line("row", "", cells=[words(cell) for cell in markdown.cells(source)])
    columns = re.split(r" {2,}", source)
    if (
        len(columns) > 1
        and "\t" not in source
        and (in_table or (len(columns) > 2 and tables.is_header(columns)))
    ):
        return Line("row", "", cells=[words(cell) for cell in columns])
    if "\t" in source and (not marker or (in_table and re.match(r"\d+\t", source))):
        return Line("row", "", cells=[words(cell.strip()) for cell in source.split("\t")])
    text = words(_CHECKBOX.sub("", rest))
    if not marker:
        marker, text = _split_marker(text) if source.startswith(("**", "__")) else ("", text)
    if not re.search(r"\w", text):
        return None
    if marker or _CHECKBOX.match(source):
        return Line("point", text, marker=marker or "bullet")
    if text.endswith(":") and URL.search(source.rpartition(" ")[2]):
        return None  # The label of an address, as in "Slides: https://…", heads nothing.
    if re.fullmatch(r"={3,}|-{3,}", following) and after_blank and len(text) < 100 and text[-1] not in ".!":
        return Line("heading", text, level=1 if following.startswith("=") else 2)
    return _unmarked(text, emphasised=bool(_EMPHASISED.fullmatch(source)))


def _unmarked(text: str, emphasised: bool) -> Line:
    name = vocabulary.label(text)
    introduces = text.endswith(":") and len(text) < 120
    if vocabulary.AGENDA_HEADING.fullmatch(name) or (introduces and vocabulary.AGENDA_WORD.search(name)):
        return Line("heading", text, level=AGENDA_LEVEL)
    if introduces or (emphasised and not vocabulary.FIELD.fullmatch(text)):
        return Line("heading", text, level=LABEL_LEVEL)
    return Line("text", text)


def _split_marker(text: str) -> tuple[str, str]:
    match = _MARKER.match(text)
    if not match or not match.lastindex or _CLOCK_FIRST.match(text):
        return "", text
    return list(_MARKERS)[match.lastindex - 1], text[match.end() :]
