"""Exported graphs against PyTorch, at lengths other than the one that was traced."""

import numpy as np
import pytest
import torch

from moderator.errors import UserError
from moderator.inference.checkpoints import load_checkpoint
from moderator.inference.seq2seq import Seq2Seq
from moderator.inference.sessions import load_session
from moderator.inference.writers import card_of, line_writer, summariser_models
from moderator.training.writer_network import Network
from moderator.training.writer_pairs import Pair
from tests.training.tiny import TALK, checkpoint, invoke

TEXT = " ".join(text for _, text in TALK * 6)


@pytest.mark.parametrize(
    ("family", "precision", "tolerance"),
    [
        ("t5", "fp32", 1e-3),
        ("bart", "fp32", 1e-3),
        ("led", "fp32", 1e-3),
        ("t5", "fp16", 0.05),
        ("led", "fp16", 0.2),
    ],
)
def test_the_export_reads_and_writes_as_pytorch_does(tmp_path, family, precision, tolerance):
    source, out = checkpoint(family, tmp_path / "source", spread=0.25), tmp_path / "out"
    invoke("models", "export", source, "--out", out, "--precision", precision)
    exported, outputs = Seq2Seq(out), set()
    network = Network(str(source), tokens=320, full=True)
    model, whole = network.model, network.encoded([TEXT])
    reader = next(
        part
        for name, part in model.named_modules()
        if name.endswith(("EncDecAttention.v", "encoder_attn.v_proj"))
    )
    for length in (2, 7, 33, 127, 128, 129, 300):
        inputs = {name: values[:, :length] for name, values in whole.items()}
        tokens = inputs["input_ids"][0].numpy()
        with torch.no_grad():
            expected = reader(model.get_encoder()(**inputs).last_hidden_state[0])
        (values,) = load_session(out / "encoder.onnx").run(["source1"], {"tokens": tokens})
        np.testing.assert_allclose(values.transpose(1, 0, 2).reshape(length, -1), expected, atol=tolerance)
        if precision == "fp32":
            written = model.generate(**inputs, max_new_tokens=12)[0, 1:].tolist()
            assert exported.greedy(tokens.tolist(), [], 12)[:12] == written
            outputs.add(tuple(written))
    if precision == "fp32":
        assert family == "t5" or len(outputs) > 1
        assert exported.write(TEXT[:200], "Bo", 12)[0].startswith(
            network.write([Pair(TEXT[:200], "", "Bo")], 6)[0]
        )
    else:
        assert exported.write(TEXT, "Bo", 12)[0].startswith("Bo")
    assert [model.folder for model in summariser_models(out)] == [out]
    assert line_writer(out) == line_writer()


def test_a_lengthened_bart_is_that_bart_until_the_window_is_reached(tmp_path):
    bart = checkpoint("bart", tmp_path / "bart", spread=0.25)
    invoke("models", "lengthen", bart, "--out", tmp_path / "led", "--tokens", 700, "--reach", 32)
    short, long = (Network(str(tmp_path / name), 700, full=True) for name in ("bart", "led"))
    pairs = [Pair(TALK[1][1], TALK[2][1])]
    assert long.loss(pairs).item() == pytest.approx(short.loss(pairs).item(), abs=1e-4)
    assert long.encoded([TEXT * 2])["input_ids"].shape[1] == 700
    assert long.loss([Pair(TEXT * 2, "Bo")]).isfinite()


def test_the_published_dialogled_is_said_to_echo(tmp_path):
    folder = checkpoint("led", tmp_path / "DialogLED-base-16384")
    assert "echoes the talk" in invoke("models", "export", folder, "--out", tmp_path / "out")
    assert not card_of(tmp_path / "out").tuned
    with pytest.raises(UserError, match="echoes the talk"):
        summariser_models(tmp_path / "MingZhong/DialogLED-large-5120")


def test_what_is_no_writer_is_refused(tmp_path):
    with pytest.raises(UserError, match="is not a folder made by"):
        line_writer(tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(UserError, match="is a bert model"):
        load_checkpoint(str(tmp_path))
    with pytest.raises(UserError, match="not empty"):
        invoke("models", "export", tmp_path, "--out", tmp_path)
