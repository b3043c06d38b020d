"""Tracing a summariser's sentences to the talk."""

import pytest

from moderator.notes.sentences import Sentence
from moderator.notes.summariser import focus_of
from tests.training.tiny import TALK

SENTENCES = [Sentence(speaker, text, (turn,)) for turn, (speaker, text) in enumerate(TALK)]


@pytest.mark.parametrize(
    ("text", "turn"),
    [
        ("The roof repair costs nine thousand pounds.", 1),
        ("Bo: The roof repair costs nine thousand pounds.", 1),
        ("Cy mentioned a heritage grant.", 5),
        ("Cy said that the roof repair costs nine thousand pounds.", None),
        ("Does the roof repair cost nine thousand pounds?", None),
        ("The team chose a yellow remote control.", None),
    ],
)
def test_a_sentence_is_traced_to_its_speakers_statement_or_dropped(text, turn):
    assert focus_of(text, SENTENCES) == (None if turn is None else SENTENCES[turn])
