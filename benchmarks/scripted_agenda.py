"""Tangents and items in scripted meetings: python -m benchmarks.scripted_agenda DATA_FOLDER

It reports on the data folder's `scripted/`, then on the model-written meetings in `workplace/`, which the
model is not trained on. `NAME.de.md` there is a translation of `NAME.md`.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.moderating import (
    arguments,
    cosine_alarms,
    cosines,
    cues_of,
    drift_nudges,
    first_within,
    moderated,
)
from moderator.agenda import stage
from moderator.agenda.model import AgendaItem
from moderator.agenda.reading import read_agenda
from moderator.sources.transcript import read_transcript
from moderator.training.relevance.labelled import paced_turns
from moderator.training.relevance.material import read_scenes

WORKPLACE = Path(__file__).parent / "workplace"
COSINE_THRESHOLD = 0.15


@dataclass
class Script:
    name: str
    items: list
    cues: list
    spans: list
    tangents: list
    language: str = "en"


def scripted(folder):
    truth = json.loads((folder / "truth.json").read_text())
    return Script(
        folder.name,
        read_agenda(folder / "agenda.md").items,
        read_transcript(folder / "transcript.vtt"),
        [item["spans"] for item in truth["items"]],
        [(tangent["start"], tangent["end"]) for tangent in truth["tangents"]],
    )


def written(path):
    agenda, talk = read_scenes(path).values()
    cues = cues_of(paced_turns(line for scene in talk for line in scene.lines))
    spans, first = defaultdict(list), 0
    for scene in talk:
        spans[scene.title].append((cues[first].start, cues[first + len(scene.lines) - 1].end))
        first += len(scene.lines)
    items = [AgendaItem(title=scene.title, owner=scene.owner) for scene in agenda]
    language = path.stem.partition(".")[2] or "en"
    return Script(path.stem, items, cues, [spans[item.title] for item in items], spans["~tangent"], language)


def scored(script, nudges, item_at):
    """Each tangent's delay or None, the number of false nudges, and whether each second's item is right."""
    caught = [(first_within(nudges, start, end), start) for start, end in script.tangents]
    false = sum(all(first_within([time], *span) is None for span in script.tangents) for time in nudges)
    right = [
        item_at(second) == item
        for item, spans in enumerate(script.spans)
        for start, end in spans
        for second in np.arange(start, end)
    ]
    return [None if time is None else time - start for time, start in caught], false, right


def by_cosine(script):
    passages, likeness = cosines(script.items, script.cues, language=script.language)
    ends = [passage.end for passage in passages[:-1]]
    alarms = cosine_alarms(passages, likeness, COSINE_THRESHOLD)
    return scored(script, alarms, lambda second: likeness[np.searchsorted(ends, second)].argmax())


def report(name, scores):
    delays = [delay for each, _, _ in scores for delay in each]
    caught = [delay for delay in delays if delay is not None]
    print(
        f"  {name:18} caught {len(caught)} of {len(delays)}, median {median(caught or [np.nan]):.0f} s;"
        f" false nudges {sum(false for _, false, _ in scores)};"
        f" right item {np.mean([second for _, _, right in scores for second in right]):.0%}"
    )


def main():
    options = arguments(__doc__)
    # Drift nudges are measured in every language, whether or not meetings give them.
    stage.DRIFT_LANGUAGES |= {"de", "es"}
    groups = {"Scripted": [scripted(folder) for folder in sorted((options.data / "scripted").iterdir())]}
    for script in map(written, sorted(WORKPLACE.glob("*.md"))):
        groups.setdefault(f"Workplace, {script.language}", []).append(script)
    for name, scripts in groups.items():
        print(name)
        scores = []
        for script in scripts:
            meeting = moderated(script.items, script.cues, options, script.language)
            scores.append(
                scored(script, [nudge.at for nudge in drift_nudges(meeting)], meeting.agenda.item_at)
            )
            report(script.name, scores[-1:])
        report("all", scores)
        report("plain cosine", [by_cosine(script) for script in scripts])


if __name__ == "__main__":
    main()
