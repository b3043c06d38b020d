"""ROUGE of `ask` on QMSum's validation queries, and of the minutes against AMI's and ICSI's summaries."""

import re
import time
from collections import defaultdict

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.minuting import arguments, cues_of_record, minuted, spread
from moderator.meeting import Meeting
from moderator.notes.ask import ask
from moderator.training.corpora import read_records
from moderator.training.corpus_meetings import turns_of_record

SCORER = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
RETRIEVED_WORDS = 80


def rouge(reference, text):
    scores = SCORER.score(*(re.sub(r"([.?!]”?)\s+", r"\1\n", each) for each in (reference, text)))
    return [100 * score.fmeasure for score in scores.values()]


def report(scores):
    for name, rows in scores.items():
        margin = 1.96 * np.std(rows, axis=0)[0] / len(rows) ** 0.5
        means = " / ".join(f"{mean:.1f}" for mean in np.mean(rows, axis=0))
        print(f"{name:44}{means}  (ROUGE-1 ± {margin:.1f}, n = {len(rows)})", flush=True)


def retrieved(texts, query):
    index = TfidfVectorizer(stop_words="english", norm=None, binary=True).fit(texts)
    order = np.argsort(-(index.transform(texts) @ index.transform([query]).T).toarray()[:, 0], kind="stable")
    return " ".join(" ".join(texts[place] for place in order[:20]).split()[:RETRIEVED_WORDS])


def queries(data, count):
    scores, seconds, declined = defaultdict(list), [], 0
    for record in spread(read_records(data / "qmsum/val.jsonl.gz"), count):
        meeting = Meeting.of(turns_of_record(record))
        texts = [turn.text for turn in meeting.turns.values()]
        for kind in ("general", "specific"):
            for query in record[f"{kind}_query_list"]:
                began = time.process_time()
                answer = ask(meeting, query["query"])
                seconds.append(time.process_time() - began)
                declined += not answer.turns
                scores["QMSum, ask"].append(score := rouge(query["answer"], answer.text))
                scores["QMSum, retrieval only"].append(
                    rouge(query["answer"], retrieved(texts, query["query"]))
                )
                scores[f"QMSum, ask, {kind} queries"].append(score)
    report(scores)
    print(
        f"Called not discussed: {declined}."
        f" CPU s an answer: median {np.median(seconds):.1f}, most {max(seconds):.1f}"
    )


def minutes(data, corpus, count):
    def summary(record):
        return " ".join(line["text"] for part in record["summary"].values() for line in part)

    scores, records = defaultdict(list), read_records(data / corpus / "val.jsonl.gz")
    for record in spread(records, count):
        lines = minuted(cues_of_record(record)).notes.lines.values()
        text = " ".join(line.text for line in lines)
        scores[f"{corpus.upper()}, minutes"].append(rouge(summary(record), text))
        if corpus == "ami":
            other = next(
                other for other in records if other != record and other["id"][-1] == record["id"][-1]
            )
            scores["AMI, against another meeting of that phase"].append(rouge(summary(other), text))
    report(scores)


def main():
    parser = arguments(__doc__)
    for corpus, count in (("qmsum", 34), ("ami", 3), ("icsi", 1)):
        parser.add_argument(
            f"--{corpus}", type=int, default=count, help=f"how many meetings (default {count})"
        )
    options = parser.parse_args()
    if options.qmsum:
        queries(options.data, options.qmsum)
    for corpus in ("ami", "icsi"):
        if count := getattr(options, corpus):
            minutes(options.data, corpus, count)


if __name__ == "__main__":
    main()
