"""The line check on held-out true lines, and on ConFiT's negatives of them."""

from collections import defaultdict

from benchmarks.minuting import percent
from benchmarks.writing import WORKPLACE_LINES
from moderator.notes.check import fault_in
from moderator.training.swaps import lines_and_negatives


def main():
    passed = defaultdict(list)
    for kind, text, evidence in lines_and_negatives(WORKPLACE_LINES):
        passed[kind].append(not fault_in(text, evidence, evidence.sentences))
    for kind, verdicts in passed.items():
        print(f"{kind:10}passed: {percent(sum(verdicts), len(verdicts))}")


if __name__ == "__main__":
    main()
