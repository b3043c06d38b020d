"""Evidence as the writer sees it, in a meeting and in training alike."""

import re
from itertools import groupby

from moderator.notes.events import Line
from moderator.notes.evidence import Evidence
from moderator.notes.names import name_pattern, short_names

_OPENING = re.compile(
    r"^(?:The group agreed|It remains open|Someone needs|.{1,60}? (?:will|said|thought"
    r"|(?:was )?\w+ed(?: out)?(?= that)))(?: to| that)? "
)
# One token each, where a real name may be long, or in a script that the writer cannot spell.
_ALIASES = (
    "Anna",
    "Ben",
    "Claire",
    "David",
    "Emma",
    "Frank",
    "Helen",
    "James",
    "Laura",
    "Peter",
    "Sarah",
    "Tom",
)


def opening(evidence: Evidence) -> str:
    """The first words of the line. They are given to the writer, so that it never chooses the person."""
    return " ".join(_opening(evidence)).strip()


def _opening(evidence: Evidence) -> tuple[str, str]:
    match evidence.section:
        case "decision":
            return "The group", "agreed"
        case "question":
            return "It", "remains open"
        case "action" if evidence.owner:
            return _as_called(evidence.owner, evidence), "will"
        case "action":
            ours = re.search(r"\bwe(?:'ll| will|'re| are)\b", evidence.focus.text, re.I)
            return ("The group", "will") if ours else ("Someone", "needs to")
    return evidence.focus.speaker, ""


def _as_called(owner: str, evidence: Evidence) -> str:
    """Someone who does not speak in the evidence goes by the name used there."""
    if any(owner == sentence.speaker or owner in sentence.text for sentence in evidence.sentences):
        return owner
    return next(iter(short_names([owner])), owner)


class Prompt:
    def __init__(self, evidence: Evidence) -> None:
        sentences = evidence.sentences
        said = " ".join(f"{sentence.speaker} {sentence.text}" for sentence in sentences)
        people = dict.fromkeys([evidence.focus.speaker, *(sentence.speaker for sentence in sentences)])
        free = (alias for alias in _ALIASES if alias not in said)
        self._people = dict(zip(free, people, strict=False))
        aliases = {person: alias for alias, person in self._people.items()}
        self._aliases = aliases | {short: aliases[person] for short, person in short_names(aliases).items()}
        runs = (
            f"{aliases.get(speaker, speaker)}: "
            + self.masked(" ".join(f"[ {s.gist} ]" if s == evidence.focus else s.gist for s in run))
            for speaker, run in groupby(sentences, key=lambda sentence: sentence.speaker)
        )
        self.text = f"{evidence.section}: {' '.join(runs)}".replace("…", "...")
        subject, words = _opening(evidence)
        self.opening = f"{aliases.get(subject, subject)} {words}".strip()

    def masked(self, text: str) -> str:
        return _swapped(text, self._aliases)

    def unmasked(self, text: str) -> str:
        return _swapped(text, self._people)


def _swapped(text: str, names: dict[str, str]) -> str:
    return re.sub(name_pattern(names), lambda found: names[found[0]], text)


def claim_of(line: Line) -> str:
    """What a line says, without who says it."""
    if quoted := re.findall(r"“(.*?)”", line.text):
        return " ".join(quoted)
    return _OPENING.sub("", line.text)
