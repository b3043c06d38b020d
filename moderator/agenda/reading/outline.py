"""Lines as a tree: what is under which heading, and which point is under which."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from moderator.agenda.reading import limits, tables, vocabulary
from moderator.agenda.reading.item import Draft, is_attribute, parse_item
from moderator.agenda.reading.lines import AGENDA_LEVEL, LABEL_LEVEL, Line, read_lines
from moderator.documents.names import could_be_name

# A line at least this long that is followed by lower case has been wrapped by an editor.
WRAPPED_LENGTH = 60


@dataclass(eq=False)
class Node:
    line: Line
    children: list[Node] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)

    @property
    def label(self) -> str:
        return vocabulary.label(self.line.text)

    @cached_property
    def draft(self) -> Draft:
        return parse_item(self.line.text)

    def descendants(self) -> Iterator[Node]:
        for child in self.children:
            yield child
            yield from child.descendants()


def is_aside(line: Line) -> bool:
    name = vocabulary.label(line.text)
    return bool(vocabulary.ASIDE_HEADING.fullmatch(name) or vocabulary.ATTENDANCE_HEADING.fullmatch(name))


def is_agenda_heading(line: Line) -> bool:
    is_named = vocabulary.AGENDA_HEADING.fullmatch(vocabulary.label(line.text))
    return line.kind == "heading" and (line.level == AGENDA_LEVEL or bool(is_named))


def build_outline(lines: list[Line]) -> Node:
    root = Node(Line("heading", "", level=-1))
    path = [root]
    lines = list(_without_form_tables(lines))
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        last = path[-1]
        if line.kind == "row" and last.rows and not line.after_blank:
            last.rows.append(line.cells)
            continue
        if _continues(line, last.line):
            last.line.text += " " + line.text
            continue
        _settle_kind(line, following, last.line)
        _climb(path, line)
        node = Node(line, rows=[line.cells] if line.kind == "row" else [])
        path[-1].children.append(node)
        path.append(node)
        limits.check_depth(len(path) - 1)
    return root


def _without_form_tables(lines: list[Line]) -> Iterator[Line]:
    """Templates lay their headers out as tables, and people put a tab after "Date:"."""
    in_table = in_form = False
    for line in lines:
        if line.kind != "row" or line.after_blank:
            in_table = in_form = False
        filled = [cell for cell in line.cells if cell]
        if line.kind != "row" or in_table:
            yield line
        elif (
            len(filled) == 2
            and vocabulary.AGENDA_HEADING.fullmatch(vocabulary.label(filled[0]))
            and "<br>" in filled[1]
        ):
            yield from read_lines("Agenda:\n" + filled[1].replace("<br>", "\n"))
        elif fields := tables.fields_in(filled):
            in_form = True
            yield from (Line("text", text, after_blank=True) for text in fields)
        elif len(filled) == 1:
            yield from read_lines(filled[0].replace("<br>", "\n").replace("|", "/"))
        elif filled and not (in_form and tables.could_be_a_field(filled)):
            in_table = True
            yield line


def _continues(line: Line, previous: Line) -> bool:
    return (
        line.kind == "text"
        and previous.kind in ("point", "text")
        and not line.after_blank
        and len(previous.text) >= WRAPPED_LENGTH
        and len(previous.text) + len(line.text) < limits.LONGEST_LINE
        and (line.text[0].islower() or line.text[0] == "(")
        and not line.text.startswith("http")
    )


def _settle_kind(line: Line, following: Line | None, previous: Line) -> None:
    """A bare line can be a heading, and a label that is indented under a point is not one."""
    if line.kind == "heading" and line.level == LABEL_LEVEL and line.indent and previous.kind != "heading":
        line.kind = "text"
    elif line.kind == "text" and following and not line.indent:
        starts_list = following.kind in ("point", "row") and (
            following.marker != previous.marker or line.after_blank or not previous.marker
        )
        is_label = is_aside(line) or vocabulary.GROUP_HEADING.fullmatch(vocabulary.label(line.text))
        lists_people = vocabulary.ATTENDANCE_HEADING.fullmatch(line.text) and could_be_name(following.text)
        if (is_label and starts_list and not following.indent > 8) or lists_people:
            line.kind, line.level = "heading", LABEL_LEVEL


def _climb(path: list[Node], line: Line) -> None:
    """Shortens the path until it ends at the line's parent."""
    if line.kind == "heading":
        while path[-1].line.kind != "heading" or path[-1].line.level >= line.level:
            path.pop()
        # "Agenda:" is the agenda wherever it stands, as under "## Details".
        while line.level == AGENDA_LEVEL and is_aside(path[-1].line) and path[-1].line.level > 1:
            path.pop()
        return
    depth = max(n for n, node in enumerate(path) if node.line.kind == "heading")
    if _leaves_aside(path[depth], line):
        del path[depth:]
        return
    for position in range(depth + 1, len(path)):
        if not _is_under(line, path[position].line, path[-1].line):
            del path[position:]
            return


def _leaves_aside(heading: Node, line: Line) -> bool:
    """A label such as "Attendees:" covers one block of lines, and not all that follows."""
    lists_people = vocabulary.ATTENDANCE_HEADING.fullmatch(heading.label)
    is_label = heading.line.level == LABEL_LEVEL
    if not heading.children or not is_aside(heading.line) or not (is_label or lists_people):
        return False
    first = heading.children[0].line
    if line.indent > first.indent:
        return False
    changes = (line.kind, line.marker) != (first.kind, first.marker)
    if line.after_blank:
        return changes or (is_label and _is_tight(heading))
    # Word documents have no blank lines to go by.
    if changes and (line.marker == "number" or (lists_people and line.kind == "point")):
        return True
    return bool(lists_people) and parse_item(line.text).is_timed


def _is_tight(heading: Node) -> bool:
    """In a list with no blank lines between its points, a blank line is the end."""
    return not any(child.line.after_blank for child in heading.children[1:3]) and (
        len(heading.children) > 1 or not heading.children[0].line.after_blank
    )


def _is_under(line: Line, parent: Line, previous: Line) -> bool:
    if parent.kind == "row":
        return False
    # Numbers are often aligned on the right, so one space means nothing between two of them.
    slack = 1 if line.marker == parent.marker else 0
    if abs(line.indent - parent.indent) > slack:
        return line.indent > parent.indent
    if line.kind == "text":
        is_own = parse_item(line.text).start is None and not vocabulary.FOOTER.match(line.text)
        return parent.kind == "point" and not line.after_blank and is_own
    if line.kind == "row":
        return parent.kind == "point" and not line.after_blank
    if parent.kind == "text":
        return "bullet" in line.marker and _can_head_a_list(parent, line, previous)
    if "bullet" in parent.marker:
        return (parent.marker, line.marker) == ("bullet", "inner bullet")
    return line.marker != parent.marker and (line.marker != "number" or parent.marker in ("roman", "letter"))


def _can_head_a_list(parent: Line, line: Line, previous: Line) -> bool:
    if len(parent.text) > 80 or parent.text.endswith((".", "!", ",")):
        return False
    if vocabulary.FIELD.match(parent.text) or is_attribute(parent.text):
        return False
    return previous is not parent or not line.after_blank or parse_item(parent.text).is_timed
