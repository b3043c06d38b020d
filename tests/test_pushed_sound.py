"""Sound that calls and the server hand in, and the names that come with it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moderator.audio import RATE
from moderator.sources.pushed import PushedSound
from moderator.speech.naming import Namer

STAMPS = st.integers(-(10**9), 10**9).map(lambda milliseconds: milliseconds / 1000)


def tone(seconds, level=0.1):
    return (level * np.sin(np.arange(round(seconds * RATE)))).astype(np.float32)


def everything(sound):
    sound.stop()
    sound.start(print)
    blocks = []
    while (block := sound.read()) is not None:
        blocks.append(block)
    return np.concatenate(blocks)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.integers(320, 3 * RATE), st.none() | STAMPS),
        min_size=1,
        max_size=8,
    )
)
def test_no_stamp_loses_or_doubles_sound(tmp_path_factory, chunks):
    sound, total = PushedSound(tmp_path_factory.mktemp("spool")), 0
    for track, count, at in chunks:
        sound.push(np.full(count, 0.25, np.float32), track, at=at)
        total += count
    assert np.round(everything(sound) / 0.25).sum() == total


def test_stamped_tracks_overlap_as_they_did_and_name_who_was_louder(tmp_path):
    sound = PushedSound(tmp_path)
    sound.push(tone(4), "1", "Ana", at=5000)
    sound.push(tone(3, 0.005), "2", "Ben", at=5000)
    sound.push(tone(2), "2", "Ben", at=5005)
    assert sound.talkers(0, 3.9) == pytest.approx({"Ana": 1, "Ben": 0}, abs=0.02)
    assert sound.talkers(5, 6.9) == pytest.approx({"Ben": 1})
    assert len(everything(sound)) == 7 * RATE


def test_off_the_record_keeps_neither_sound_nor_names(tmp_path):
    sound = PushedSound(tmp_path)
    sound.on_record = False
    sound.push(tone(2), "1", "Ana")
    sound.speaking("Ben", 2)
    assert sound.talkers(0, 2) == {}
    assert not everything(sound).any()


def test_two_voices_behind_one_name_stay_two_speakers():
    namer = Namer()
    voices = ["Speaker 1", "Speaker 2", "Speaker 1", "Speaker 2"]
    assert [namer.name(voice, {"Room": 0.9}, 5) for voice in voices] == ["Room", "Room (2)"] * 2


def test_the_platform_outranks_a_confused_voice_and_a_known_voice_needs_no_signal():
    namer = Namer()
    assert namer.name("Speaker 1", {"Ana": 0.9}, 10) == "Ana"
    assert namer.name("Speaker 2", {"Ben": 0.9}, 10) == "Ben"
    assert namer.name("Speaker 1", {"Ben": 0.9}, 4) == "Ben"
    assert namer.name("Speaker 2", {}, 3) == "Ben"
    assert namer.name("Speaker 3", {}, 3) == "Speaker 3"
