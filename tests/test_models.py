import shutil
import subprocess
import sys

import pytest

from moderator.errors import UserError
from moderator.inference.models import Model
from moderator.speech.models import SEGMENTATION
from tests.commands import call, events_in, example_sound, run, save_wav


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    monkeypatch.setenv("MODERATOR_MODELS", str(tmp_path / "models"))


def test_two_processes_fetch_once_and_doctor_sees_later_damage(no_models):
    code = "from moderator.speech.models import SEGMENTATION; SEGMENTATION.ensure()"
    racers = [subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) for _ in "ab"]
    assert sum(racer.communicate()[1].count("Fetching onnx") for racer in racers) == 1
    assert [racer.returncode for racer in racers] == [0, 0]
    assert SEGMENTATION.damaged_files() == []
    assert "14 MB" in call("models").stdout

    (SEGMENTATION.folder / "int8.onnx").write_bytes(b"cut short")
    assert "int8.onnx is damaged" in run("doctor", status=1).stdout


def test_a_failed_conversion_leaves_no_model(no_models):
    model = Model("broken", "a test", SEGMENTATION.repo, ["config.json"], convert="json:no_such_function")
    with pytest.raises(UserError, match="no_such_function"):
        model.ensure()
    assert not model.folder.exists()


def test_offline_the_missing_model_is_named(no_models, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "-onnx is missing" in run("demo", status=1).stderr.splitlines()[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for the driver is a POSIX program")
def test_broken_cuda_falls_back_to_the_cpu_and_says_why(tmp_path, monkeypatch):
    """A driver seems to be installed, and no GPU can be reached."""
    (tmp_path / "nvidia-smi").symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    done = run("replay", save_wav(tmp_path / "a.wav", example_sound(0, 4)), "--json", "--no-ui", "--no-notes")
    assert done.stderr.count("is using the CPU, because CUDA does not work") == 2
    assert "morning" in events_in(done.stdout, "turn")[0]["text"]
