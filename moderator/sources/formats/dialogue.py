"""Transcripts written as a conversation: Meet, Otter, Teams, Zoom's saved captions, notes and plain text."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from moderator.documents.names import HEADER_FIELD, ROLE, could_be_name, looks_like_name
from moderator.sources.cue import Cue
from moderator.sources.formats.notes import Line, Section, sections
from moderator.sources.formats.speakers import LABEL, UNNAMED, speakers_among, with_colons
from moderator.sources.formats.timing import TIME_OF_DAY, Utterance, place

_STAMP = rf"[\[(]?(?P<stamp>{TIME_OF_DAY})(?: ?[-–] ?{TIME_OF_DAY})?[\])]?"
_BRACKETED_STAMP = rf"[\[(](?P<stamp>{TIME_OF_DAY})[\])]"
_NAME = r"(?P<name>[^:\s][^:]{0,79}?)"

_ZOOM_HEADER = re.compile(rf"\[(?P<name>.{{1,80}})\] {{1,9}}{_STAMP}")
# A line that holds only a name and a time, with the speech below it.
_HEADERS = (
    _ZOOM_HEADER,
    re.compile(rf"{_NAME}(?: {{2,40}}|\t| [-–|•·] ){_STAMP}"),
    re.compile(rf"{_NAME}:? {_STAMP}:?"),
    re.compile(rf"{_STAMP}(?: [-–|])?\s{{1,9}}{_NAME}"),
)
# A line that starts with a name, a time or both, and goes on with the speech.
_OPENINGS = (
    re.compile(rf"{_STAMP}(?: [-–|])?\s{{1,9}}(?:From {{1,2}})?{LABEL}"),
    re.compile(rf"\[?\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?:,? |T){_STAMP}(?: [-–|])?\s{{1,9}}{LABEL}"),
    re.compile(rf"{_NAME}:? {_BRACKETED_STAMP}:?"),
    re.compile(rf"{_NAME} {_STAMP}:(?= |$)"),
    re.compile(r"\[(?P<name>[^\[\]:]{1,80})\]:"),
    re.compile(LABEL),
)
_LONE_STAMP = re.compile(rf"{_STAMP}:?")
_LEADING_STAMP = re.compile(rf"{_STAMP}:?(?: [-–])?\s")
_HEADER_FIELD = re.compile(rf"(?:{HEADER_FIELD}) ?:", re.IGNORECASE)
_ROLE_FIELD = re.compile(rf"{ROLE} ?: (?P<people>.{{0,300}}[^.!?…])", re.IGNORECASE)
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\d/\d")
_SENTENCE_END = tuple('.!?…。？！"”')

# With this many turns, a section headed "Summary" or "Attendees" has run on into the conversation.
TURNS_IN_A_CONVERSATION = 4


@dataclass(frozen=True)
class _Opening:
    """How a line starts. One with neither a name nor a stamp goes on from the line before."""

    line: Line
    name: str | None
    stamp: str | None
    rest: str


def read_dialogue(lines: list[str], is_markdown: bool) -> list[Cue]:
    parts = sections(with_colons(lines), is_markdown)
    parts = [replace(part, lines=_without_header(part.lines)) for part in parts]
    parts = _from_time_zero(_join_split_headers(parts))
    every_line = [line for part in parts for line in part.lines]
    header = _header_layout(every_line)
    openings = _by_header(every_line, header) if header else _by_label(every_line)
    if not any(opening.name or opening.stamp for opening in openings.values()):
        return place(_unnamed_prose(parts), time_of_day=False)
    read = [(part, [openings[line] for line in part.lines]) for part in parts]
    spoken = [body for part, body in read if _is_spoken(part, body)]
    speech = _utterances(spoken) or _utterances(
        [[o for o in body if not o.line.bulleted] for _, body in read]
    )
    if not any(utterance.stamp for utterance in speech) and _is_mostly_lists(spoken):
        return []
    return place(speech, time_of_day=header is _ZOOM_HEADER)


def _without_header(lines: list[Line]) -> list[Line]:
    """Drops the likes of "Date: 3 May" and "Presenter: Ada Okafor" from the top of a section."""
    labels = Counter(line.text.partition(":")[0] for line in lines)
    kept: list[Line] = []
    for position, line in enumerate(lines):
        label, _, value = line.text.partition(":")
        role = _ROLE_FIELD.fullmatch(line.text) if labels[label] == 1 else None
        if _HEADER_FIELD.match(line.text) or (role and looks_like_name(role["people"].split(",")[0])):
            continue
        is_talk = line.text.endswith(_SENTENCE_END) or (value and labels[label] > 1) or value[1:2].islower()
        if is_talk and not line.bulleted:
            return kept + lines[position:]
        kept.append(line)
    return kept


def _from_time_zero(parts: list[Section]) -> list[Section]:
    """Meet puts its notes above the transcript, and nothing was said before 00:00:00."""
    for index, part in enumerate(parts):
        for position, line in enumerate(part.lines):
            if line.text == "00:00:00":
                return [Section(lines=part.lines[position:]), *parts[index + 1 :]]
            if _LONE_STAMP.fullmatch(line.text):
                return parts
    return parts


def _join_split_headers(parts: list[Section]) -> list[Section]:
    """Text copied from a web page or a table has the name and the time on lines of their own."""
    lines = [line.text for part in parts for line in part.lines]
    stamps = sum(bool(_LONE_STAMP.fullmatch(text)) for text in lines)
    for step in (1, -1):
        pairs = [pair[::step] for pair in pairwise(lines)]
        names = [name for name, stamp in pairs if _LONE_STAMP.fullmatch(stamp) and looks_like_name(name)]
        if sum(not name.endswith(_SENTENCE_END) for name in names) > max(1, 0.7 * stamps):
            return [replace(part, lines=_joined(part.lines[::step])[::step]) for part in parts]
    return parts


def _joined(lines: list[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        if joined and _LONE_STAMP.fullmatch(line.text) and could_be_name(joined[-1].text):
            joined[-1] = Line(f"{joined[-1].text}  {line.text}")
        else:
            joined.append(line)
    return joined


def _header_name(line: Line, layout: re.Pattern[str]) -> str | None:
    match = layout.fullmatch(line.text)
    if not match or (layout is not _ZOOM_HEADER and _DATE.search(match["name"])):
        return None
    name = match["name"].strip()
    # With only a space before the time, "see you at 10:30" has the same shape.
    is_name = could_be_name(name) if layout in _HEADERS[:2] else bool(speakers_among([name], False))
    return name if layout is _ZOOM_HEADER or (is_name and not line.text.endswith(("!", "?", "."))) else None


def _header_layout(lines: list[Line]) -> re.Pattern[str] | None:
    counts = Counter({layout: sum(bool(_header_name(line, layout)) for line in lines) for layout in _HEADERS})
    layout, count = counts.most_common(1)[0]
    others = [line for line in lines if not _header_name(line, layout)]
    openings = _by_label(others)
    rivals = sum(bool(openings[line].name or openings[line].stamp) for line in others)
    return layout if count and count >= rivals else None


def _by_header(lines: list[Line], layout: re.Pattern[str]) -> dict[Line, _Opening]:
    openings = {}
    for line in lines:
        if (name := _header_name(line, layout)) and (match := layout.fullmatch(line.text)):
            openings[line] = _Opening(line, name, match["stamp"], "")
        elif line.after_blank and (match := _LONE_STAMP.fullmatch(line.text)):
            openings[line] = _Opening(line, UNNAMED, match["stamp"], "")
        else:
            openings[line] = _Opening(line, None, None, line.text)
    return openings


def _by_label(lines: list[Line]) -> dict[Line, _Opening]:
    candidates = [_labelled(line) for line in lines]
    # Bullets carry the turns only where nothing else does; elsewhere "- Budget: 40k" is a list.
    bulleted = sum(c.line.bulleted for c in candidates if c) > sum(
        not c.line.bulleted for c in candidates if c
    )
    candidates = [c if c and (bulleted or not c.line.bulleted) else None for c in candidates]
    names = [candidate.name for candidate in candidates if candidate and candidate.name]
    worded = sum(not _LONE_STAMP.fullmatch(line.text) for line in lines)
    speakers = speakers_among(names, every_line_has_one=len(names) >= 0.9 * worded) or _lone_names(lines)
    stamped = sum(bool(_LEADING_STAMP.match(line.text)) for line in lines) * 3 > len(lines)
    openings = {}
    for line, candidate in zip(lines, candidates, strict=True):
        stamp = _LONE_STAMP.fullmatch(line.text) or (_LEADING_STAMP.match(line.text) if stamped else None)
        if candidate and candidate.name in speakers:
            openings[line] = candidate
        elif line.text in speakers and line.after_blank and not line.bulleted:
            openings[line] = _Opening(line, line.text, None, "")
        elif stamp:
            openings[line] = _Opening(line, None, stamp["stamp"], line.text[stamp.end() :])
        else:
            openings[line] = _Opening(line, None, None, line.text)
    return openings


def _lone_names(lines: list[Line]) -> set[str]:
    """Names with no colon, each above its speech, can be told from headings only because they recur."""
    names = [
        line.text
        for line, below in pairwise(lines)
        if line.after_blank
        and looks_like_name(line.text)
        and not line.text.endswith(_SENTENCE_END)
        and below.text.endswith(_SENTENCE_END)
    ]
    takes_turns = len(set(names)) < len(names) and len(names) * 5 > len(lines)
    return speakers_among(names, every_line_has_one=False) if takes_turns else set()


def _labelled(line: Line) -> _Opening | None:
    for pattern in _OPENINGS:
        if match := pattern.match(line.text):
            # Zoom's chat says who was addressed.
            name = re.sub(r" +to +Everyone$", "", match["name"].strip())
            return _Opening(line, name, match.groupdict().get("stamp"), line.text[match.end() :])
    return None


def _is_spoken(part: Section, body: list[_Opening]) -> bool:
    turns = [opening for opening in body if (opening.name or opening.stamp) and not opening.line.bulleted]
    if not part.is_aside or len(turns) >= TURNS_IN_A_CONVERSATION or any(turn.stamp for turn in turns):
        return True
    return not part.is_summary and any(turn.rest.endswith(_SENTENCE_END) for turn in turns)


def _is_mostly_lists(bodies: list[list[_Opening]]) -> bool:
    """True of an agenda or a set of minutes, in which a line or two happen to have a colon."""
    openings = [opening for body in bodies for opening in body]
    points = sum(_is_point(opening.line) and not opening.name for opening in openings)
    return points > 4 * sum(bool(opening.name) for opening in openings) > 0


def _is_point(line: Line) -> bool:
    return line.bulleted or bool(re.match(r"\d+[.)] ", line.text))


def _utterances(bodies: list[list[_Opening]]) -> list[Utterance]:
    speech: list[Utterance] = []
    stamp = None
    for body in bodies:
        talking = False
        for opening in body:
            line, stamp = opening.line, opening.stamp or stamp
            speaker = opening.name or (speech[-1].speaker if speech else UNNAMED)
            if not opening.name and not opening.rest:
                continue
            if opening.name or stamp or (speech and _starts_paragraph(line, speech[-1], talking)):
                # A name with no words of its own must not take its stamp away with it.
                if speech and not speech[-1].text:
                    stamp = stamp or speech.pop().stamp
                speech.append(Utterance(speaker, [opening.rest], stamp))
                stamp, talking = None, True
            elif talking:
                speech[-1].lines.append(line.text)
    return [utterance for utterance in speech if utterance.text]


def _starts_paragraph(line: Line, last: Utterance, talking: bool) -> bool:
    """Under a new heading, only full sentences are taken as the last speaker going on."""
    if talking:
        return line.after_blank and not last.stamp and bool(last.lines[-1].strip())
    return not line.bulleted and line.text.endswith(_SENTENCE_END) and len(line.text.split()) >= 8


def _unnamed_prose(parts: list[Section]) -> list[Utterance]:
    """Sentences with no names or times, as a recogniser writes them. Lists make it something else."""
    lines = [line for part in parts for line in part.lines]
    words = [word for line in lines for word in line.text.split()]
    lettered = sum(bool(re.fullmatch(r"\W?[^\W\d_]+(?:['’-][^\W\d_]+)*\W{0,3}", word)) for word in words)
    if (
        sum(bool(part.heading) for part in parts) > 1
        or any(map(_is_point, lines))
        or len(words) < max(8, 4 * len(lines))
        or lettered < 0.8 * len(words)
    ):
        return []
    return [Utterance(UNNAMED, [text]) for line in lines for text in re.split(r"(?<=\w\w[.!?]) ", line.text)]
