"""AMI, ICSI and QMSum meetings as turns, and as weakly labelled talk."""

from pathlib import Path
from typing import Any

from moderator.errors import UserError
from moderator.events import Turn
from moderator.notes.events import Section
from moderator.notes.moves import TASK_MOVES, Move
from moderator.notes.sentences import sentences_of
from moderator.notes.words import length
from moderator.training.corpora import WORDS_A_SECOND, is_held_out, plain_text, read_records
from moderator.training.passages import Label, Passage

_ANY = frozenset(Move)
_INCONSEQUENTIAL = _ANY - {*TASK_MOVES, Move.DECIDE, Move.SETTLE, Move.REVERSE, Move.OPEN}
_STATEMENT = frozenset({Move.SAY, Move.CHAT, Move.NOD, Move.MUSE, Move.DONE, Move.REJECT, Move.AGREE})
_NOISE = frozenset({Move.NOD, Move.CHAT, Move.SAY})


def training_records(data: Path, corpus: str) -> list[dict[str, Any]]:
    path = data / corpus / "train.jsonl.gz"
    if not path.is_file():
        raise UserError(f"{path} is missing; the data folder needs the train splits of ami, icsi and qmsum.")
    return [record for record in read_records(path) if not is_held_out(record)]


def linked_meetings(data: Path) -> list[dict[str, Any]]:
    """The training meetings whose summaries are linked to utterances."""
    records = training_records(data, "ami") + training_records(data, "icsi")
    return [record for record in records if record["has_links"]]


def turns_of_record(record: dict[str, Any]) -> list[Turn]:
    """A turn's id is its position in the record. QMSum has no times, so those are estimated."""
    turns, now = [], 0.0
    for position, said in enumerate(record.get("utterances") or record["meeting_transcripts"]):
        text = plain_text(said.get("text", said.get("content")))
        start = said.get("start", now)
        end = said.get("end", start + length(text) / WORDS_A_SECOND)
        now = max(now, end)
        speaker = said["speaker"] if len(said["speaker"]) > 1 else f"Speaker {said['speaker']}"
        if text:
            turns.append(Turn(at=now, id=position, speaker=speaker, start=start, end=end, text=text))
    return turns


def linked_to(record: dict[str, Any], part: str) -> set[int]:
    return {position for line in record["summary"].get(part, []) for position in line["evidence"]}


def corpus_passage(record: dict[str, Any]) -> Passage:
    """Dialogue acts and summary links narrow down each sentence's move, but seldom to one."""
    sentences = sentences_of(turns_of_record(record))
    actions, decisions = linked_to(record, "actions"), linked_to(record, "decisions")
    extract = set(record["extractive"] or ())
    labels = []
    for sentence in sentences:
        acts = " ".join(record["utterances"][turn]["act"] or "unknown" for turn in sentence.turns)
        section: Section | None = None
        if actions.intersection(sentence.turns) and length(sentence.text) >= 5:
            moves, section = frozenset(TASK_MOVES), "action"
        elif decisions.intersection(sentence.turns):
            moves = frozenset({Move.DECIDE, Move.PROPOSE, Move.SAY, Move.AGREE, Move.ASK, Move.COMMIT})
        else:
            moves = _moves_for(acts)
        labels.append(Label(moves, section, salience=float(not extract.isdisjoint(sentence.turns))))
    return Passage(sentences, labels)


def _moves_for(acts: str) -> frozenset[Move]:
    """`acts` are AMI's names or ICSI's tags. ICSI links no actions, so its commitments may be real ones."""
    if "^cc" in acts or "^co" in acts:
        return _ANY - {Move.DECIDE}
    if set(acts.split()) <= {"Backchannel", "Stall", "Fragment", "b", "fh", "fg", "s^bk"}:
        return _NOISE
    if set(acts.split()) <= {"Inform", "Stall", "Fragment", "s", "s^e", "s^df", "fh|s", "fh"}:
        return _STATEMENT
    return _INCONSEQUENTIAL
