"""Plugins found by entry point, through the real commands."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.commands import events_in, example_sound, last_minutes, run, said, save_wav

MANUAL = (Path(__file__).parents[2] / "docs/plugins.md").read_text()
MODELS = """
from types import SimpleNamespace
from moderator.plugins import hookimpl

class WorksOnce:
    calls = 0

    def transcribe(self, sound, language):
        self.calls += 1
        if self.calls > 1:
            raise RuntimeError
        return "I will send the opening date to the council by Friday."

def write(evidence, background):
    return f"{evidence.focus.speaker} will send the council the opening date by Friday."

@hookimpl
def moderator_recognisers():
    return {"once": lambda settings: WorksOnce()}

@hookimpl
def moderator_writers():
    return {"own": lambda settings: SimpleNamespace(write=write)}
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def add(name, module, code):
        (tmp_path / f"{module}.py").write_text(code)
        (record := tmp_path / f"{module}-0.dist-info").mkdir()
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 0\n")
        (record / "entry_points.txt").write_text(f"[moderator]\n{name} = {module}\n")

    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return add


def test_the_manuals_example_works_beside_a_broken_plugin(install, tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(python|toml)\n(.*?)```", MANUAL.partition("## Writing a")[2], re.S)[:2])
    [(name, module)] = tomllib.loads(blocks["toml"])["project"]["entry-points"]["moderator"].items()
    install(name, module, blocks["python"])
    install("broken", "broken_plugin", "import a_library_that_is_missing")
    listed = run("plugins", status=1)
    assert "diary (diary)" in listed.stdout and "a_library_that_is_missing" in listed.stderr
    monkeypatch.setenv("MODERATOR_DIARY_FILE", str(diary := tmp_path / "diary.txt"))
    (talk := tmp_path / "Budget.txt").write_text("Ana: Shall we begin?\nBen: Yes, with the budget.\n")
    run("replay", talk, "--no-ui", "--no-notes", "--output", "diary")
    assert diary.read_text().endswith(" Budget: Ana, Ben\n")


def test_help_loads_no_plugin():
    code = (
        "import sys, moderator.cli.app; print([m for m in sys.modules if 'plugg' in m or 'moderator_' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_plugins_recogniser_and_writer_are_used_and_whisper_takes_over(install, tmp_path):
    install("models", "own_models", MODELS)
    sound = save_wav(tmp_path / "talk.wav", example_sound(0, 10))
    done = run("replay", sound, "--no-ui", "--json", "--recogniser", "once", "--writer-plugin", "own")
    first, *rest = events_in(done.stdout, "turn")
    assert "council" in first["text"] and "and clear" in said(rest)
    assert any("RuntimeError" in notice["text"] for notice in events_in(done.stdout, "notice"))
    assert "send the council the opening date" in last_minutes()["actions"][0]["text"]
