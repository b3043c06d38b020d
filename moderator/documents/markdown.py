"""Markdown a line at a time. People indent too freely for a block parser, so the library reads only spans."""

import re
from functools import cache

from markdown_it import MarkdownIt

RULE = re.compile(r"(?:[-=_*~—─] ?){3,}+")
LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
FENCE = re.compile(r"(?:`{3,}+|~{3,}+)[\w ]*")
LINK = r"!?\[[^\[\]]{0,300}\]\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}+\)"

_HEADING = re.compile(r"(#{1,6})(?: +|(?=[^\W\d]))(.*)")
_MARKUP = re.compile(r"[*_`\[\\&~]")


@cache
def _parser() -> MarkdownIt:
    # With HTML off, a "<script>" that somebody said stays in the text.
    return MarkdownIt("zero").enable(
        ["emphasis", "strikethrough", "link", "image", "backticks", "escape", "entity"]
    )


def plain(text: str) -> str:
    """The words of one line, without emphasis, link targets, images or what was struck out."""
    if not _MARKUP.search(text):
        return text
    words, struck = [], 0
    for token in _parser().parseInline(text)[0].children or []:
        struck += token.nesting if token.tag == "s" else 0
        if not struck and token.type != "image":
            words.append(token.content)
    return "".join(words)


def heading(line: str) -> tuple[int, str] | None:
    match = _HEADING.fullmatch(line.strip())
    return (len(match[1]), match[2].removesuffix(" " + match[1]).strip()) if match else None


def row(cells: list[str]) -> str:
    return "|" + "|".join(cell.strip().replace("|", "\\|").replace("\n", "<br>") for cell in cells) + "|"


def cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))]


def without_comments(text: str) -> str:
    kept, position = [], 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start)) >= 0:
        kept.append(text[position:start])
        position = end + len("-->")
    return "".join(kept) + text[position:]
