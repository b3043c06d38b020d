"""Corpus files, transcripts and stored meetings as training pairs."""

import gzip
import json
from random import Random

import pytest

from moderator.errors import UserError
from moderator.events import Correct, Turn
from moderator.inference.writers import Card
from moderator.notes.events import Line, RemoveLine, WriteLine
from moderator.store import Store
from moderator.training.references import read_file
from moderator.training.summary_pairs import summary_pairs
from moderator.training.writer_material import gather_material
from moderator.training.writer_pairs import Pair, line_pairs
from tests.training.tiny import FALSE_NOTE, TALK, TRUE_NOTE, qmsum_record, write_json

SUMMARIES = Card(task="summaries", tokens=512)
ROWS = "\n".join(f"{speaker}: {text}" for speaker, text in TALK)
LINKED = {
    "utterances": [
        {"speaker": who, "text": text, "start": at, "end": at + 1} for at, (who, text) in enumerate(TALK)
    ],
    "summary": {"abstract": [{"text": TRUE_NOTE, "evidence": [1]}]},
}
RECORDS = {
    "qmsum.jsonl": qmsum_record(),
    "ami.jsonl": LINKED,
    "dialogsum.jsonl": {"fname": "dev_0", "dialogue": ROWS, "summary1": TRUE_NOTE},
    "samsum.json": [{"id": "1", "dialogue": ROWS.replace("\n", "\r\n"), "summary": TRUE_NOTE}],
    "mediasum.json": [
        {
            "utt": [text for _, text in TALK],
            "speaker": [f"{who.upper()}, host" for who, _ in TALK],
            "summary": TRUE_NOTE,
        }
    ],
}


@pytest.mark.parametrize("name", RECORDS)
def test_every_corpus_gives_lines_and_summaries(tmp_path, name):
    (meeting,) = read_file(write_json(tmp_path / name, RECORDS[name]))
    assert Pair(f"overview:\n{ROWS}", TRUE_NOTE) in summary_pairs(meeting, SUMMARIES, 512)
    (pair,) = line_pairs(meeting)
    assert f"Anna: [ {TALK[1][1]} ]" in pair.source and pair.target == TRUE_NOTE.replace("Bo", "Anna")


@pytest.mark.parametrize("content", ["", "{", '{"text": "hello"}', "[1]", '{"dialogue": 3, "summary": ""}'])
def test_other_files_are_refused_by_name(tmp_path, content):
    (tmp_path / "odd.json").write_text(content)
    with pytest.raises(UserError, match=r"odd\.json is not a QMSum"):
        read_file(tmp_path / "odd.json")


def test_a_folder_gives_only_open_corpora_and_keeps_its_splits_apart(tmp_path):
    with pytest.raises(UserError, match="holds no train"):
        gather_material([tmp_path], [], Card(), Random(0))
    for path, records in {
        "qmsum/train": [qmsum_record(id="one"), qmsum_record(id="ES2003a")],
        "qmsum/val": [qmsum_record(TRUE_NOTE.replace("cautioned", "noted"))],
        "samsum/train": RECORDS["samsum.json"],
    }.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / f"{path}.jsonl.gz").write_bytes(
            gzip.compress("\n".join(map(json.dumps, records)).encode())
        )
    material = gather_material([tmp_path], [], Card(), Random(0))
    assert [[pair.target.split()[1] for pair in each] for each in (material.corpus, material.held_out)] == [
        ["cautioned"],
        ["noted"],
    ]


def test_notes_go_to_their_stretch_and_earlier_ones_fill_the_buffer(tmp_path):
    record = qmsum_record(f"{TRUE_NOTE} Dogs chased the postman. Di noted that the boiler leaks.")
    filler = [{"speaker": "Ana", "content": f"Item {number} was read out."} for number in range(50)]
    record["meeting_transcripts"] += [*filler, {"speaker": "Di", "content": "The boiler leaks."}]
    record["specific_query_list"][0]["relevant_text_span"] = [["0", "56"]]
    (meeting,) = read_file(write_json(tmp_path / "a.jsonl", record))
    first, second, whole = summary_pairs(meeting, Card(task="summaries", buffer=True), 400)
    assert (first.target, second.target) == (TRUE_NOTE, "Di noted that the boiler leaks.")
    assert first.source.startswith("notes:\n") and second.source.startswith(f"notes: {TRUE_NOTE}\n")
    assert "Dogs" not in whole.target and len(whole.source.split()) < 400


def test_a_transcript_alone_can_be_denoised(tmp_path):
    (tmp_path / "talk.txt").write_text("\n".join([ROWS] * 5))
    material = gather_material([tmp_path / "talk.txt"], [], SUMMARIES, Random(0))
    assert not material.own and material.held_out and set(material.held_out).isdisjoint(material.written)
    assert all("[start]" in pair.source for pair in material.noisy(4, 512, Random(0)))
    material.transcripts = [material.transcripts[0][:1]]
    with pytest.raises(UserError, match="several turns"):
        material.noisy(1, 512, Random(0))


def test_only_chosen_meetings_are_read_and_corrections_count_most():
    for title in ("chosen", "other"):
        with Store.create(title, "test", []) as store:
            for number, (speaker, text) in enumerate(TALK):
                store.append(
                    Turn(id=number, speaker=speaker, start=5 * number, end=5 * number + 4, text=text)
                )
            store.append(Line(id="note-1.0", section="note", text=TRUE_NOTE, turns=[1]))
            if title == "chosen":
                chosen = store.id
                for event in (
                    Line(id="note-3.0", section="note", text=FALSE_NOTE, turns=[3]),
                    RemoveLine(id="note-3.0"),
                    Line(id="note-2.0", section="note", text=f"Ana: “{TALK[2][1]}”", turns=[2]),
                    Correct(turn=5, text="The council offers a lottery grant."),
                    WriteLine(
                        id="note-5.0", section="note", text="The council has a lottery grant", turns=[5]
                    ),
                ):
                    store.append(event)
    own = gather_material([], [chosen], Card(), Random(0)).own
    assert [pair.target for pair in own] == [
        TRUE_NOTE.replace("Bo", "Anna"),
        *["Anna said that the council has a lottery grant."] * 3,
    ]
