"""Transcripts whose cues have a start and an end: WebVTT, SRT, SBV and Teams' older Word layout."""

import html
import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from moderator.documents.files import Unreadable
from moderator.documents.markdown import LINE_BREAK
from moderator.documents.names import could_be_name
from moderator.sources.cue import Cue
from moderator.sources.formats.speakers import LABEL, UNNAMED, speakers_among
from moderator.sources.formats.timing import (
    EARLIEST_TIME_OF_DAY,
    TIME,
    Utterance,
    seconds,
    share,
    since_first,
)

_ARROW = r" {0,9}(?:--?>|--&gt;|[–—]>|→) {0,9}"
_TIMING = re.compile(rf"\[?(?P<start>{TIME})(?:{_ARROW}|,(?=\d+:\d\d:\d\d\.))(?P<end>{TIME})(?![\d:.,])\]?")
_BROKEN_TIMING = re.compile(rf"\d{{1,3}}:[\d:.,]{{2,20}}{_ARROW}[\d:., ]{{0,20}}")
_START_OF_A_CUE = re.compile(r"[\d:., -]+|[0-9a-f]{8}-[0-9a-f/-]*")
_SETTINGS = re.compile(r"(?: ?(?:align|line|position|size|vertical|region|[XY][12]):\S+)*")
_IDENTIFIER = re.compile(r'\d+|[0-9a-f-]{36}(?:/[\d-]+)?|\d+ "(?P<webex_name>[^"]+)" \(\d+\)')
_NOT_A_CUE = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?(?:\s([^<>]{0,200}))?>")
_TAG = re.compile(
    rf"</?(?:[biucv]|em|strong|ruby|rt|lang|font)(?:\.[\w.-]{{1,80}})?>|<{TIME}>"
    r"|<lang [\w-]{2,20}>|<font \w{1,20}=[^<>]{1,200}>|\{\\[^{}]{1,80}\}",
    re.IGNORECASE,
)

# html.unescape alone would also rewrite the "&not" of "R&notes".
_ENTITY = re.compile(r"&#?\w{1,12};")
_SPEAKER_CHANGE = re.compile(r"^(?:>{2,}+|- (?=[^\d\s])) ?")
_LABELS = (re.compile(r"\[(?P<name>[^\[\]]{1,80})\]: ?"), re.compile(LABEL))


@dataclass
class _Block:
    start: str
    end: str
    line_number: int
    identifier: str | None
    lines: list[str] = field(default_factory=list)


def are_captions(lines: list[str]) -> bool:
    """One range of times that somebody quotes in a conversation does not make it captions."""
    filled = [line.strip() for line in lines if line.strip()][:200]
    timings = sum(bool(_TIMING.match(line)) for line in filled)
    return bool(filled) and (filled[0].startswith("WEBVTT") or timings * 20 >= len(filled))


def read_captions(lines: list[str]) -> list[Cue]:
    blocks = _blocks([line.strip() for line in lines])
    _unroll(blocks)
    # Teams' older layout pads no field, milliseconds included: 0:0:2.90 is 2.090 s.
    unpadded = any(re.search(r":\d[:.]", block.start) for block in blocks)
    is_standard = any(block.identifier for block in blocks) or any(
        line.startswith("WEBVTT") for line in lines
    )
    stamps = [_padded(stamp) if unpadded else stamp for block in blocks for stamp in (block.start, block.end)]
    times = [seconds(stamp) for stamp in stamps]
    # Subtitle files count in fractions of a second, and some start their clock at ten hours.
    if times and times[0] >= EARLIEST_TIME_OF_DAY and not re.search("[.,]", stamps[0]):
        times = since_first(times)
    cues = []
    for start, end, speech in zip(times[::2], times[1::2], _speech(blocks, is_standard), strict=True):
        if said := [utterance for utterance in speech if utterance.text]:
            cues += share(said, start, max(start, end))
    return cues


def _unroll(blocks: list[_Block]) -> None:
    """Captions that roll up the screen, as YouTube's do, begin each cue with the end of the one before."""
    repeating = [
        block
        for before, block in pairwise(blocks)
        if before.lines and block.lines and _clean(before.lines[-1]) == _clean(block.lines[0])
    ]
    if len(repeating) * 2 > len(blocks) and any(len(block.lines) > 1 for block in repeating):
        for block in repeating:
            del block.lines[0]


def _padded(stamp: str) -> str:
    whole, _, milliseconds = stamp.partition(".")
    return f"{whole}.{milliseconds:0>3}" if milliseconds else whole


def _blocks(lines: list[str]) -> list[_Block]:
    blocks: list[_Block] = []
    pending: list[str] = []
    for number, line in enumerate(lines, 1):
        timing = _TIMING.match(line)
        if not timing:
            if _BROKEN_TIMING.fullmatch(line):
                raise Unreadable(f"is damaged or cut short at line {number}, where a cue's times should be")
            pending.append(line)
            continue
        identifier = _take_identifier(pending, expected=not blocks or blocks[-1].identifier is not None)
        if blocks:
            blocks[-1].lines = _payload(pending)
        blocks.append(_Block(timing["start"], timing["end"], number, identifier))
        rest = line[timing.end() :].strip()
        pending = [] if _SETTINGS.fullmatch(rest) else [rest]
    if blocks:
        blocks[-1].lines = _payload(pending)
        if _is_cut_short(blocks[-1], pending):
            raise Unreadable(f"is cut short after line {blocks[-1].line_number}")
    return blocks


