"""The annotator's running form against what the product uses, on AMI: topics, keywords and redundancy."""

import time

from benchmarks.minuting import percent, spread
from benchmarks.moderating import arguments
from benchmarks.segments import found, report
from moderator.agenda.ear import Ear
from moderator.agenda.naming import key_phrases
from moderator.agenda.passages import passages_of
from moderator.agenda.stage import relevance_folder
from moderator.annotator.language_model import language_model
from moderator.annotator.running import RunningAnnotator
from moderator.notes.words import stems
from moderator.training.corpora import read_records
from moderator.training.topics import segmented_record

MEETINGS = 3


def keywords(records, meetings, annotations):
    """A keyword is right if it is in a sentence of the summary that is linked to the same topic."""
    ear, hits = Ear(relevance_folder()), {"annotator": [], "key phrases": []}
    for record, meeting, notes in zip(records, meetings, annotations, strict=True):
        for topic in record["topics"]:
            turns = [turn for turn in meeting.turns if topic["start"] <= turn.start < topic["end"]]
            lines = (line for part in record["summary"].values() for line in part)
            ids = {turn.id for turn in turns}
            if wanted := {
                word for line in lines if ids & set(line["evidence"]) for word in stems(line["text"])
            }:
                phrases = key_phrases(ear, list(map(ear.hear, passages_of(turns))), ())
                losses = {word: loss for turn in turns for word, loss in notes[turn.id].keywords.items()}
                worst = stems(" ".join(sorted(losses, key=losses.get, reverse=True)))
                hits["key phrases"] += [word in wanted for word in stems(" ".join(phrases))]
                hits["annotator"] += [word in wanted for word in worst[: len(stems(" ".join(phrases)))]]
    for name, right in hits.items():
        print(f"Keywords, {name}: {percent(sum(right), len(right))} are in the summary")


def redundancy(records, meetings, annotations):
    """Dropping a turn is wrong if people chose it for the extractive summary."""
    lost = {"annotator": [], "fewest content words": [], "every turn": []}
    for record, meeting, notes in zip(records, meetings, annotations, strict=True):
        dropped = [turn for turn in meeting.turns if notes[turn.id].redundant]
        emptiest = sorted(meeting.turns, key=lambda turn: len(stems(turn.text)))[: len(dropped)]
        for name, turns in zip(lost, (dropped, emptiest, meeting.turns), strict=True):
            lost[name] += [turn.id in record["extractive"] for turn in turns]
    for name, wrong in lost.items():
        print(f"Dropped, {name}: {percent(sum(wrong), len(wrong))} were in the extractive summary")


def main():
    options = arguments(__doc__)
    records = [record for record in read_records(options.data / "ami/val.jsonl.gz") if record["topics"]]
    records = spread(records, MEETINGS)
    meetings, model = list(map(segmented_record, records)), language_model()
    began, annotations = time.process_time(), []
    for meeting in meetings:
        annotator = RunningAnnotator(model)
        annotations.append({turn.id: annotator.hear(turn.text) for turn in meeting.turns})
    hours = sum(meeting.turns[-1].end for meeting in meetings) / 3600
    print(f"The annotator takes {(time.process_time() - began) / hours:.0f} CPU s an hour of talk")

    def annotated(meeting):
        notes = annotations[meetings.index(meeting)]
        return [turn.start for turn in meeting.turns if notes[turn.id].opens_topic]

    def as_many_as_are_true(meeting):
        return spread(annotated(meeting), len(meeting.changes))

    methods = {"annotator": annotated, "annotator, thinned": as_many_as_are_true}
    report("ami", meetings, methods | {"moderator": lambda meeting: found(meeting, options)})
    keywords(records, meetings, annotations)
    redundancy(records, meetings, annotations)


if __name__ == "__main__":
    main()
