"""Decisions, actions and answers in the scripted meetings, beside quotes picked by cue phrases."""

import json
import re
from collections import Counter

from benchmarks.minuting import arguments, minuted, percent, read_pair
from moderator.notes.ask import Answer, ask
from moderator.notes.events import Line
from moderator.notes.words import stems

CUES = {
    "decision": r"\b(we'll|we're going|let's|agreed|decided)\b",
    "action": r"\b(I'll|I will|can you|could you)\b",
}


def baseline_lines(meeting):
    return [
        Line(id="", section=section, text=turn.text, turns=[turn.id], owner=turn.speaker)
        for section, cue in CUES.items()
        for turn in meeting.turns.values()
        if re.search(cue, turn.text, re.I)
    ]


def baseline_answer(meeting, question):
    def shared(turn):
        return len(set(stems(question)) & set(stems(turn.text)))

    best = max(meeting.turns.values(), key=shared)
    return Answer(question=question, text=best.text, turns=[best.id] if shared(best) else [])


def matches(line, fact, meeting, needed=any):
    turns = [meeting.turns[turn] for turn in line.turns]
    in_span = any(turn.start < fact["end"] and turn.end > fact["start"] for turn in turns)
    return in_span and needed(keyword.lower() in line.text.lower() for keyword in fact["keywords"])


def tally(meeting, lines, answer, truth, say):
    counts = Counter()
    for section in CUES:
        unmatched = [line for line in lines if line.section == section]
        counts[section, "written"] += len(unmatched)
        for fact in truth[f"{section}s"]:
            counts[section, "true"] += 1
            if line := next((line for line in unmatched if matches(line, fact, meeting)), None):
                unmatched.remove(line)
                counts[section, "found"] += 1
                counts[section, "owner"] += line.owner == fact.get("owner")
                counts[section, "due"] += bool(line.due) == bool(fact.get("due"))
            say(f"  {section}: {fact['text']} -> {line and (line.text, line.owner, line.due)}")
        for line in unmatched:
            say(f"  EXTRA {section}: {line.text}")
            if section == "decision":
                counts["superseded"] += any(matches(line, fact, meeting) for fact in truth["superseded"])
    for fact in truth["questions"]:
        reply = answer(meeting, fact["question"])
        kind = "discussed" if fact["keywords"] else "undiscussed"
        answered = matches(reply, fact, meeting) if fact["keywords"] else bool(reply.turns)
        counts[kind] += 1
        counts[kind, "answered"] += answered
        say(f"  {kind}, answered {answered}: {fact['question']} -> {reply.text}")
    return counts


def figures(counts):
    rows = {}
    for section in CUES:
        rows[f"{section} recall"] = percent(counts[section, "found"], counts[section, "true"])
        rows[f"{section} precision"] = percent(counts[section, "found"], counts[section, "written"])
    return rows | {
        "owners right": percent(counts["action", "owner"], counts["action", "found"]),
        "due given only if said": percent(counts["action", "due"], counts["action", "found"]),
        "superseded decisions kept": str(counts["superseded"]),
        "questions answered": percent(counts["discussed", "answered"], counts["discussed"]),
        "undiscussed answered": percent(counts["undiscussed", "answered"], counts["undiscussed"]),
    }


def main():
    parser = arguments(__doc__)
    parser.add_argument("--verbose", action="store_true", help="show every line")
    options = parser.parse_args()
    ours, baseline = Counter(), Counter()
    for path in sorted(options.data.glob("scripted/*/truth.json")):
        meeting, truth = minuted(*read_pair(path.parent)), json.loads(path.read_text())
        ours += tally(meeting, meeting.notes.lines.values(), ask, truth, print if options.verbose else str)
        baseline += tally(meeting, baseline_lines(meeting), baseline_answer, truth, str)
    print(f"{'':28}{'moderator':16}cue phrases")
    for (name, figure), other in zip(figures(ours).items(), figures(baseline).values(), strict=True):
        print(f"{name:28}{figure:16}{other}")


if __name__ == "__main__":
    main()
