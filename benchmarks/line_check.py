"""Fits the line check's threshold of entailment to ConFiT's negatives, and tests the check on others."""

from collections import defaultdict
from functools import cache
from random import Random

import numpy as np

from benchmarks.minuting import percent
from benchmarks.writing import WORKPLACE_LINES
from moderator.annotator.dialogue import Dialogue
from moderator.notes import check
from moderator.notes.summary_prompt import utterances
from moderator.training.negatives import corrupted
from moderator.training.writer_material import bundled_passages
from moderator.training.writer_pairs import passage_lines

THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95)


def examples(passages):
    """Each true line, and its wrong versions by kind."""
    random = Random(0)
    for evidence, line in (each for passage in passages for each in passage_lines(passage)):
        source = str(Dialogue("", tuple(utterances(evidence.sentences))))
        for kind, text in {"true": line, **corrupted(line, source, random)}.items():
            yield kind, text, evidence


def passed(cases):
    verdicts = defaultdict(list)
    for kind, text, evidence in cases:
        verdicts[kind].append(not check.fault_in(text, evidence, evidence.sentences))
    return verdicts


def balanced_accuracy(verdicts):
    wrong = [verdict for kind, each in verdicts.items() if kind != "true" for verdict in each]
    return 50 * (np.mean(verdicts["true"]) + 1 - np.mean(wrong))


def main():
    check.inference, in_use = cache(check.inference), check.LEAST_ENTAILMENT
    notes = [case for case in examples(bundled_passages()) if case[2].section == "note"]
    for check.LEAST_ENTAILMENT in THRESHOLDS:
        print(f"Threshold {check.LEAST_ENTAILMENT}: balanced accuracy {balanced_accuracy(passed(notes)):.1f}")
    check.LEAST_ENTAILMENT = in_use
    cases = list(examples(WORKPLACE_LINES))
    verdicts = passed(cases)
    print(f"Held out, at {in_use}: balanced accuracy {balanced_accuracy(verdicts):.1f}")
    for kind, each in verdicts.items():
        print(f"  {kind:10}passed: {percent(sum(each), len(each))}")
    for kind, text, evidence in cases:
        if kind != "true" and not check.fault_in(text, evidence, evidence.sentences):
            print(f"Missed ({kind}): {text}\n    {evidence.focus.text}")


if __name__ == "__main__":
    main()
