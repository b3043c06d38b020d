"""Pk of the topics found without an agenda, against AMI's and ICSI's top-level topics."""

import numpy as np

from benchmarks.moderating import arguments, cues_of, moderated
from benchmarks.scripted_agenda import WORKPLACE
from moderator.training.relevance.material import read_scenes
from moderator.training.topics import read_segmented, segmented_scenes


def pk(meeting, changes):
    """The share of pairs of turns, half a mean true segment apart, wrongly put together or apart."""
    starts = [turn.start for turn in meeting.turns]
    true, found = (np.searchsorted(sorted(each), starts, "right") for each in (meeting.changes, changes))
    apart = max(1, round(len(starts) / len(set(true)) / 2))
    return np.mean((true[apart:] == true[:-apart]) != (found[apart:] == found[:-apart]))


def evenly(meeting):
    """Told how many topics there are."""
    count = len(meeting.changes) + 1
    return [meeting.turns[len(meeting.turns) * place // count].start for place in range(1, count)]


def found(meeting, options):
    return [since for since, _ in moderated([], cues_of(meeting.turns), options).agenda.moves[1:]]


def report(name, meetings, methods):
    print(
        f"{name}: {len(meetings)} meetings, {np.mean([len(each.changes) for each in meetings]):.1f} changes"
    )
    for method, find in ({"no boundaries": lambda _: [], "even spacing": evenly} | methods).items():
        changes = list(map(find, meetings))
        scores = list(map(pk, meetings, changes, strict=True))
        margin, count = 1.96 * np.std(scores) / len(scores) ** 0.5, np.mean(list(map(len, changes)))
        print(f"  {method:28}Pk {np.mean(scores):.3f} ± {margin:.3f}, {count:.1f} changes", flush=True)


def main():
    options = arguments(__doc__)
    sets = {corpus: read_segmented(options.data / corpus / "val.jsonl.gz") for corpus in ("ami", "icsi")}
    english = (path for path in sorted(WORKPLACE.glob("*.md")) if len(path.suffixes) == 1)
    sets["workplace"] = [segmented_scenes(list(read_scenes(path).values())[1]) for path in english]
    for name, meetings in sets.items():
        report(name, meetings, {"moderator": lambda meeting: found(meeting, options)})


if __name__ == "__main__":
    main()
