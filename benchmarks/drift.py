"""Tangents spliced into QMSum's validation meetings: python -m benchmarks.drift DATA_FOLDER"""

import random
from collections import defaultdict

import numpy as np

from benchmarks.moderating import (
    LATE_SECONDS,
    arguments,
    cosine_alarms,
    cosines,
    cues_of,
    drift_nudges,
    first_within,
    moderated,
)
from moderator.training.corpora import WORDS_A_SECOND
from moderator.training.relevance.labelled import paced_turns, read_labelled

SECONDS, EARLIEST = 100, 180
SPLICES = {"another kind": 3, "same kind": 6}


def spliced(host, guest, chance):
    """The host's cues with 100 s of the guest's put in, up to a little after those; and when they start."""
    position = chance.choice([at for at, turn in enumerate(host.turns) if turn.start >= EARLIEST])
    first = chance.choice(
        [at for at, turn in enumerate(guest.turns) if turn.start < guest.turns[-1].end - 150]
    )
    speakers, names, lines = sorted({turn.speaker for turn in host.turns}), {}, []
    wanted = int(SECONDS * WORDS_A_SECOND)
    for turn in guest.turns[first:]:
        if words := turn.text.split()[:wanted]:
            lines.append((names.setdefault(turn.speaker, chance.choice(speakers)), " ".join(words)))
            wanted -= len(words)
    own = [(turn.speaker, turn.text) for turn in host.turns]
    start = host.turns[position].start
    turns = paced_turns(own[:position] + lines + own[position:])
    return cues_of(turn for turn in turns if turn.start <= start + SECONDS + LATE_SECONDS + 1), start


def guests(host, meetings, kind):
    if kind == "another kind":
        return [other for other in meetings if other.kind != host.kind]
    return [other for other in meetings if other.kind == host.kind and other.series != host.series]


def cosine_threshold(untouched, hours):
    """The keenest at which the baseline raises at most one false alarm an hour on these very meetings."""
    return max(
        threshold
        for threshold in np.arange(-0.1, 0.5, 0.005)
        if sum(len(cosine_alarms(*each, threshold)) for each in untouched) <= hours
    )


def main():
    options = arguments(__doc__)
    meetings = read_labelled(options.data / "qmsum/val.jsonl.gz")
    hours, alarms = defaultdict(float), defaultdict(int)
    for meeting in meetings:
        nudges = drift_nudges(moderated(meeting.items, cues_of(meeting.turns), options))
        for name in (meeting.kind, "all"):
            hours[name] += meeting.turns[-1].end / 3600
            alarms[name] += len(nudges)
    for name in sorted(hours):
        print(f"False alarms an hour, {name}: {alarms[name] / hours[name]:.2f} in {hours[name]:.1f} h")
    threshold = cosine_threshold(
        [cosines(each.items, cues_of(each.turns)) for each in meetings], hours["all"]
    )
    for kind, count in SPLICES.items():
        caught, baseline = defaultdict(list), []
        for host in meetings:
            chance, others = random.Random(host.id + kind), guests(host, meetings, kind)
            for _ in range(count if others else 0):
                cues, start = spliced(host, chance.choice(others), chance)
                times = [nudge.at for nudge in drift_nudges(moderated(host.items, cues, options))]
                caught[host.kind].append(first_within(times, start, start + SECONDS) is not None)
                times = cosine_alarms(*cosines(host.items, cues), threshold)
                baseline.append(first_within(times, start, start + SECONDS) is not None)
        hosts = ", ".join(f"{name} {np.mean(found):.0%}" for name, found in caught.items())
        share = sum(map(sum, caught.values())) / len(baseline)
        print(
            f"Caught from {kind}: {share:.0%} of {len(baseline)} ({hosts});"
            f" plain cosine at one false alarm an hour {np.mean(baseline):.0%}"
        )


if __name__ == "__main__":
    main()
