import gzip
import json
from random import Random

import numpy as np
import pytest

from moderator.notes.digest import candidates
from moderator.notes.fluency import shapes
from moderator.notes.handouts import handed_out
from moderator.notes.locate import Search
from moderator.notes.moves import Move
from moderator.notes.sentences import Sentence, sentences_of
from moderator.notes.tagger import Tagger
from moderator.training import decisions
from moderator.training.corpus_meetings import corpus_passage, training_records, turns_of_record
from moderator.training.digest import train_digest
from moderator.training.exchanges import exchange
from moderator.training.fluency import train_fluency
from moderator.training.handouts import train_handouts
from moderator.training.passages import read_passage, written_passages
from moderator.training.writer_pairs import Pair, passage_pairs


@pytest.mark.training
def test_the_classifier_can_be_trained_and_used(tmp_path, monkeypatch):
    monkeypatch.setenv("MODERATOR_MODELS", str(tmp_path / "models"))
    passage = read_passage("Ana commit: I'll send it. => Ana will send it.\nBo chat: Good morning.")
    examples = [(s.text, label) for s, label in zip(passage.sentences, passage.labels, strict=True)]
    decisions.train_moves(examples * 160, tmp_path, seed=0)
    tagger = Tagger(tmp_path)
    assert [tagger.move(sentence) for sentence in passage.sentences] == [Move.COMMIT, Move.CHAT]
    decisions.train_outcomes(tagger, [], 60, tmp_path, seed=0)
    assert tagger.outcomes([Sentence("Ana", "Good morning.", (1,))]).argmax() == 0


def test_material_becomes_pairs_and_unsupported_lines_are_dropped():
    passage = read_passage(
        "Nora request: Pia, could you book the van? => Pia will book the van.\n"
        "Pia agree: Yes.\n"
        ": It costs ninety. => said that the remote control is yellow."
    )
    assert list(passage_pairs(passage)) == [
        Pair("action: Anna: [ Ben, could you book the van? ] Ben: Yes.", "Ben will book the van.")
    ]
    assert {move for each in written_passages() for label in each.labels for move in label.moves} == set(Move)
    assert exchange(Random(1)) == exchange(Random(1))


def test_corpus_meetings_are_weakly_labelled_and_held_out_ones_skipped(tmp_path):
    said = [("You will draw the case for the T_V_ .", "Inform"), ("Okay .", "Backchannel")]
    utterances = [{"speaker": "A", "start": 0, "end": 1, "text": text, "act": act} for text, act in said]
    record = {"utterances": utterances, "summary": {"actions": [{"evidence": [0]}]}, "extractive": [0]}
    (tmp_path / "ami").mkdir()
    rows = "\n".join(json.dumps(record | {"id": id}) for id in ("ES2003a", "ES2005a"))
    (tmp_path / "ami/train.jsonl.gz").write_bytes(gzip.compress(rows.encode()))
    (kept,) = training_records(tmp_path, "ami")
    task, nod = corpus_passage(kept).labels
    assert kept["id"] == "ES2005a" and (task.section, task.salience) == ("action", 1.0)
    assert Move.NOD in nod.moves and Move.COMMIT not in nod.moves


def test_the_small_models_can_be_fitted_and_read_back(tmp_path):
    passage = read_passage(
        "Ana chat: Good morning.\nAna assign: You'll draw the case. => Bo will draw the case."
    )
    train_handouts([passage] * 5, tmp_path)
    assert [each.focus for each in handed_out(passage.sentences, {"Ana"}, tmp_path)] == passage.sentences[1:]

    prose, talk = "The roof of the gym is in need of repair.", "So the the I it was like and um of."
    train_fluency([prose] * 20, [talk] * 20, tmp_path, seed=0)
    weight = np.load(tmp_path / "fluency.npz")["weight"]
    assert weight[shapes(prose)].sum() > weight[shapes(talk)].sum()

    said = ["The gym roof leaks badly every winter.", "My cousin plays golf on Sundays."]
    record = {
        "meeting_transcripts": [{"speaker": "Ana", "content": text} for text in said],
        "specific_query_list": [{"query": "Summarise the talk about the roof.", "answer": said[0]}],
    }
    train_digest([record], tmp_path)
    search = Search(sentences_of(turns_of_record(record)), "The roof?", ["", ""], reranked=False)
    assert (candidates(search)[1] @ np.load(tmp_path / "digest.npy")).argmax() == 0
