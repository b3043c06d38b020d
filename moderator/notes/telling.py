"""An answer's sentences as prose: reported speech where a rule can make it, and quotes elsewhere."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from moderator.notes.evidence import Evidence, quote
from moderator.notes.points import tidied
from moderator.notes.reported import in_the_past, reported
from moderator.notes.scribe import Scribe
from moderator.notes.sentences import Sentence
from moderator.notes.words import stems, words

_TOPIC = re.compile(
    r"\b(?:about|on|of|regarding|discussing) ((?:(?! when | while ).)+?)(?: wh(?:en|ile) .*)?[.?]?$"
)
# How many sentences on either side of an answer still belong to the same talk.
AROUND = 25


def told(sentences: Sequence[Sentence], past: bool = False) -> str:
    parts: list[str] = []
    for speaker, run in groupby(sentences, key=lambda sentence: sentence.speaker):
        versions = [(sentence, _reported(sentence)) for sentence in run]
        for is_quote, same in groupby(versions, key=lambda version: version[1] is None):
            said, reports = zip(*same, strict=True)
            if is_quote:
                parts.append(quote(replace(each, text=tidied(each.gist) or each.text) for each in said))
            else:
                parts.append(
                    _joined(speaker, [in_the_past(report) if past else report for report in reports])
                )
    return " ".join(parts)


def _reported(sentence: Sentence) -> str | None:
    text = tidied(sentence.gist)
    wording = reported(text[0].upper() + text[1:]) if len(stems(text)) >= 3 else None
    return wording if wording and Scribe.copied(Evidence("note", sentence, wording=wording)) else None


def _joined(speaker: str, reports: Sequence[str]) -> str:
    """Two at a time, joined by "and that" where the second has no hedge in its verb."""
    text = f"{speaker} {reports[0]}"
    for number, (before, report) in enumerate(pairwise(reports)):
        if number % 2 == 0 and report.startswith("said that ") and re.match(r"\w+ that ", before):
            text = f"{text.removesuffix('.')}, and {report.removeprefix('said ')}"
        else:
            text += f" {speaker} {report}"
    return text


def introduction(question: str, chosen: Sequence[Sentence], talk: Sequence[Sentence]) -> str:
    """Names the question's topic, if all its words were said around the answer, and its names within it."""
    if not (found := _TOPIC.search(question)):
        return ""
    topic, places = found[1], [talk.index(sentence) for sentence in chosen]
    around = {near for place in places for near in talk[max(0, place - AROUND) : place + AROUND]}
    said = set(stems(" ".join(f"{sentence.speaker} {sentence.text}" for sentence in around)))
    cited = set(words(" ".join(f"{sentence.speaker} {sentence.text}" for sentence in chosen)))
    names = set(words(" ".join(re.findall(r"\b[A-Z\d]\S*", topic))))
    plain = not re.search(r"\b(?:I|me|my|we|our|you|your|whether|if|not)\b|^to ", topic, re.I)
    fits = plain and stems(topic) and set(stems(topic)) <= said and names <= cited
    return f"The group discussed {topic}. " if fits else ""
