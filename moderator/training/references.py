"""Meetings with what people wrote about them, from corpus files, transcripts and stored meetings."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from moderator.errors import UserError
from moderator.events import Turn
from moderator.notes.events import Section
from moderator.notes.evidence import key_of
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.summary_prompt import split_summary
from moderator.sources.playback import transcript_events
from moderator.sources.transcript import read_transcript
from moderator.store import Store
from moderator.training.corpora import is_held_out, read_records
from moderator.training.corpus_meetings import turns_of_record

# The corpora whose licences let weights be shared. The others are read only when their files are named.
OPEN_CORPORA = ("ami", "icsi", "qmsum")
_LINKED_SECTIONS: dict[str, Section] = {"abstract": "summary", "decisions": "decision"}


@dataclass(frozen=True)
class Reference:
    """One sentence of minutes, and the turns that it is about."""

    section: Section
    text: str
    turns: frozenset[int]
    # These are known only of a stored meeting's lines.
    key: tuple[int, int] | None = None
    owner: str | None = None
    corrected: bool = False


@dataclass(frozen=True)
class Minuted:
    id: str
    turns: list[Turn]
    references: list[Reference]
    stored: bool = False

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_of(self.turns)


def read_split(folder: Path, split: str) -> list[Minuted]:
    paths = (folder / corpus / f"{split}.jsonl.gz" for corpus in OPEN_CORPORA)
    return [meeting for path in paths if path.is_file() for meeting in read_file(path, split == "train")]


def read_file(path: Path, for_training: bool = True) -> list[Minuted]:
    """The corpus is known by its fields. Meetings that the benchmarks report on are not for training."""
    if not path.name.endswith((".json", ".jsonl", ".jsonl.gz")):
        turns = [event for event in transcript_events(read_transcript(path)) if isinstance(event, Turn)]
        return [Minuted(path.name, turns, [])]
    try:
        records = json.loads(path.read_bytes()) if path.suffix == ".json" else read_records(path)
        records = [records] if isinstance(records, dict) else records
        return [_minuted(record) for record in records if not (for_training and is_held_out(record))]
    except OSError as error:
        raise UserError(f"{path} could not be read: {error.strerror or error}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, EOFError) as error:
        raise UserError(f"{path} is not a QMSum, AMI, ICSI, DialogSum, SAMSum or MediaSum file.") from error


def read_stored(name: str) -> Minuted:
    """As it stands after the chair's corrections. Quotes are left out, since nobody wrote them."""
    with Store.open(name) as store:
        meeting = store.meeting()
    edited = meeting.notes.edited
    references = [
        Reference(each.section, each.text, frozenset(each.turns), key_of(id), each.owner, id in edited)
        for id, each in meeting.notes.lines.items()
        if "“" not in each.text
    ]
    return Minuted(meeting.id, list(meeting.turns.values()), references, stored=True)


def _minuted(record: dict[str, Any]) -> Minuted:
    name = str(record.get("id", record.get("fname", "")))
    if "utterances" in record:
        return Minuted(name, turns_of_record(record), list(_linked(record["summary"] or {})))
    if "meeting_transcripts" in record:
        return Minuted(name, turns_of_record(record), list(_answers(record)))
    if "utt" in record:
        # MediaSum follows a name with its role, as in "FARAI CHIDEYA, host".
        names = [speaker.partition(",")[0].title() for speaker in record["speaker"]]
        rows = list(zip(names, record["utt"], strict=True))
    else:
        rows = [row.partition(":")[::2] for row in _numbered(record["dialogue"]).splitlines() if ":" in row]
    turns = turns_of_record(
        {"meeting_transcripts": [{"speaker": who, "content": text} for who, text in rows]}
    )
    summary = _numbered(record["summary"] if "summary" in record else record["summary1"])
    return Minuted(name, turns, list(_references("summary", summary, range(len(rows)))))


def _numbered(text: str) -> str:
    """DialogSum's #Person1# as a name that can be found among words."""
    return re.sub(r"#(Person\d+)#", r"\1", text)


def _linked(summary: dict[str, Any]) -> Iterator[Reference]:
    for part, lines in summary.items():
        for line in lines:
            yield Reference(_LINKED_SECTIONS.get(part, "note"), line["text"], frozenset(line["evidence"]))


def _answers(record: dict[str, Any]) -> Iterator[Reference]:
    for query in record["general_query_list"][:1]:
        yield from _references("summary", query["answer"], ())
    for query in record["specific_query_list"]:
        span = [turn for a, b in query["relevant_text_span"] for turn in range(int(a), int(b) + 1)]
        yield from _references("note", query["answer"], span)


def _references(section: Section, text: str, turns: Iterable[int]) -> Iterator[Reference]:
    about = frozenset(turns)
    return (Reference(section, sentence, about) for sentence in split_summary(text))
