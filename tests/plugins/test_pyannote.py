from moderator_pyannote.relabel import Stretch, corrections

from moderator.events import Correct, Rename, Turn
from moderator.meeting import Meeting
from moderator.notes.events import Line, WriteLine
from moderator.plugins.hooks import Finished
from moderator.plugins.registry import make
from tests.commands import example_sound, save_wav

# Notes, in the file that it is named for, the setting at the moment when pyannote.audio is first imported.
WATCHER = """
import os, pathlib, sys

def watch(event, details):
    if event == "import" and details[0] == "pyannote.audio":
        pathlib.Path(__file__).with_name("metrics").write_text(os.environ["PYANNOTE_METRICS_ENABLED"])

sys.addaudithook(watch)
"""


def relabelled(labels, voices, *more, may_split=True):
    """Turns of 5 s under these labels, in which pyannote hears these voices."""
    names = [f"Speaker {label}" if label.isdigit() else label for label in labels.split()]
    turns = [Turn(id=n, speaker=name, start=5 * n, end=5 * n + 5, text="…") for n, name in enumerate(names)]
    stretches = [
        Stretch(5 * n, 5 * n + 5, voice) for n, heard in enumerate(voices.split()) for voice in heard
    ]
    events = [*turns, *more]
    return Meeting.of(
        [*events, *corrections(Finished(Meeting.of(events), events, None), stretches, may_split)]
    )


def speakers(*arguments):
    return " ".join(turn.speaker.removeprefix("Speaker ") for turn in relabelled(*arguments).turns.values())


def test_turns_move_and_speakers_merge_and_split():
    assert speakers("1 1 1 2 2", "a a b b b") == "1 1 2 2 2"
    assert speakers("1 1 3 2", "a a a b") == "1 1 1 2"
    assert speakers("1 1 1 2", "a a c b") == "1 1 3 2"


def test_a_weak_voice_model_adds_no_speaker():
    assert list(relabelled("1 1 1 2", "a a c b", may_split=False).talk_time()) == ["Speaker 1", "Speaker 2"]


def test_a_turn_with_two_voices_stays():
    assert speakers("1 1 2", "a ab b") == "1 1 2"


def test_the_chairs_names_are_kept():
    ana, ben = Rename(speaker="Speaker 2", name="Ana"), Rename(speaker="Speaker 1", name="Ben")
    assert speakers("1 1 2", "a a a", ana) == "Ana Ana Ana"
    assert speakers("1 1 2", "a a a", ana, ben) == "Ben Ben Ana"
    assert speakers("1 1 1 2", "a a b b", ana, ben) == "Ben Ben Ana Ana"
    assert speakers("1 2", "a b", ana, Rename(speaker="Speaker 1", name="Ana")) == "Ana Ana"
    assert speakers("1 1 2 2", "a a b b", Correct(turn=1, speaker="Speaker 2")) == "1 2 2 2"


def test_a_platforms_names_are_kept_and_spread():
    assert speakers("Ana Ana Ana Ben 1", "a a b b a") == "Ana Ana Ana Ben Ana"


def test_an_action_follows_its_turn_unless_the_chair_wrote_it():
    action = {"section": "action", "text": "Speaker 1 will call.", "owner": "Speaker 1"}
    lines = [Line(id="moved", turns=[2], **action), Line(id="stays", turns=[0], **action)]
    meeting = relabelled("1 1 1 2", "a a b b", *lines, WriteLine(id="chair", turns=[2], **action))
    assert [(line.text, line.owner) for line in meeting.notes.lines.values()] == [
        (f"Speaker {number} will call.", f"Speaker {number}") for number in (2, 1, 1)
    ]


def test_the_real_pipeline_mends_a_wrong_label_with_its_telemetry_off(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYANNOTE_METRICS_ENABLED", "true")
    # Tom, Clara, Maya, and Clara again.
    said = [(22.9, 32.6), (33.6, 42.4), (43.3, 47.1), (48.3, 56.0)]
    labels = ["Speaker 1", "Speaker 2", "Speaker 3", "Speaker 1"]
    events = [
        Turn(id=n, speaker=label, start=start, end=end, text="…")
        for n, (label, (start, end)) in enumerate(zip(labels, said, strict=True))
    ]
    events.append(Rename(speaker="Speaker 2", name="Clara"))
    audio = save_wav(tmp_path / "audio.wav", example_sound(0, said[-1][1]))
    made = make("passes", "pyannote").revise(Finished(Meeting.of(events), events, audio))
    assert made == [Correct(turn=3, speaker="Clara")]
    assert (tmp_path / "metrics").read_text() == "false"
