"""ConFiT's examples (Tang et al., 2022): a line put in other words, made wrong, or given altered talk.

There is no tagger of parts of speech here, so nouns and verbs are known by the words before them.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from moderator.annotator.dialogue import Dialogue, Utterance
from moderator.notes.words import REPORTING_STEMS, stem, stems
from moderator.training.denoising import MASK

DELETED_SHARE = 0.3

_NOUN = re.compile(r"\b(?:the|an?|their|our|his|her|this|some|new) ([a-z]{3,})\b", re.I)
_VERB = re.compile(r"\b(?:to|will|would|should|could|can|must|might|'ll) ([a-z]{3,})\b", re.I)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_NUMBERS = ("two", "three", "four", "five", "six", "eight", "ten", "twelve", "twenty", "thirty", "fifty")
_NUMBER = re.compile(rf"\b(?:\d+(?:[.,]\d+)*|{'|'.join(_NUMBERS)}|seven|nine|hundred|thousand)\b", re.I)
_DAY = re.compile(rf"\b(?:{'|'.join(_DAYS)})\b")
_STAND_INS = {
    _NOUN: ("budget", "supplier", "schedule", "report", "manager", "contract"),
    _VERB: ("cancel", "send", "review", "replace", "keep", "delay"),
}
_FLIPS = {
    "negation": (
        (r"\bcannot\b", "can"),
        (r" (?:not|never)\b", ""),
        (r"\b(is|are|was|were|would|should|could|will)\b(?! to)", r"\1 not"),
        (r"\bagreed to\b", "agreed not to"),
    ),
    "modality": ((r"\b(?:might|may|could)\b", "must"), (r"\bif\b", "since"), (r"\bshould\b", "must")),
    "tense": ((r"(?<= that )(.*?)\b(?:was|were)\b", r"\1will be"), (r"\b(?:will|would) be\b", "had been")),
}
_SAME_MEANING = (
    (r"\bsaid\b", "mentioned"),
    (r"\b(?:explained|reported|noted|mentioned)\b", "said"),
    (r"\bsuggested\b", "proposed"),
    (r"\bproposed\b", "suggested"),
    (r"\bagreed\b", "decided"),
    (r"\bthought\b", "believed"),
    (r"\bwill\b", "is going to"),
    (r"\bneeds to\b", "has to"),
    (r"\bThe (?:team|group)\b", "The participants"),
    (r"\bremains\b", "is still"),
)


def reworded(line: str, random: Random) -> str:
    """The same meaning, in place of the paper's back-translation."""
    versions = [re.sub(old, new, line, count=1) for old, new in _SAME_MEANING if re.search(old, line)]
    return random.choice(versions) if versions else f"In the meeting, {line}"


def corrupted(line: str, source: str, random: Random) -> dict[str, str]:
    """One wrong version of `line` for each kind of error that it has room for. `source` is its input."""
    speakers = sorted({turn.speaker for turn in Dialogue.parse(source).turns})
    wrong = {
        "noun": _swapped(_NOUN, line, source, random),
        "verb": _swapped(_VERB, line, source, random),
        "person": _other_person(line, speakers, random),
        "number": _NUMBER.sub(_another(_NUMBERS, random), line, count=1),
        "date": _DAY.sub(_another(_DAYS, random), line, count=1),
    }
    for kind, flips in _FLIPS.items():
        versions = (re.sub(old, new, line, count=1) for old, new in flips)
        wrong[kind] = next((version for version in versions if version != line), line)
    return {kind: version for kind, version in wrong.items() if version != line}


def altered(source: str, random: Random) -> str | None:
    """Talk from which a writer cannot get the line right: without numbers, cut, or with people changed."""
    dialogue = Dialogue.parse(source)
    versions = [
        replace(dialogue, turns=tuple(alter(dialogue.turns, random)))
        for alter in (_without_numbers, _with_sentences_deleted, _with_people_changed)
    ]
    changed = [version for version in versions if version != dialogue and version.turns]
    return str(random.choice(changed)) if changed else None


def _swapped(pattern: re.Pattern[str], line: str, source: str, random: Random) -> str:
    """One such word of the line changes places with another, from the line or the talk if they have one."""
    if not (own := [found for found in pattern.finditer(line) if _tells(found[1])]):
        return line
    chosen = random.choice(own)
    others = [word.lower() for word in pattern.findall(f"{line} {source}") if _tells(word)]
    others = [word for word in others if stem(word) != stem(chosen[1].lower())]
    others = others or [word for word in _STAND_INS[pattern] if word not in line.lower()]
    return f"{line[: chosen.start(1)]}{random.choice(others or [chosen[1]])}{line[chosen.end(1) :]}"


def _tells(word: str) -> bool:
    return bool(set(stems(word)) - REPORTING_STEMS)


def _another(words: tuple[str, ...], random: Random) -> Callable[[re.Match[str]], str]:
    return lambda found: random.choice([word for word in words if word != found[0]])


def _other_person(text: str, speakers: list[str], random: Random) -> str:
    named = [speaker for speaker in speakers if re.search(rf"(?<!\w){re.escape(speaker)}(?!\w)", text)]
    if not named or len(speakers) < 2:
        return text
    person = random.choice(named)
    other = random.choice([speaker for speaker in speakers if speaker != person])
    return re.sub(rf"(?<!\w){re.escape(person)}(?!\w)", lambda _: other, text, count=1)


def _without_numbers(turns: tuple[Utterance, ...], _: Random) -> list[Utterance]:
    return [turn._replace(text=_DAY.sub(MASK, _NUMBER.sub(MASK, turn.text))) for turn in turns]


def _with_sentences_deleted(turns: tuple[Utterance, ...], random: Random) -> list[Utterance]:
    """Clauses count too, since a line writer often sees a single sentence."""
    pieces = [(place, piece) for place, turn in enumerate(turns) for piece in _clauses(turn.text)]
    gone = set(random.sample(range(len(pieces)), round(DELETED_SHARE * len(pieces))))
    kept: dict[int, list[str]] = {}
    for number, (place, piece) in enumerate(pieces):
        if number not in gone:
            kept.setdefault(place, []).append(piece)
    return [turns[place]._replace(text=" ".join(left)) for place, left in kept.items()]


def _clauses(text: str) -> list[str]:
    return re.split(r"(?<=[.?!,]) (?!])", text)


def _with_people_changed(turns: tuple[Utterance, ...], random: Random) -> list[Utterance]:
    """In place of the paper's refilling of masked mentions by BART."""
    speakers = sorted({turn.speaker for turn in turns})
    after = dict(zip(speakers, speakers[1:] + speakers[:1], strict=True))
    return [Utterance(after[turn.speaker], _other_person(turn.text, speakers, random)) for turn in turns]
