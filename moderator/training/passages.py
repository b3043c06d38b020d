"""Stretches of labelled talk, and the model-written ones in `material/`."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from moderator.notes.events import Section
from moderator.notes.moves import TASK_MOVES, Move
from moderator.notes.sentences import Sentence, cleaned

MATERIAL = Path(__file__).with_name("material")
_ROW = re.compile(r"(?P<speaker>[A-Z]\w*)? ?(?P<move>[a-z]+)?: (?P<text>.+?)(?: => (?P<line>.+))?")


@dataclass(frozen=True)
class Label:
    """`moves` are those that the sentence may be making. `line` is what the minutes say of it, if known."""

    moves: frozenset[Move]
    section: Section | None = None
    line: str | None = None
    salience: float = 0.0


@dataclass
class Passage:
    sentences: list[Sentence] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def add(self, speaker: str, move: Move, text: str, line: str | None = None) -> None:
        """`line` leaves out the opening that goes without saying, as in the material's files."""
        section: Section | None = None
        if line is not None:
            if move in TASK_MOVES:
                section = "action"
            elif line.startswith("agreed "):
                section, line = "decision", f"The group {line}"
            elif line.startswith("open "):
                section, line = "question", f"It remains {line}"
            else:
                section, line = "note", f"{speaker} {line}"
        salience = 1.0 if line else 0.3 if move in (Move.SAY, Move.PROPOSE, Move.DONE) else 0.0
        self.sentences.append(Sentence(speaker, cleaned(text), (len(self.sentences),)))
        self.labels.append(Label(frozenset([move]), section, line, salience))


def written_passages() -> list[Passage]:
    files = [*sorted(MATERIAL.glob("meetings-*.txt")), MATERIAL / "remarks.txt"]
    return [passage for file in files for passage in read_passages(file)]


def read_passages(path: Path) -> list[Passage]:
    passages = map(read_passage, path.read_text(encoding="utf-8").split("\n\n"))
    return [passage for passage in passages if passage.sentences]


def read_passage(block: str) -> Passage:
    passage, speaker = Passage(), ""
    for row in block.splitlines():
        if row and not row.startswith("#"):
            if not (parts := _ROW.fullmatch(row)):
                raise ValueError(f"Not a row of training material: {row}")
            speaker = parts["speaker"] or speaker
            passage.add(speaker, Move[(parts["move"] or "say").upper()], parts["text"], parts["line"])
    return passage
