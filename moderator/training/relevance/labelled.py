"""Meetings whose turns are labelled with agenda items: QMSum, AMI, ICSI and TCR files."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moderator.agenda.model import AgendaItem
from moderator.errors import UserError
from moderator.events import Turn
from moderator.training.corpora import WORDS_A_SECOND, is_held_out, plain_text, read_records

# Labels that are not the position of an item.
UNLABELLED, BEFORE_OPENING, TANGENT, ASIDE = -1, -2, -3, -4
# AMI's and ICSI's names for talk that no agenda would list.
_NOT_ITEMS = {"opening", "closing", "chitchat", "agenda/equipment issues", "other"}


@dataclass(frozen=True)
class LabelledMeeting:
    """Meetings of one `series` share a subject, so none of them is a tangent in another."""

    id: str
    kind: str
    series: str
    items: list[AgendaItem]
    turns: list[Turn]
    labels: list[int]


def read_labelled(path: Path, for_training: bool = False) -> list[LabelledMeeting]:
    """For training, meetings that the benchmarks report on are left out."""
    try:
        if path.suffix == ".json":
            meetings = list(_tcr(json.loads(path.read_text(encoding="utf-8"))))
        else:
            records = [each for each in read_records(path) if not (for_training and _is_reserved(each))]
            meetings = [_qmsum(each) if "topic_list" in each else _annotated(each) for each in records]
    except OSError as error:
        raise UserError(f"{path} could not be read: {error.strerror or error}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, EOFError) as error:
        raise UserError(f"{path} is not a QMSum, AMI, ICSI or TCR file.") from error
    return [meeting for meeting in meetings if meeting.items and meeting.turns]


def paced_turns(lines: Iterable[tuple[str, str]]) -> list[Turn]:
    """Turns for (speaker, text) lines that have no times, at TCR's 150 words a minute."""
    turns, start = [], 0.0
    for number, (speaker, text) in enumerate(lines, 1):
        end = start + len(re.sub(r"[^\w\s]", "", text).split()) / WORDS_A_SECOND
        turns.append(Turn(at=end, id=number, speaker=speaker, start=start, end=end, text=text))
        start = end
    return turns


def _is_reserved(record: dict[str, Any]) -> bool:
    return is_held_out(record) or bool({record.get("split"), record.get("qmsum_split")} & {"val", "test"})


def _series(meeting: str, kind: str) -> str:
    """AMI's teams all design one product, and ICSI's groups are named by an id's first three letters."""
    return {"Product": kind, "Academic": meeting[:3]}.get(kind, meeting)


def _qmsum(record: dict[str, Any]) -> LabelledMeeting:
    turns = paced_turns(
        (line["speaker"], plain_text(line["content"])) for line in record["meeting_transcripts"]
    )
    topics = [
        (topic["topic"], [(int(first), int(last)) for first, last in topic["relevant_text_span"]])
        for topic in record["topic_list"]
    ]
    return _from_spans(record["id"], record.get("domain", "QMSum"), turns, topics)


def _annotated(record: dict[str, Any]) -> LabelledMeeting:
    def spans(topic: dict[str, Any]) -> list[tuple[int, int]]:
        return [*topic["spans"], *(span for part in topic["subtopics"] for span in spans(part))]

    turns = [
        Turn(
            id=number,
            speaker=line["speaker"],
            start=line["start"],
            end=line["end"],
            text=plain_text(line["text"]),
        )
        for number, line in enumerate(record["utterances"], 1)
    ]
    topics: dict[str, list[tuple[int, int]]] = {}
    for topic in record["topics"] or []:
        if (title := topic["description"] or topic["label"]) and title not in _NOT_ITEMS:
            topics.setdefault(title, []).extend(spans(topic))
    kind = "Academic" if record["corpus"].lower() == "icsi" else "Product"
    return _from_spans(record["id"], kind, turns, list(topics.items()))


def _from_spans(
    meeting: str, kind: str, turns: list[Turn], topics: list[tuple[str, list[tuple[int, int]]]]
) -> LabelledMeeting:
    """Items are put in the order of their first turns; a turn in two topics goes to the later one."""
    topics = sorted(topics, key=lambda topic: min(topic[1], default=(len(turns), 0))[0])
    labels = [UNLABELLED] * len(turns)
    for item, (_, spans) in enumerate(topics):
        for first, last in spans:
            for position in range(first, min(last + 1, len(turns))):
                labels[position] = item
    items = [AgendaItem(title=title) for title, _ in topics]
    return LabelledMeeting(meeting, kind, _series(meeting, kind), items, turns, labels)


def _tcr(sources: dict[str, Any]) -> Iterator[LabelledMeeting]:
    for source, meetings in sources.items():
        for name, meeting in meetings.items():
            topics = meeting["topics"]
            lines = sorted(
                ((line, title) for title, topic in topics.items() for line in topic["transcripts"]),
                key=lambda pair: pair[0]["start_s"],
            )
            titles = list(dict.fromkeys([*(title for _, title in lines), *topics]))
            turns = [
                Turn(
                    id=number,
                    speaker=str(line["speaker"]),
                    start=line["start_s"],
                    end=line["end_s"],
                    text=plain_text(line["contents"]),
                )
                for number, (line, _) in enumerate(lines, 1)
            ]
            items = [AgendaItem(title=title) for title in titles]
            labels = [titles.index(title) for _, title in lines]
            if not is_held_out({"id": name}):
                yield LabelledMeeting(name, source, name.split("_variation")[0], items, turns, labels)
