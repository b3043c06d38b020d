"""Minutes as one HTML file that needs no other."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from moderator.clock import timestamp
from moderator.meeting import Meeting
from moderator.outputs.outline import Outline
from moderator.outputs.text import one_line
from moderator.outputs.timeline import timeline

_TEMPLATES = Environment(
    loader=PackageLoader("moderator.outputs", "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_TEMPLATES.filters["timestamp"] = timestamp


def to_html(outline: Outline, meeting: Meeting) -> str:
    return _TEMPLATES.get_template("report.html").render(
        outline=outline,
        language=meeting.language or "en",
        length=max(meeting.now, 1.0),
        titles=[one_line(item.title) for item in meeting.agenda.items],
        stretches=timeline(meeting),
        tangents=[{"start": t.start, "end": t.end} for t in meeting.agenda.tangents.values()],
        printed_turns={entry.turn for section in outline.sections for entry in section.entries},
    )
