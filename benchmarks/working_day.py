"""Eight hours of transcript, and a home with hundreds of meetings: python -m benchmarks.working_day DATA

The talk is QMSum's validation meetings end to end, with a decision added in the first and the last minute.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.running import MODERATOR, measure
from moderator.outputs.options import Format
from moderator.training.corpora import WORDS_A_SECOND
from moderator.training.relevance.labelled import read_labelled

DECISIONS = {
    "Lisbon": "Before we start: we have decided to hold the summer conference in Lisbon.",
    "orange": "One last thing: we have decided to paint the new warehouse orange.",
}
# About 15 s, as the longest turn of a live meeting.
TURN_WORDS = 37
STORED_MEETINGS = 500


def write_day(meetings, hours, folder):
    lines, titles, words = [], [], hours * 3600 * WORDS_A_SECOND
    for meeting in meetings:
        titles += [item.title for item in meeting.items] if words > 0 else []
        for turn in meeting.turns:
            said = turn.text.split()[: max(0, int(words))]
            words -= len(said)
            parts = (said[at : at + TURN_WORDS] for at in range(0, len(said), TURN_WORDS))
            lines += [f"{turn.speaker}: {' '.join(part)}" for part in parts]
    first, last = ([f"Ana: {text}", "Ben: Agreed."] for text in DECISIONS.values())
    (folder / "talk.txt").write_text("\n".join(first + lines + last))
    (folder / "agenda.json").write_text(json.dumps(titles))


def time_command(name, home, *arguments):
    run = measure([*MODERATOR, *arguments], home)
    print(f"  {name:24} {run.cpu_seconds:5.2f} CPU s {run.peak_megabytes:5.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--hours", type=float, nargs="+", default=[0.5, 2, 8])
    parser.add_argument("--no-notes", action="store_true")
    options = parser.parse_args()
    meetings = read_labelled(options.data / "qmsum/val.jsonl.gz")
    with tempfile.TemporaryDirectory() as scratch:
        folder, home = Path(scratch), Path(scratch, "home")
        for hours in options.hours:
            write_day(meetings, hours, folder)
            replay = ["replay", folder / "talk.txt", "--agenda", folder / "agenda.json", "--no-ui"]
            run = measure([*MODERATOR, *replay, *["--no-notes"] * options.no_notes], home)
            minutes = json.loads(measure([*MODERATOR, "minutes", "--format", "json"], home).output)
            decided = " ".join(line["text"] for line in minutes["decisions"])
            print(
                f"{hours:g} h, {len(minutes['turns'])} turns: {run.cpu_seconds:.1f} CPU s,"
                f" {run.peak_megabytes:.0f} MB; first and last decision:",
                *(word in decided for word in DECISIONS),
                flush=True,
            )
        print("On the last of those")
        for format in Format:
            export = ["minutes", "--format", format, "--include", "transcript", "--output", folder / "out"]
            time_command(f"minutes --format {format}", home, *export)
        time_command("ask", home, "ask", "last", "Where is the summer conference?")
        print(f"With {STORED_MEETINGS} copies of the first")
        first = min(home.iterdir())
        for number in range(STORED_MEETINGS):
            shutil.copytree(first, home / f"{first.name}-{number}")
        for command in (["list"], ["actions"], ["search", "Lisbon"], ["search", "zeppelin"], ["minutes"]):
            time_command(" ".join(command), home, *command)


if __name__ == "__main__":
    main()
