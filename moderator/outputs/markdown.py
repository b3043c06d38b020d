"""Minutes as Markdown."""

import re

from moderator.outputs.outline import Entry, Outline, Section

# Only what could be markup, so that "Q&A" and "snake_case" still read well unrendered.
_INLINE = re.compile(r"[\\`*\[\]<|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|#(?=#*$)")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+>#=]))")


def to_markdown(outline: Outline) -> str:
    facts = "\n".join(f"- **{label}:** {_inline(value)}" for label, value in outline.facts.items())
    blocks = [f"# {_inline(outline.title)}", facts, *(f"> {_block(remark)}" for remark in outline.remarks)]
    for section in outline.sections:
        blocks += _section(section)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section) -> list[str]:
    rows = [[_inline(cell) for cell in row] for row in section.table]
    if rows:
        rows.insert(1, ["---"] * len(rows[0]))
    return [
        f"{'#' * section.level} {_inline(section.heading)}",
        _block(section.remark),
        "\n".join(map(_bullet, section.entries)),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
    ]


def _bullet(entry: Entry) -> str:
    parts = [
        entry.lead and f"**{_inline(entry.lead)}:**",
        _inline(entry.text) if entry.lead else _block(entry.text),
        entry.detail and f"— {_inline(entry.detail)}",
        entry.cited and f"({entry.cited})",
    ]
    return f"- {' '.join(filter(None, parts))}"


def _inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)


def _block(text: str) -> str:
    """For text at the start of a line, where it could also open a list, a quote or a heading."""
    return _BLOCK_START.sub(r"\1\\", _inline(text))
