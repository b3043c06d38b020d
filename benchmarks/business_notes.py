"""Decisions and actions in short business meetings: those that the rules were studied on, and unseen ones."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.minuting import minuted
from benchmarks.scripted_notes import baseline_lines, figures, tally
from moderator.agenda.model import AgendaItem
from moderator.sources.cue import Cue
from moderator.training.corpora import WORDS_A_SECOND

MEETINGS = Path(__file__).with_name("workplace") / "minuted"
PAUSE = 0.6


def read_meeting(path):
    """Its cues, agenda items and truth. A fact's span is its turn, the one before and the two after."""
    heading, *rows = path.read_text(encoding="utf-8").splitlines()
    cues, labels, now = [], {}, 0.0
    for row in rows:
        said, _, label = row.partition(" => ")
        speaker, text = said.split(": ", 1)
        cues.append(Cue(speaker, now, now + len(text.split()) / WORDS_A_SECOND, text))
        now = cues[-1].end + PAUSE
        if label:
            labels[len(cues) - 1] = label.split(": ", 1)
    truth = {"decisions": [], "superseded": [], "actions": [], "questions": []}
    for place, (kind, label) in labels.items():
        *given, keywords = (part.strip() for part in label.split(";"))
        span = cues[max(0, place - 1) : place + 3]
        fact = {"text": label, "keywords": keywords.split(", "), "start": span[0].start, "end": span[-1].end}
        truth[kind if kind in truth else f"{kind}s"].append(
            fact | dict(zip(("owner", "due"), given, strict=False))
        )
    return cues, [AgendaItem(title=title) for title in heading.partition(": ")[2].split("; ")], truth


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=sorted(folder.name for folder in MEETINGS.glob("*/")))
    parser.add_argument("--verbose", action="store_true", help="show every line")
    options = parser.parse_args()
    ours, baseline = Counter(), Counter()
    for path in sorted((MEETINGS / options.kind).glob("*.txt")):
        cues, items, truth = read_meeting(path)
        meeting = minuted(cues, items)
        ours += tally(meeting, meeting.notes.lines.values(), None, truth, print if options.verbose else str)
        baseline += tally(meeting, baseline_lines(meeting), None, truth, str)
    print(f"{'':28}{'moderator':16}cue phrases")
    for (name, figure), other in zip(figures(ours).items(), figures(baseline).values(), strict=True):
        if figure != "none":
            print(f"{name:28}{figure:16}{other}")


if __name__ == "__main__":
    main()
