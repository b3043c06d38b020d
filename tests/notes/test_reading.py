import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderator.events import Turn
from moderator.notes.due import due_in
from moderator.notes.evidence import gather, turns_of
from moderator.notes.names import person_given_task
from moderator.notes.prompt import Prompt
from moderator.notes.sentences import MOST_WORDS, cleaned, sentences_of
from moderator.notes.words import length
from tests.notes.talk import evidence_of
from tests.notes.talk import turns_of as turns_in


@pytest.mark.parametrize(
    ("spoken", "clean"),
    [
        ("Um, the, the budget is, you know, tight.", "the budget is tight."),
        ("We need, uh, we need twenty twenty chairs.", "We need twenty twenty chairs."),
        ("I like the summer, er, term.", "I like the summer term."),
        ("Use a 5 m cable and plan b for now.", "Use a 5 m cable and plan b for now."),
    ],
)
def test_cleaning_removes_only_disfluency(spoken, clean):
    assert cleaned(spoken) == clean


def test_a_sentence_is_joined_across_turns_and_interjections():
    script = "Ana: Dr. Lee agreed. The main cost is\nBen: Yeah.\nAna: the roof. It leaks."
    turns = [turn.model_copy(update={"start": turn.id, "end": turn.id + 1}) for turn in turns_in(script)]
    assert [(sentence.text, sentence.turns) for sentence in sentences_of(turns)] == [
        ("Dr. Lee agreed.", (1,)),
        ("The main cost is the roof.", (1, 3)),
        ("Yeah.", (2,)),
        ("It leaks.", (3,)),
    ]


@given(st.lists(st.one_of(st.text(), st.sampled_from(["and so", "big red shed " * 9, "会議の予算" * 80]))))
def test_any_text_gives_short_sentences_that_can_be_cited(texts):
    turns = [Turn(id=id, speaker="Ana", start=id, end=id + 1, text=text) for id, text in enumerate(texts)]
    sentences = sentences_of(turns)
    assert len({sentence.key for sentence in sentences}) == len(sentences)
    for index, sentence in enumerate(sentences):
        assert sentence.gist and length(sentence.text) <= MOST_WORDS
        assert 1 <= len(turns_of(gather("action", sentences, index, sentences[index:]).sentences)) <= 8


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("I'll send Monday's figures by Thursday lunchtime.", "by Thursday lunchtime"),
        ("Get it in before the twenty-first, please.", "before the twenty-first"),
        ("I'll ring them first thing tomorrow.", "first thing tomorrow"),
        ("You'll have it by the end of next week.", "by the end of next week"),
        ("It should be done in a couple of days.", "in a couple of days"),
        ("I'll start on the second chapter.", None),
        ("I'll sort them by carrier, like last Friday.", None),
        ("I'll resend Tuesday's notes.", None),
    ],
)
def test_due_dates_are_the_words_as_spoken(text, due):
    assert due_in(text) == due


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("Ana, can you book it?", "Ana Silva"),
        ("Could you book it, Ben?", "Ben (Acme)"),
        ("and ana will book it", "Ana Silva"),
        ("Harriet will book it.", "Harriet"),
        ("Can you send it to Ana?", None),
        ("Someone will book it.", None),
    ],
)
def test_who_is_given_a_task(text, person):
    assert person_given_task(text, ["Ana Silva", "Ben (Acme)", "Speaker 3"]) == person


def test_the_writer_sees_aliases_that_are_not_in_the_talk():
    prompt = Prompt(
        evidence_of("action", "王伟: Anna has the keys.\nSpeaker 1: I'll ask her.", owner="Speaker 1")
    )
    assert prompt.text == "action: Claire: Anna has the keys. Ben: [ I'll ask her. ]"
    assert prompt.unmasked("Ben will ask Anna for Claire.") == "Speaker 1 will ask Anna for 王伟."
