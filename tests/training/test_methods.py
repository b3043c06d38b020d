"""Properties of DialogLM's noises, and of ConFiT's examples and losses."""

import math
import re
from collections import Counter
from random import Random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from moderator.annotator.dialogue import Dialogue, Utterance
from moderator.notes.swaps import has_swapped_word
from moderator.training import denoising
from moderator.training.confit import contrastive_loss, speaker_loss, speaker_tokens
from moderator.training.denoising import MASK
from moderator.training.negatives import altered, corrupted, reworded
from moderator.training.swaps import fit_swaps
from moderator.training.writer_material import bundled_passages

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 10_000)


@st.composite
def dialogues(draw, fewest=1):
    """No word comes twice, so each can be followed through a noise."""
    sizes = draw(st.lists(st.lists(st.integers(1, 6), min_size=1, max_size=3), min_size=fewest, max_size=30))
    numbers = iter(range(10_000))
    return [
        Utterance(
            f"P{place % 3}", " ".join(" ".join(f"w{next(numbers)}" for _ in range(n)) + "." for n in turn)
        )
        for place, turn in enumerate(sizes)
    ]


def words_of(turns):
    return " ".join(turn.text for turn in turns).split()


@quick
@given(dialogues(), seeds)
def test_only_the_window_is_corrupted_and_the_target_restores_it(turns, seed):
    clean = " ".join(f"{speaker} : {text}" for speaker, text in turns)
    room = len(clean.split()) // 5
    example = denoising.denoising_example(turns, Random(seed))
    assert example == denoising.denoising_example(turns, Random(seed))
    if example is None:
        assert len(turns[0].text.split()) + 2 > room
        return
    before, noisy, after = re.split(r"\[start\]|\[end\]", example[0])
    assert before + example[1] + after == clean
    assert 0 < len(example[1].split()) <= room
    assert set(noisy.split()) <= {*example[1].split(), MASK}


def test_a_window_has_450_words_at_most():
    turns = [Utterance("A", "word " * 8)] * 1000
    assert len(denoising.choose_window(turns, Random(0))) == 45


@quick
@given(dialogues(), seeds)
def test_masking_changes_only_speakers(turns, seed):
    masked = denoising.mask_speakers(turns, Random(seed))
    assert all(new in (old, (MASK, old.text)) for old, new in zip(turns, masked, strict=True))


@quick
@given(dialogues())
def test_splitting_parts_the_longest_turn_into_sentences(turns):
    longest, split = max(turns, key=lambda turn: len(turn.text.split())), denoising.split_turn(turns)
    assert words_of(split) == words_of(turns)
    assert [turn.speaker for turn in split if turn.speaker != MASK] == [turn.speaker for turn in turns]
    assert len(split) - len(turns) == longest.text.count(".") - 1


@quick
@given(dialogues(fewest=2), seeds)
def test_merging_fuses_neighbours_under_the_first_speaker(turns, seed):
    merged = denoising.merge_turns(turns, Random(seed))
    (fused,) = set(merged) - set(turns)
    assert words_of(merged) == words_of(turns) and len(merged) < len(turns)
    assert any(fused.speaker == turn.speaker and fused.text.startswith(turn.text) for turn in turns)


@quick
@given(dialogues(), seeds)
def test_infilling_leaves_a_mask_wherever_words_went(turns, seed):
    row = " ".join(words_of(turns))
    kept = denoising.infill(row, Random(seed)).split()
    assert re.fullmatch("".join(r"(?:\S+ )*" if word == MASK else f"{word} " for word in kept), f"{row} ")


@quick
@given(dialogues(), seeds)
def test_permuting_loses_no_turn(turns, seed):
    assert Counter(denoising.permute(turns, Random(seed))) == Counter(turns)


def test_the_noises_come_at_the_papers_rates():
    random, turns = Random(0), [Utterance("A", str(number)) for number in range(4000)]
    assert sum(turn.speaker == MASK for turn in denoising.mask_speakers(turns, random)) == pytest.approx(
        2000, rel=0.05
    )
    counts = Counter(denoising.infill("word " * 40_000, random).split())
    assert (40_000 - counts["word"]) / counts[MASK] == pytest.approx(3, rel=0.05)
    assert counts[MASK] / (counts[MASK] + counts["word"]) == pytest.approx(0.1, rel=0.06)
    assert denoising.permute(turns, random) != turns


