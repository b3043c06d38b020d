"""How many lines of the minutes follow from the turns they cite, with the check on and off."""

import re
from collections import Counter
from functools import cache

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.minuting import arguments, cues_of_record, minuted, percent, read_pair, spread
from moderator.notes.settings import WriterSettings
from moderator.training.corpora import read_records

JUDGE = "facebook/bart-large-mnli"
NUMBER = (
    r"\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|hundred|thousand|million"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)


@cache
def judge():
    return AutoTokenizer.from_pretrained(JUDGE), AutoModelForSequenceClassification.from_pretrained(JUDGE)


@cache
def entailed(said, line):
    tokenizer, model = judge()
    with torch.no_grad():
        logits = model(**tokenizer(said, line, truncation="only_first", return_tensors="pt")).logits
    return model.config.id2label[int(logits.argmax())] == "entailment"


def tokens(text):
    return re.findall(r"[^\W_]+", text.lower())


def is_quote(said, line):
    def triples(text):
        words = tokens(text)
        return list(zip(words, words[1:], words[2:], strict=False))

    spoken = set(triples(said))
    return sum(triple in spoken for triple in triples(line)) >= 0.8 * len(triples(line))


def strangers(said, line):
    """Names and numbers that are in no cited turn. A capital that opens a sentence marks no name."""
    names = re.findall(r"(?<=[\w,] )[A-Z]\w+|^(?!The |It |Someone )[A-Z]\w+", line)
    numbers = [word for word in tokens(line) if re.fullmatch(NUMBER, word)]
    return {*tokens(" ".join(names)), *numbers} - set(tokens(said))


def meetings(data, minutes):
    for folder in sorted(data.glob("scripted/*/")):
        yield "scripted", *read_pair(folder)
    for folder in sorted(data.glob("user-files/pairs/*/")):
        cues, items = read_pair(folder)
        middle = cues[len(cues) // 2].start
        yield "real calls", [cue for cue in cues if middle <= cue.start < middle + 60 * minutes], items
    for record in spread(read_records(data / "ami/val.jsonl.gz"), 3):
        yield "AMI", [cue for cue in cues_of_record(record) if 300 <= cue.start < 300 + 60 * minutes], ()


def tally(meeting, verbose):
    counts = Counter()
    for line in meeting.notes.lines.values():
        if line.section == "summary":
            continue  # These repeat notes, which would then count twice.
        said = "\n".join(f"{meeting.turns[turn].speaker}: {meeting.turns[turn].text}" for turn in line.turns)
        facts = {
            "lines": True,
            "entailed": entailed(said, line.text),
            "plain quotes": is_quote(said, line.text),
            "in quotation marks": "“" in line.text,
            "stray name or number": bool(strangers(said, line.text)),
            "stray remote": "remote" in line.text.lower() and "remote" not in said.lower(),
        }
        counts.update(name for name, holds in facts.items() if holds)
        if verbose and (not facts["entailed"] or facts["stray name or number"]):
            print(f"{line.text}  {strangers(said, line.text) or ''}\n    {said[:400]!r}")
    return counts


def main():
    parser = arguments(__doc__)
    parser.add_argument("--minutes", type=float, default=8, help="taken from each real call and AMI meeting")
    parser.add_argument("--verbose", action="store_true", help="show the lines that fail")
    options = parser.parse_args()
    totals = {}
    for kind, cues, items in meetings(options.data, options.minutes):
        for check, name in ((True, kind), (False, "all, check off")):
            counts = tally(minuted(cues, items, WriterSettings(check=check)), options.verbose and check)
            for row in (name, "all") if check else (name,):
                totals[row] = totals.get(row, Counter()) + counts
    columns = ("entailed", "plain quotes", "in quotation marks", "stray name or number", "stray remote")
    print(f"{'':16}" + "".join(f"{column:22}" for column in columns))
    for name, counts in sorted(totals.items()):
        print(f"{name:16}" + "".join(f"{percent(counts[column], counts['lines']):22}" for column in columns))


if __name__ == "__main__":
    main()
