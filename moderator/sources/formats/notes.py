"""What surrounds the speech in a written transcript: markup, headings, summaries and the tool's notices."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from moderator.documents import markdown
from moderator.documents.names import ATTENDANCE, looks_like_name
from moderator.sources.formats.timing import TIME, TIME_OF_DAY

_SUMMARY = re.compile(
    r"(?:(?:speaker['’]?s|meeting|executive|quick|ai) )?summary(?: of .*| keywords)?|resolutions?|details"
    r"|conclusions?(?:/resolutions?)?|(?:key )?(?:decisions?|takeaways|points)(?: made)?|action items?"
    r"|actions(?: required)?|(?:suggested )?next steps|to-?dos?|(?:zoom )?chat(?: log| messages)?",
    re.IGNORECASE,
)
# Usually a list, but sometimes the heading of a stretch of talk.
_LISTING = re.compile(
    rf"{ATTENDANCE}|absent|apologies|agenda(?: items)?|next meetings?|links|references|resources|attachments"
    r"|(?:meeting |quick )?(?:recap|overview)",
    re.IGNORECASE,
)
_TRANSCRIPT = re.compile(r"\W{0,3}(?:full |meeting )?transcript(?:ion)?|discussion", re.IGNORECASE)
_NOTICE = re.compile(
    r"[^:]{1,80} (?:started|stopped) transcription|(?P<name>[^:]{1,80}) (?:joined|left) the meeting"
    r"|[^:]{1,80} (?:hat die Transkription \w+|a \w+ la transcription|(?:inició|detuvo) la transcripción)"
    rf"|(?:Transcription|Meeting) ended after {TIME}.{{0,5}}|Transcribed by \S+"
    r"|This (?:editable )?transcript was (?:computer |automatically )?generated.*"
)
_ZOOM_MESSAGE = re.compile(
    rf"(?:[\d-]{{10}} )?{TIME}\s(?P<private>\s{{0,9}}From [^:]{{1,200}}\((?:direct message|privately)\) ?:)?",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[-*+•] +")
_ONLY_A_LINK = re.compile(rf"{markdown.LINK}|\[[^\[\]]+\]: +https?://\S+")
_STAMP_HEADING = re.compile(rf"({TIME})(?: \{{#[\d:]+\}})?")
_SPEECH_COLUMN = re.compile(r"text|transcript|utterance|speech|dialogue|content|said", re.IGNORECASE)
_NAME_AND_TIME = re.compile(rf"\D{{1,80}}\d? {TIME}")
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
    def is_summary(self) -> bool:
        return bool(_SUMMARY.fullmatch(self.heading.rstrip(": ")))

    @property
    def is_aside(self) -> bool:
        return self.is_summary or bool(_LISTING.fullmatch(self.heading.rstrip(": ")))


def sections(lines: list[str], is_markdown: bool) -> list[Section]:
    found = [Section()]
    after_blank = True
    for line, following in pairwise([*_without_tables(_without_private_chat(lines)), ""]):
        bullet = _BULLET.match(line)
        words = _words(line[bullet.end() :] if bullet else line, is_markdown)
        heading = markdown.heading(words) if is_markdown or words.startswith(("# ", "##")) else None
        if heading and (stamp := _STAMP_HEADING.fullmatch(heading[1])):
            heading, words = None, stamp[1]
        if heading:
            found.append(Section(heading[1]))
        elif markdown.RULE.fullmatch(line) or _is_notice(words):
            found.append(Section())
        elif not bullet and _is_bare_heading(words, following, found[-1], after_blank):
            found.append(Section(words))
        elif words:
            found[-1].lines.append(Line(words, bool(bullet), after_blank))
        after_blank = not words
    return found


def _without_private_chat(lines: list[str]) -> Iterator[str]:
    """Zoom's saved chat holds the direct messages of whoever saved it, which the meeting never saw."""
    is_private = False
    for line in lines:
        if message := _ZOOM_MESSAGE.match(line):
            is_private = bool(message["private"])
        if not is_private:
            yield line


def _without_tables(lines: Iterable[str]) -> Iterator[str]:
    """A table of speech becomes "Name: text" lines. Any other, such as of attendees, is left out."""
    holds_speech = None
    for line in map(str.strip, lines):
        if not line.startswith("|") or line.count("|") < 3:
            holds_speech = None if line else holds_speech
            yield line
            continue
        cells = [
            markdown.LINE_BREAK.sub(" ", cell) for cell in markdown.cells(line) if re.search(r"\w", cell)
        ]
        stamps = [cell for cell in cells if re.fullmatch(TIME_OF_DAY, cell)]
        words = [cell for cell in cells if cell not in stamps]
        if holds_speech is None and not stamps:
            holds_speech = any(map(_SPEECH_COLUMN.fullmatch, cells))
        elif holds_speech is not False and len(words) > 1:
            holds_speech = True
            yield " ".join([*stamps[:1], words[-2].rstrip(":") + ":", words[-1]])


def _is_notice(words: str) -> bool:
    notice = _NOTICE.fullmatch(words)
    return bool(notice and (not notice["name"] or looks_like_name(notice["name"])))


def _words(line: str, is_markdown: bool) -> str:
    if markdown.FENCE.fullmatch(line):
        return ""
    if not is_markdown:
        return _BOLD_LABEL.sub(r"\1", line, count=1)
    if _ONLY_A_LINK.fullmatch(line):
        return ""
    line = _BOLD_LABEL.sub(r"\1", line, count=1) if line.startswith("**") else line
    return markdown.plain(line.removeprefix("> ").removesuffix("\\")).strip()


def _is_bare_heading(words: str, following: str, section: Section, after_blank: bool) -> bool:
    """ "Attendees:", or an underlined title. Straight after a speaker's name, "Present" is an answer."""
    if section.lines and not words.endswith(":"):
        follows_name = _NAME_AND_TIME.fullmatch(section.lines[-1].text)
        if follows_name or not (after_blank or section.is_aside):
            return False
    underlined = following.startswith("===") and 0 < len(words) < 80
    return underlined or Section(words).is_aside or bool(_TRANSCRIPT.fullmatch(words.rstrip(": ")))
