"""Minutes as the plain text of an e-mail."""

from moderator.outputs.outline import Entry, Outline


def to_email(outline: Outline) -> str:
    facts = "\n".join(f"{label}: {value}" for label, value in outline.facts.items())
    blocks = [f"Subject: Minutes: {outline.title}", facts, *outline.remarks]
    for section in outline.sections:
        lines = [
            section.heading.upper() if section.level == 2 else section.heading,
            section.remark,
            *map(_bullet, section.entries),
            *(_row(section.table[0], row) for row in section.table[1:]),
        ]
        blocks.append("\n".join(filter(None, lines)))
    return "\n\n".join(blocks) + "\n"


def _bullet(entry: Entry) -> str:
    parts = [
        entry.lead and f"{entry.lead}:",
        entry.text,
        entry.detail and f"— {entry.detail}",
        entry.cited and f"({entry.cited})",
    ]
    return f"- {' '.join(filter(None, parts))}"


def _row(header: list[str], row: list[str]) -> str:
    """Mail is read in proportional type, where columns do not line up."""
    cells = [
        f"{label.lower()} {cell}" if cell[:1].isdigit() else cell.lower()
        for label, cell in zip(header[1:], row[1:], strict=True)
        if cell != "–"
    ]
    return f"- {row[0]}: {', '.join(cells)}"
