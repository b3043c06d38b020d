"""The annotator, on the real distilgpt2."""

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from moderator.annotator.dialogue import Dialogue, Utterance
from moderator.annotator.language_model import DEFAULT, language_model
from moderator.annotator.running import RunningAnnotator
from moderator.annotator.tags import Ratios, redundant, tagged
from tests.training.tiny import TALK

GREETINGS = ["How are you?", "I am fine, thank you.", "That is good to hear.", "Yes, it is."]
SURPRISE = "Now zeppelin marmalade quarantines everything."


def test_losses_follow_pytorchs_at_any_length():
    model, tokenizer = AutoModelForCausalLM.from_pretrained(DEFAULT), AutoTokenizer.from_pretrained(DEFAULT)
    for text in (
        "I am fine thank you",
        "we will need to look at the cost of the new roof before the winter comes",
    ):
        tokens = torch.tensor(tokenizer.encode(f" How are you?\n {text}"))
        with torch.no_grad():
            expected = torch.nn.functional.cross_entropy(
                model(tokens[None]).logits[0, :-1], tokens[1:], reduction="none"
            )
        reading = language_model().read("How are you?", text)
        assert reading.words == text.split()
        assert np.abs(reading.losses - expected[-len(reading.words) :].numpy()).mean() < 0.5


def test_tags_mark_the_surprising_turn_and_delete_nothing():
    texts = [*GREETINGS, SURPRISE, *GREETINGS]
    turns = tuple(Utterance(("Ana Lee", "Bo")[place % 2], text) for place, text in enumerate(texts))
    marked = tagged(str(Dialogue("notes:", turns)), language_model())
    talk, keywords = marked.split(" #KEY# ")
    assert f"| [TS] |\nAna Lee: {SURPRISE}" in talk and "[RD]" in talk
    assert keywords.startswith("Ana Lee Bo How are you ") and "zeppelin" in keywords
    assert talk.replace(" [TS] |", "").replace("[RD] ", "").replace(" |", "") == str(
        Dialogue("notes:", turns)
    )


def test_redundancy_steps_back_while_the_state_stands_still():
    angles = np.array([0.0, 1.0, 1.01, 1.02, 2.0, 3.0])
    states = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    assert redundant(states, 0.5) == {2, 3}
    assert redundant(states, 0.1) == set()


def test_the_running_form_marks_a_surprise_as_it_comes():
    annotator = RunningAnnotator(language_model(), Ratios(keywords=0.1, boundaries=0.1))
    earlier = [annotator.hear(text) for text in GREETINGS * 3]
    annotation = annotator.hear(SURPRISE)
    assert annotation.opens_topic and not annotation.redundant and "zeppelin" in annotation.keywords
    assert sum(each.opens_topic for each in earlier) <= 1
    assert annotator.hear("").keywords == {}


def test_both_kinds_of_input_come_apart_and_go_together():
    inline = Dialogue("note:", (Utterance("Anna", "At 10:30, ok?"), Utterance("Ben", "[ Yes. ]")), " ")
    for dialogue in (inline, Dialogue("notes: Bo left.", tuple(Utterance(*turn) for turn in TALK))):
        assert Dialogue.parse(str(dialogue)) == dialogue