def vectors(seed, *counts):
    return torch.randn(sum(counts), 8, generator=torch.Generator().manual_seed(seed)).split(counts)


@quick
@given(seeds, st.integers(2, 4), st.integers(1, 5))
def test_the_contrast_depends_on_directions_and_grows_with_each_negative(seed, rights, wrongs):
    right, wrong = (each.double() for each in vectors(seed, rights, wrongs))
    loss = contrastive_loss(right, wrong).item()
    assert loss == pytest.approx(contrastive_loss(3 * right.flip(0), wrong.flip(0) / 2).item())
    assert loss > contrastive_loss(right, wrong[1:]).item() >= 0


@quick
@given(seeds)
def test_descent_on_the_contrast_parts_right_from_wrong(seed):
    both = torch.cat(vectors(seed, 2, 2)).requires_grad_()
    optimizer = torch.optim.Adam([both], lr=0.3)
    for _ in range(15):
        optimizer.zero_grad()
        contrastive_loss(both[:2], both[2:]).backward()
        optimizer.step()
    assert torch.cosine_similarity(both[:1], both[1:]).argmax() == 0


def test_a_negative_that_cannot_be_told_apart_costs_a_coin_toss():
    assert contrastive_loss(torch.ones(2, 4), torch.ones(1, 4)).item() == pytest.approx(math.log(2))


@quick
@given(seeds)
def test_the_speaker_loss_is_the_authors_formula(seed):
    anchor, same, other = (each[0].double() for each in vectors(seed, 1, 1, 1))
    formula = -torch.sigmoid(same @ anchor).log() - (1 - torch.sigmoid(other @ anchor)).log()
    assert speaker_loss(anchor, same, other).item() == pytest.approx(formula.item(), abs=1e-5)
    assert speaker_loss(anchor, anchor, -anchor) < speaker_loss(anchor, -anchor, anchor)
    assert speaker_loss(1e3 * anchor, -anchor, anchor).isfinite()


@quick
@given(dialogues(), seeds)
def test_the_speaker_loss_is_given_one_speaker_twice_and_another_once(turns, seed):
    source = str(Dialogue("notes:", tuple(turns)))
    found = list(re.finditer(r"\S+", source))
    who = {word: turn.speaker for turn in turns for word in turn.text.split()}
    if sets := speaker_tokens(source, [word.span() for word in found], Random(seed)):
        (anchor,), (same,), (other,) = ({who[found[token][0]] for token in tokens} for tokens in sets)
        assert anchor == same != other and set(sets[0]).isdisjoint(sets[1])
    else:
        assert sum(count > 1 for count in Counter(who.values()).values()) < 2


LINE = "Anna said that the van was late, and could collect two boxes on Friday."
SOURCE = "note: Ben: Where is the trailer? Anna: [ The van was late, but could collect two boxes on Friday. ]"


@quick
@given(seeds)
def test_each_negative_is_one_small_edit(seed):
    wrong = corrupted(LINE, SOURCE, Random(seed))
    assert set(wrong) == {"noun", "verb", "person", "number", "date", "negation", "modality", "tense"}
    assert all(1 <= len(set(line.split()) ^ set(LINE.split())) <= 3 for line in wrong.values())
    assert wrong["noun"] == LINE.replace("van", "trailer") and wrong["person"].startswith("Ben ")
    assert reworded(LINE, Random(seed)) == LINE.replace("said", "mentioned")


def test_talk_is_altered_in_three_ways():
    versions = {altered(SOURCE, Random(seed)) for seed in range(30)}
    assert SOURCE.replace("two", MASK).replace("Friday", MASK) in versions
    assert SOURCE.replace("Anna", "Ben").replace("Ben", "Anna", 1) in versions
    assert SOURCE.replace(" Ben: Where is the trailer?", "") in versions
    assert altered("decision: Anna: [ Go. ]", Random(0)) is None


def test_the_test_for_swapped_words_is_fitted_to_the_negatives():
    said = "I suppose I'll draft the letter to the parents and get it to the office by Wednesday."
    assert not has_swapped_word("draft the letter to the parents by Wednesday.", said)
    assert has_swapped_word("draft the letter to the office and get it to the parents.", said)
    *weights, bias = fit_swaps(bundled_passages()[::4])
    assert weights[0] > 0 > bias
