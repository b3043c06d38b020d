"""Word, HTML and CSV rewritten as Markdown, so that one reader finds the agenda in all of them."""

import csv
import io
import re
from html.parser import HTMLParser

from moderator.agenda.reading import limits, tables
from moderator.agenda.reading.links import join_link
from moderator.documents import markdown
from moderator.documents.files import Unreadable
from moderator.documents.word import Paragraph, Row, WordDocument

_INDENT = "    "
_HTML = re.compile(r"<(?:br ?/?|/(?:p|div|li|a|b|span|h\d|td))>", re.IGNORECASE)


def from_word(document: WordDocument) -> str:
    return "\n".join(markdown.row(b.cells) if isinstance(b, Row) else _paragraph(b) for b in document.blocks)


def _paragraph(paragraph: Paragraph) -> str:
    text = paragraph.text.strip()
    if not text:
        return ""
    if paragraph.heading_level is not None:
        return f"{'#' * min(paragraph.heading_level + 1, 6)} {text}"
    if paragraph.list_level is not None:
        indent = _INDENT * paragraph.list_level
        return indent + ("1. " if paragraph.numbered else "- ") + text.replace("\n", f"\n{indent}{_INDENT}")
    return f"**{text}**" if paragraph.bold and not re.search(r"[\t\n]", text) else paragraph.text


def from_csv(text: str) -> str:
    delimiter = max(",;\t", key=text[:2000].count)
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise Unreadable(f"is not valid CSV: {error}") from None
    # Exports put a title, a date or Excel's "sep=" above the header.
    start = next((n for n, row in enumerate(rows[:10]) if tables.is_full_header(row)), 0)
    return "\n".join(markdown.row(row) for row in rows[start:] if any(row))


def is_html(text: str) -> bool:
    return bool(_HTML.search(text))


def from_html(text: str) -> str:
    # Google Calendar mixes tags with plain line ends. A whole page's line ends mean nothing.
    writer = _MarkdownWriter(keep_line_ends=not re.search(r"<(?:html|body)\b", text, re.IGNORECASE))
    try:
        # The parser's time grows with the square of the number of tags that never close.
        writer.feed(re.sub(r"<(?![^<>]*+>)", "&lt;", markdown.without_comments(text)))
        writer.close()
    except AssertionError:  # How the parser refuses a malformed declaration.
        raise Unreadable("holds HTML that is not valid") from None
    return "\n".join([*writer.lines, "", *writer.call_links])


class _MarkdownWriter(HTMLParser):
    def __init__(self, keep_line_ends: bool) -> None:
        super().__init__()
        self.lines = [""]
        self.call_links: list[str] = []
        self._keep_line_ends = keep_line_ends
        self._lists: list[str] = []
        self._has_words = self._hidden = self._in_row = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("ul", "ol"):
            self._lists.append("- " if tag == "ul" else "1. ")
            limits.check_depth(len(self._lists))
        elif tag == "li":
            self._begin(_INDENT * (len(self._lists) - 1) + (self._lists or ["- "])[-1])
        elif re.fullmatch(r"h[1-6]", tag):
            self._begin("#" * int(tag[1]) + " ")
        elif tag == "tr":
            self._begin("|")
            self._in_row = True
        elif tag == "br" and not self._in_row:
            self._break()
        elif tag in ("p", "div"):
            self._end_line()
        elif tag == "a" and (link := join_link(dict(attrs).get("href") or "")):
            self.call_links.append(link)
        self._hidden |= tag in ("style", "script", "title")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self.lines[-1] += "|"
        self._in_row &= tag != "tr"
        self._hidden &= tag not in ("style", "script", "title")
        if tag in ("ul", "ol") and self._lists:
            self._lists.pop()
        if re.fullmatch(r"p|div|li|tr|[ou]l|h[1-6]", tag):
            self._end_line()
        if tag in ("ul", "ol", "table") and not self._lists:
            self._break()

    def handle_data(self, data: str) -> None:
        if self._hidden or (not data.strip() and not self._has_words):
            return
        keep = self._keep_line_ends and not self._lists and not self._in_row
        for position, line in enumerate(data.split("\n") if keep else [re.sub(r"\s+", " ", data)]):
            if position:
                self._break()
            self.lines[-1] += line if self._has_words or keep else line.lstrip()
            self._has_words |= bool(line.strip())

    def _begin(self, prefix: str) -> None:
        self._end_line()
        self.lines[-1] = prefix

    def _end_line(self) -> None:
        if self._has_words and not self._in_row:
            self._break()

    def _break(self) -> None:
        self.lines.append(_INDENT * len(self._lists))
        self._has_words = False
