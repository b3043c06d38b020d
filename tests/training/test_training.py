"""Real training runs on tiny models, through the commands."""

import pytest
from safetensors.torch import load_file

from moderator.errors import UserError
from moderator.inference.seq2seq import Seq2Seq, seq2seq
from moderator.inference.writers import card_of, line_writer
from moderator.training import lora, writer, writer_material
from moderator.training.writer_network import Network
from moderator.training.writer_pairs import Pair
from tests.commands import last_minutes, run
from tests.training.tiny import FALSE_NOTE, TALK, TRUE_NOTE, checkpoint, invoke, qmsum_record, write_json

pytestmark = pytest.mark.training


@pytest.fixture(autouse=True)
def without_bundled_material(monkeypatch):
    """A tiny model can learn one answer, but not hundreds."""
    monkeypatch.setattr(writer_material, "bundled_passages", list)
    monkeypatch.setattr(writer_material, "EXCHANGES_AN_EPOCH", 0)


@pytest.fixture
def data(tmp_path):
    """Twelve meetings that differ in a word, so that one is held out."""
    records = [qmsum_record(f"{TRUE_NOTE} {FALSE_NOTE}") for _ in range(12)]
    for number, record in enumerate(records):
        record["meeting_transcripts"][1]["content"] = TALK[1][1].replace("builder", f"builder {number}")
    return write_json(tmp_path / "meetings.jsonl", *records)


def test_an_led_is_denoised_tuned_and_exported_and_writes_checked_minutes(tmp_path, data):
    led, tuned, exported = checkpoint("led", tmp_path / "led"), tmp_path / "tuned", tmp_path / "exported"
    options = ["--full", "--denoise", 3, "--steps", 70, "--batch", 1, "--rate", 0.01]
    output = invoke("train", "writer", data, "--base", led, "--out", tuned, *options)
    before, after = (float(output.split(row)[1].split()[1]) for row in ("Before", "After"))
    assert "for 73 steps" in output and before < 50 < after
    invoke("models", "export", tuned, "--out", exported)

    cues = (
        f"00:{2 + n // 3:02}:{n % 3 * 20:02}.000 --> 00:{2 + n // 3:02}:{n % 3 * 20 + 9:02}.000"
        for n in range(6)
    )
    blocks = (f"{times}\n<v {speaker}>{text}" for times, (speaker, text) in zip(cues, TALK, strict=True))
    (tmp_path / "talk.vtt").write_text("\n\n".join(["WEBVTT", *blocks]))
    run("replay", tmp_path / "talk.vtt", "--no-ui", "--writer", exported)
    minutes = last_minutes()
    notes = [note for item in minutes["items"] for note in item["notes"]]
    assert {"text": TRUE_NOTE, "turns": [2]} in notes and {"text": TRUE_NOTE, "turns": [2]} in minutes[
        "summary"
    ]
    assert FALSE_NOTE in Seq2Seq(exported).write(f"overview:\nCy: {TALK[3][1]}", "", 60)[0]
    assert FALSE_NOTE not in [line["text"] for line in notes + minutes["summary"]]


def test_an_interrupted_run_ends_where_an_unbroken_one_does(tmp_path, data, monkeypatch):
    base = checkpoint("t5", tmp_path / "t5")
    command = [
        "train",
        "writer",
        data,
        "--base",
        base,
        "--confit",
        "--denoise",
        1,
        "--steps",
        5,
        "--batch",
        2,
    ]
    invoke(*command, "--out", tmp_path / "unbroken")
    monkeypatch.setattr(lora, "CHECKPOINT_SECONDS", 0)
    real, steps = writer.confit_loss, iter(range(3))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(writer, "confit_loss", lambda *arguments: (next(steps), real(*arguments))[1])
        invoke(*command, "--out", tmp_path / "resumed")
    (tmp_path / "reseeded").mkdir()
    (tmp_path / "reseeded/checkpoint.pt").write_bytes((tmp_path / "resumed/checkpoint.pt").read_bytes())
    assert "Carrying on after step 4" in invoke(*command, "--out", tmp_path / "resumed")
    assert "Carrying on" not in invoke(*command, "--out", tmp_path / "reseeded", "--seed", 1)
    unbroken, resumed, reseeded = (
        load_file(tmp_path / name / "adapter_model.safetensors")
        for name in ("unbroken", "resumed", "reseeded")
    )
    assert all(unbroken[key].equal(resumed[key]) for key in unbroken)
    assert not any(unbroken[key].equal(reseeded[key]) for key in unbroken)
    assert not (tmp_path / "resumed/checkpoint.pt").exists()


def test_a_tagged_adapter_is_trained_further_and_converted_on_first_use(tmp_path, data, monkeypatch):
    base, first, second = checkpoint("bart", tmp_path / "bart", 0.2), tmp_path / "first", tmp_path / "second"
    options = ["--tags", "--confit", "--steps", 2, "--batch", 2]
    invoke("train", "writer", data, "--base", base, "--out", first, *options)
    invoke("train", "writer", data, "--base", first, "--out", second, *options, "--rate", 0.02)
    assert (card_of(second).task, card_of(second).annotator) == ("lines", "distilbert/distilgpt2")
    source = "note: Anna: [ The roof leaks. ]"
    expected = Network(str(second), 320).write([Pair(f"{source} #KEY# Anna The roof leaks", "", "Anna")], 10)
    invoke("models", "export", second, "--out", tmp_path / "exact", "--precision", "fp32")
    assert Seq2Seq(tmp_path / "exact").write(source, "Anna", 10)[0].startswith(expected[0])
    monkeypatch.setenv("MODERATOR_MODELS", str(tmp_path / "models"))
    assert seq2seq(line_writer(second)).write(source, "Anna", 10)[0].startswith("Anna")
    with pytest.raises(UserError, match="another kind of model"):
        invoke("train", "writer", data, "--base", first, "--out", base)
