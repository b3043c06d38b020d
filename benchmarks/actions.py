"""Action items on AMI's validation meetings: F1 over utterances, beside TF-IDF trained on the train split."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.minuting import arguments, spread
from moderator.events import Closing
from moderator.meeting import Meeting
from moderator.notes.stage import NotesStage
from moderator.stage import StageRunner
from moderator.training.corpora import read_records
from moderator.training.corpus_meetings import linked_to, training_records, turns_of_record


def tf_idf(data):
    records = [record for record in training_records(data, "ami") if record["has_links"]]
    examples = [
        (turn.text, turn.id in linked_to(record, "actions"))
        for record in records
        for turn in turns_of_record(record)
    ]
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2),
        LogisticRegression(alpha=1 / 3, class_weight={True: 30, False: 1}),
    )
    return model.fit(*zip(*examples, strict=True))


def cited_by_actions(turns):
    notes = StageRunner(NotesStage, Meeting())
    for event in (*turns, Closing(at=turns[-1].at)):
        notes.feed(event)
    return {turn for line in notes.meeting.notes.section("action") for turn in line.turns}


def main():
    parser = arguments(__doc__)
    parser.add_argument("--meetings", type=int, help="an even sample of this many")
    options = parser.parse_args()
    records = spread(read_records(options.data / "ami/val.jsonl.gz"), options.meetings)
    baseline, truth = tf_idf(options.data), set()
    guesses = {"moderator, every turn that an action cites": set(), "TF-IDF": set()}
    for record in records:
        turns = turns_of_record(record)
        flagged = (
            cited_by_actions(turns),
            [
                turn.id
                for turn, hit in zip(turns, baseline.predict([turn.text for turn in turns]), strict=True)
                if hit
            ],
        )
        truth |= {(record["id"], turn) for turn in linked_to(record, "actions")}
        for guess, ids in zip(guesses.values(), flagged, strict=True):
            guess |= {(record["id"], turn) for turn in ids}
    print(f"{len(records)} meetings, {len(truth)} action utterances")
    for name, guess in guesses.items():
        hits = len(guess & truth)
        print(
            f"{name:44} F1 {2 * hits / (len(guess) + len(truth)):.2f}"
            f"  precision {hits / max(1, len(guess)):.2f}  recall {hits / len(truth):.2f}"
        )


if __name__ == "__main__":
    main()
