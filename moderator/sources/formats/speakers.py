"""Which of the labels in a transcript are speakers."""

import re
from collections import Counter
from collections.abc import Iterable

from moderator.documents.names import HEADER_FIELD, could_be_name, looks_like_name

UNNAMED = "Speaker 1"

# A colon inside a time or an address, as in 10:30 or https://, does not end a label.
LABEL = r"(?P<name>[^:：]{1,80}?) ?(?:：|:(?= |$|(?<!\d:)[^\W\d]))"

_NOT_A_SPEAKER = re.compile(
    rf"(?:{HEADER_FIELD}|(?:side |please )?note|n\.?b\.?|p\.?s\.?|warning|caution|important|reminder|remember"
    r"|example|for example|tip|hint|update|edit|summary|conclusion|decisions?|actions?|action items?|to-?do"
    r"|next steps?|question|answer|problem|issue|reason|result|status|step|option|item|point|error|fyi|re"
    r"|first(?:ly)?|second(?:ly)?|third(?:ly)?|one|two|three|finally|also|so|ok|okay|well|look|listen|again|yes|no"
    r"|deadline|budget|plan|goal|total|quote|mailto|hinweis|nota|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    r"(?: #?(?:\d+|[a-d]|one|two|three))?",
    re.IGNORECASE,
)
_PHRASE = re.compile(
    r"(?:^|\s)(?:is|are|was|were|the|this|that|we|you|it|at|to|of|for|said|says|thing|(?:here|that|it)['’]s)\b"
    r"|^(?:The|This|That|We|You|It|I|At|Here|There|So|And|But) "
)
_OTHER_LABEL = re.compile(r"<(?P<nick>[^<>:\s]{1,40})> |(?P<name>[^:\t]{1,80}?)(?: [-–—] |\t)")


def with_colons(lines: list[str]) -> list[str]:
    """ "Ana - Hello", "<ana> Hello" or a tab serve as "Ana: Hello" where people take turns in that way."""
    matches = [_OTHER_LABEL.match(line) for line in lines]
    names = [
        (match["nick"] or (match["name"] if looks_like_name(match["name"]) else None)) if match else None
        for match in matches
    ]
    said = [name for name in names if name]
    if len(said) < 0.8 * sum(bool(line.strip()) for line in lines) or not 1 < len(set(said)) < len(said):
        return lines
    return [
        f"{name}: {line[match.end() :]}" if name and match else line
        for line, match, name in zip(lines, matches, names, strict=True)
    ]


def speakers_among(labels: Iterable[str], every_line_has_one: bool) -> set[str]:
    """The less a label looks like a name, the more it needs to recur, in a file that labels everything."""
    speakers = set()
    for label, count in Counter(labels).items():
        evidence = (count > 1) + every_line_has_one
        needed = (
            0 if looks_like_name(label) else 1 if could_be_name(label) and not _PHRASE.search(label) else 2
        )
        if label and evidence >= needed and not _NOT_A_SPEAKER.fullmatch(label):
            speakers.add(label)
    return speakers
