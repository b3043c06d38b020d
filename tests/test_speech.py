"""The parts of the speech stage, on the real models wherever one is involved."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.recordings import load
from moderator.audio import RATE, silence
from moderator.errors import UserError
from moderator.inference.sessions import load_session
from moderator.speech.activity import WINDOW_SAMPLES
from moderator.speech.bands import Bands
from moderator.speech.language import LanguageTracker
from moderator.speech.models import SEGMENTATION, ctranslate2_whisper
from moderator.speech.naming import Namer
from moderator.speech.recogniser import Recogniser, _without_loops, is_substantial
from moderator.speech.segmenter import Segmenter, Utterance
from moderator.speech.speakers import SpeakerTracker
from moderator.speech.voices import FilterbankVoices, voice_prints
from moderator.speech.whisper import load_whisper
from tests.commands import example_sound


def cut(sound, chunk):
    segmenter = Segmenter()
    steps = [step for at in range(0, len(sound), chunk) for step in segmenter.feed(sound[at : at + chunk])]
    return [utterance for step in steps for utterance in step] + segmenter.close()


def hear(sound, vocabulary=()):
    recogniser = Recogniser(load_whisper("base"))
    recogniser.expect(vocabulary)
    encode = recogniser.whisper.encode
    return " ".join(recogniser.words(u.sound, encode(u.sound), "en") for u in cut(sound, RATE)).strip()


def test_cuts_do_not_depend_on_chunk_size():
    sound = example_sound(0, 14)
    small, large = ([(u.start, u.end) for u in cut(sound, chunk)] for chunk in (317, len(sound)))
    assert small == large and len(small) >= 3


def test_filtering_each_sample_once_gives_the_published_models_verdicts():
    folder = SEGMENTATION.ensure()
    whole, rest = load_session(folder / "whole.onnx"), load_session(folder / "fp32.onnx")
    # With an offset, as cheap sound cards give.
    sound = np.concatenate([silence(WINDOW_SAMPLES), example_sound(0, 30) + 0.05])
    bands, end = Bands(folder / "bands.npz", WINDOW_SAMPLES), WINDOW_SAMPLES
    for step in (27_000, 270, 216_000, 13_500):
        end += step
        window = sound[end - WINDOW_SAMPLES : end]
        [ours] = rest.run(None, {rest.get_inputs()[0].name: bands.of(window, step)[None]})
        [theirs] = whole.run(None, {"input_values": window[None, None]})
        assert np.abs(np.exp(ours) - np.exp(theirs)).max() < 0.01


def test_someone_who_never_pauses_is_cut_within_15_s_and_nothing_is_lost():
    sentence = example_sound(22.5, 32)
    power = np.square(sentence[: len(sentence) // 800 * 800]).reshape(-1, 800)
    breathless = np.tile(sentence[: power.size].reshape(-1, 800)[power.mean(axis=1) > 1e-4].ravel(), 4)
    utterances = cut(breathless, RATE)
    assert max(u.end - u.start for u in utterances) <= 15
    assert sum(len(u.sound) for u in utterances) == pytest.approx(len(breathless), abs=RATE)


def test_noise_and_clicks_give_no_words_even_when_primed():
    noise = np.random.default_rng(0).normal(0, 0.003, 20 * RATE).astype(np.float32)
    noise[:: RATE // 5] = 0.6
    assert hear(noise, ["Siobhan", "Grafana rollout"]) == ""


def test_speech_is_found_after_and_inside_steady_noise():
    speech = example_sound(33, 43)
    sound = np.concatenate([silence(8 * RATE), speech, silence(3 * RATE)])
    hiss = np.random.default_rng(0).normal(0, speech.std() / 2, len(sound)).astype(np.float32)
    utterances = cut(sound + hiss, RATE)
    assert 7.5 < utterances[0].start < 9 and sum(u.end - u.start for u in utterances) > 8


def test_the_vocabulary_respells_but_never_adds():
    question = example_sound(219, 225)
    plain = hear(question)
    assert "Clara" in plain
    assert hear(question, ["Klara", "Kubernetes migration", "Siobhan"]) == plain.replace("Clara", "Klara")


def test_the_last_word_before_the_end_is_kept():
    sound = example_sound(33, 43)
    assert "March" in hear(sound[: np.flatnonzero(np.abs(sound) > 0.02)[-1]])


def test_a_short_window_reads_as_the_full_one_does():
    whisper, sound = load_whisper("base"), example_sound(219, 225)
    short, full = (whisper.read(whisper.encode(sound, window), "en", beam=5) for window in (False, True))
    assert short.finished and short.text == full.text


def test_a_guess_saves_work_but_cannot_put_words_in():
    whisper = load_whisper("base")
    encoded = whisper.encode(example_sound(219, 225))
    plain = whisper.read(encoded, "en").text
    for guess in (plain, plain.split()[0], "Bananas are yellow.", f"{plain} And then we all went home."):
        assert whisper.read(encoded, "en", guess=guess).text == plain


def test_a_faster_whisper_folder_can_be_used_too():
    recogniser = Recogniser(load_whisper(str(ctranslate2_whisper("tiny").ensure())))
    assert "March" in recogniser.transcribe(example_sound(33, 43), None)


def test_loops_go_and_spoken_repeats_stay():
    assert _without_loops("So " + "I think that, " * 9 + "yes.") == "So I think that, yes."
    for spoken in ("No, no, no.", "It costs 10000000000 yen.", "Very good, very good."):
        assert _without_loops(spoken) == spoken


def test_a_spoken_repeat_before_music_is_heard_as_often_as_it_was_said():
    repeat = load(Path(__file__).with_name("no_no_no.opus"))  # A synthetic Piper voice.
    beat = np.arange(RATE // 2) / RATE
    pitches = 220 * 2 ** (np.random.default_rng(0).choice([0, 3, 5, 7, 10, 12], (40, 3, 1)) / 12)
    tune = (0.1 * np.sin(2 * np.pi * pitches * beat) * np.exp(-5 * beat)).sum(axis=1).ravel()
    sound = np.concatenate([silence(RATE), repeat, tune.astype(np.float32), example_sound(219, 225)])
    heard = hear(sound).lower()
    assert heard.startswith("no, no, no. ") and heard.count("volunteer training") == 1


def test_backchannels_are_not_substantial():
    assert not any(map(is_substantial, ["Mm-hmm.", "Yeah, yeah. Okay.", "Uh-huh, right."]))
    assert all(map(is_substantial, ["Yes, ship it today.", "それでは会議を始めましょう"]))


def spoken(languages, language, seconds, odds=0.97):
    chosen = languages.choose({language: odds}, seconds)
    languages.count({language: odds}, seconds)
    return chosen


def test_english_small_talk_does_not_lock_a_german_meeting():
    languages = LanguageTracker()
    assert [spoken(languages, "en", 5) for _ in range(12)][-1] == languages.current == "en"
    assert [spoken(languages, "de", 7) for _ in range(5)] == ["de"] * 5
    assert languages.current == "de"


def test_a_few_foreign_words_do_not_flip_the_language():
    languages = LanguageTracker()
    spoken(languages, "de", 10)
    assert spoken(languages, "en", 1.6) == "de"
    spoken(languages, "en", 4)
    assert languages.current == "de"


def voice_meeting(seed, offset, people=7):
    """Prints as some model might give them: `offset` is the direction that all its voices share."""
    random = np.random.default_rng(seed)
    voices = random.normal(size=(people, 192)) + offset * random.normal(size=192)

    def say(number, person, seconds):
        count = max(1, round(seconds / 2))
        prints = voices[person] + random.normal(size=(count, 192)) * np.sqrt(1.5 * count / seconds)
        sound = silence(int(seconds * RATE))
        return Utterance(number, 0, 0, sound, sound), prints / np.linalg.norm(prints, axis=1, keepdims=True)

    return random, say


@settings(derandomize=True, deadline=None, max_examples=20)
@given(seed=st.integers(0, 10**6), offset=st.sampled_from([0, 1, 5]))
def test_seven_speakers_keep_their_labels_whatever_the_models_scale(seed, offset):
    random, say = voice_meeting(seed, offset)
    tracker, labels = SpeakerTracker(), {}
    for number, person in enumerate([*range(7), *random.integers(7, size=60)]):
        label = tracker.label(*say(2 * number, person, random.uniform(4, 12)), substantial=True)
        assert labels.setdefault(person, label) == label
        assert tracker.label(*say(2 * number + 1, 6, 0.5), substantial=False) in labels.values()
    assert len(set(labels.values())) == 7


@pytest.mark.parametrize(("heard_as_two", "labels"), [(True, 2), (False, 1)])
def test_similar_voices_stay_two_while_segmentation_hears_them_as_two(heard_as_two, labels):
    saved = {"sums": [[40, 0, 0], [0.88 * 40, 0.475 * 40, 0]], "seconds": [40, 40], "labels": [0, 1]}
    saved |= {"apart": 2 * heard_as_two * (1 - np.eye(2)), "noise": [2], "first": 1}
    tracker, sound = SpeakerTracker(), silence(2 * RATE)
    tracker.restore({name: np.array(value) for name, value in saved.items()})
    found = {
        tracker.label(Utterance(number, 0, 0, sound, sound), np.array([voice]) / 40, substantial=True)
        for number, voice in enumerate(saved["sums"])
    }
    assert len(found) == labels


def test_two_in_one_room_keep_their_names_after_a_resume():
    before, after = Namer(), Namer()
    assert [before.name(voice, {"Room": 1}, 5) for voice in "AB"] == ["Room", "Room (2)"]
    after.restore(before.state())
    assert [after.name(voice, {"Room": 1}, 5) for voice in "BA"] == ["Room (2)", "Room"]


def test_the_number_of_speakers_is_a_hint_and_not_a_cap():
    _, say = voice_meeting(1, 0)
    tracker = SpeakerTracker(expected=2)
    assert len({tracker.label(*say(person, person, 12), substantial=True) for person in range(3)}) == 3


def feats_model(path, input_name):
    graph = f"""<ir_version: 9, opset_import: ["" : 13]>
    voices (float[batch, frames, 80] {input_name}) => (float[batch, 80] embs)
    {{ embs = ReduceL2 <axes = [1], keepdims = 0> ({input_name}) }}"""
    onnx.save(onnx.parser.parse_model(graph), path)
    return path


def test_a_feats_model_gets_a_mean_free_kaldi_filterbank(tmp_path):
    """The graph stands in for WeSpeaker's, whose weights cannot always be fetched."""
    model = FilterbankVoices(feats_model(tmp_path / "voices.onnx", "feats"))
    sound = example_sound(23, 29)
    features = model.features(sound[:RATE])
    assert features.shape == (98, 80)
    assert np.abs(features.mean(axis=0)).max() < 1e-3
    assert np.array_equal(features, model.features(sound[:RATE]))
    assert voice_prints(model, sound).shape == (3, 80)
    with pytest.raises(UserError, match="feats"):
        FilterbankVoices(feats_model(tmp_path / "other.onnx", "pixels"))


def test_accented_english_stays_english():
    languages = LanguageTracker()
    assert spoken(languages, "de", 5, odds=0.65) == "en"
    assert spoken(languages, "en", 5, odds=0.8) == languages.current == "en"
