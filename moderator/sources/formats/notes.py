"""What surrounds the speech in a written transcript: markup, headings, summaries and the tool's notices."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from moderator.documents import markdown
from moderator.documents.names import ATTENDANCE
from moderator.sources.formats.timing import TIME

_ASIDE = re.compile(
    rf"{ATTENDANCE}|absent|apologies|agenda(?: items)?|next meetings?|links|references|resources|attachments"
    r"|(?:(?:speaker['’]?s|meeting|executive|quick|ai) )?(?:summary|recap|overview)(?: of .*| keywords)?"
    r"|conclusions?(?:/resolutions?)?|resolutions?|(?:key )?(?:decisions?|takeaways|points)(?: made)?"
    r"|action items?|actions(?: required)?|(?:suggested )?next steps|to-?dos?|(?:zoom )?chat(?: log| messages)?",
    re.IGNORECASE,
)
_TRANSCRIPT = re.compile(r"(?:full |meeting )?transcript(?:ion)?|discussion", re.IGNORECASE)
_NOTICE = re.compile(
    r"[^:]{0,80}(?:(?:started|stopped) transcription|(?<! has)(?<! just) (?:joined|left) the meeting)"
    rf"|(?:Transcription|Meeting) ended after {TIME}.{{0,5}}|Transcribed by \S+"
    r"|This (?:editable )?transcript was (?:computer |automatically )?generated.*"
)
_BULLET = re.compile(r"[-*+•] +")
_ONLY_A_LINK = re.compile(rf"{markdown.LINK}|\[[^\[\]]+\]: +https?://\S+")
_STAMP_HEADING = re.compile(rf"({TIME})(?: \{{#[\d:]+\}})?")
_BOLD_LABEL = re.compile(r"\*\*([^*]{1,100})\*\*")


@dataclass(frozen=True)
class Line:
    text: str
    bulleted: bool = False
    after_blank: bool = False


@dataclass
class Section:
    heading: str = ""
    lines: list[Line] = field(default_factory=list)

    @property
    def is_aside(self) -> bool:
        return bool(_ASIDE.fullmatch(self.heading.rstrip(": ")))


def sections(lines: list[str], is_markdown: bool) -> list[Section]:
    found = [Section()]
    after_blank = True
    for line, following in _with_following(lines):
        bullet = _BULLET.match(line)
        words = _words(line[bullet.end() :] if bullet else line, is_markdown)
        heading = markdown.heading(words) if is_markdown or words.startswith(("# ", "##")) else None
        if heading and (stamp := _STAMP_HEADING.fullmatch(heading[1])):
            heading, words = None, stamp[1]
        if heading:
            found.append(Section(heading[1]))
        elif markdown.RULE.fullmatch(line) or _NOTICE.fullmatch(words):
            found.append(Section())
        elif not bullet and _is_bare_heading(words, following, found[-1], after_blank):
            found.append(Section(words))
        elif words:
            found[-1].lines.append(Line(words, bool(bullet), after_blank))
        after_blank = not words
    return found


def _with_following(lines: list[str]) -> Iterator[tuple[str, str]]:
    stripped = [line.strip() for line in lines]
    return zip(stripped, [*stripped[1:], ""], strict=True)


def _words(line: str, is_markdown: bool) -> str:
    if (line.startswith("|") and line.count("|") > 2) or markdown.FENCE.fullmatch(line):
        return ""
    if not is_markdown:
        return _BOLD_LABEL.sub(r"\1", line, count=1)
    if _ONLY_A_LINK.fullmatch(line):
        return ""
    line = _BOLD_LABEL.sub(r"\1", line, count=1) if line.startswith("**") else line
    return markdown.plain(line.removeprefix("> ").removesuffix("\\")).strip()


def _is_bare_heading(words: str, following: str, section: Section, after_blank: bool) -> bool:
    """ "Attendees:", or an underlined title. Straight after a speaker's name, "Present" is an answer."""
    if not after_blank and section.lines and not words.endswith(":") and not section.is_aside:
        return False
    name = words.rstrip(": ")
    underlined = following.startswith("===") and 0 < len(words) < 80
    return underlined or bool(_ASIDE.fullmatch(name) or _TRANSCRIPT.fullmatch(name))