def _is_cut_short(last: _Block, following: list[str]) -> bool:
    """The file stops in the middle of a cue's number or times."""
    paragraphs = _paragraphs(following)
    if not paragraphs:
        return len(last.end) < len(last.start)
    return len(paragraphs) > 1 and all(map(_START_OF_A_CUE.fullmatch, paragraphs[-1])) and bool(following[0])


def _paragraphs(lines: list[str]) -> list[list[str]]:
    return [list(group) for filled, group in groupby(lines, bool) if filled]


def _take_identifier(lines: list[str], expected: bool) -> str | None:
    """Removes the next cue's name from the end of the lines that come before its times."""
    if len(lines) > 2 and lines[-1] and not lines[-2]:
        return lines.pop()
    while lines and not lines[-1]:
        lines.pop()
    stands_apart = len(lines) > 1 and not lines[-2]
    return lines.pop() if lines and (expected or stands_apart) and _IDENTIFIER.fullmatch(lines[-1]) else None


def _payload(lines: list[str]) -> list[str]:
    paragraphs = _paragraphs(lines)
    kept = paragraphs[:1] if lines[:1] != [""] else []
    kept += [paragraph for paragraph in paragraphs[len(kept) :] if not _NOT_A_CUE.match(paragraph[0])]
    return [line for paragraph in kept for line in paragraph]


def _clean(line: str) -> str:
    line = _TAG.sub("", LINE_BREAK.sub(" ", line))
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), line).split())


def _speech(blocks: list[_Block], is_standard: bool) -> list[list[Utterance]]:
    """What is said in each block. A file names its speakers in one way throughout."""
    if any(_VOICE.search(line) for block in blocks for line in block.lines):
        return [_by_voice(block.lines) for block in blocks]
    texts = [[text for line in block.lines if (text := _clean(line))] for block in blocks]
    if any(names := [_name_in_identifier(block) for block in blocks]):
        return [[Utterance(name or UNNAMED, text)] for name, text in zip(names, texts, strict=True)]
    if (named := _by_first_line(texts, is_standard)) is not None:
        return named
    return _by_label(texts)


def _name_in_identifier(block: _Block) -> str | None:
    match = _IDENTIFIER.fullmatch(block.identifier or "")
    return match["webex_name"] if match else None


def _by_voice(lines: list[str]) -> list[Utterance]:
    before, *voices = _VOICE.split(" ".join(lines))
    speech = [Utterance(UNNAMED, [_unmarked(_clean(before))])]
    for name, text in zip(voices[::2], voices[1::2], strict=True):
        speaker = _clean(name or "") or UNNAMED
        if len(speech) == 1 and not re.search(r"\w", speech[0].text):
            speech.clear()
        if not speech or speech[-1].speaker != speaker:
            speech.append(Utterance(speaker, []))
        speech[-1].lines.append(_clean(text))
    return speech


def _by_first_line(texts: list[list[str]], is_standard: bool) -> list[list[Utterance]] | None:
    """Teams' older layout puts the name on a line of its own, and Meet's captions add brackets."""
    firsts = [text[0] if len(text) > 1 else "" for text in texts]
    names = [first[1:-1] if first[:1] + first[-1:] in ("()", "[]") else "" for first in firsts]
    if sum(map(bool, names)) * 2 <= len(texts):
        names = [first if could_be_name(first) and not is_standard else "" for first in firsts]
        speakers = speakers_among(names, every_line_has_one=False)
        # The first lines of wrapped captions can look like names too, but they seldom recur.
        if sum(name in speakers for name in names) < 0.7 * len(texts) or len(speakers) > 5 + len(texts) / 4:
            return None
    return [[Utterance(name or UNNAMED, text[bool(name) :])] for name, text in zip(names, texts, strict=True)]


def _by_label(texts: list[list[str]]) -> list[list[Utterance]]:
    labels = [_label(text[0])[0] for text in texts if text]
    throughout = sum(map(bool, labels)) >= 0.9 * len(labels)
    speakers = speakers_among(labels, throughout)
    # Where few cues are labelled, a label that comes once is more likely the start of a sentence.
    if len(speakers) == 1 and sum(label in speakers for label in labels) == 1 and len(labels) > 2:
        speakers = {label for label in speakers if label == labels[0] or label.isupper()}
    speaker, result = UNNAMED, []
    for text in texts:
        if throughout or (text and text[0].startswith(">>")):
            speaker = UNNAMED
        speech = [Utterance(speaker, [])]
        for position, line in enumerate(text):
            label, rest = _label(line)
            if label in speakers or (position and line != _unmarked(line) and speakers_among([label], False)):
                speaker = label
                speech.append(Utterance(speaker, [rest]))
            else:
                speech[-1].lines.append(_unmarked(line))
        result.append(speech)
    return result


def _unmarked(line: str) -> str:
    return _SPEAKER_CHANGE.sub("", line)


def _label(line: str) -> tuple[str, str]:
    line = _unmarked(line)
    for pattern in _LABELS:
        if match := pattern.match(line):
            return match["name"].strip(), line[match.end() :]
    return "", line
