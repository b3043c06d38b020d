import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderator.notes.check import fault_in_copy
from moderator.notes.clarity import clarity
from moderator.notes.fluency import fluency
from moderator.notes.points import point_of
from moderator.notes.reported import in_the_past, reported
from moderator.notes.scribe import Scribe
from moderator.notes.words import REPORTING_STEMS, stems
from tests.notes.talk import evidence_of


@pytest.mark.parametrize(
    ("said", "report"),
    [
        ("We can't open the pool before June.", "said that they cannot open the pool before June."),
        ("I think the boiler needs a new valve.", "thought that the boiler needs a new valve."),
        ("I don't think the price is fair.", "does not think the price is fair."),
        ("Maybe we should paint the hall.", "suggested that maybe they should paint the hall."),
        (
            "Leeds is closed, and the US office is too.",
            "said that Leeds is closed, and the US office is too.",
        ),
        ("They said that we were late.", None),
        ("The landlord sent me the lease.", None),
        ("Your figures were wrong.", None),
        ("Is the pool open?", None),
    ],
)
def test_speech_is_reported_only_where_the_people_stay_clear(said, report):
    assert reported(said) == report


def test_the_past_leaves_infinitives_and_nouns_alone():
    assert in_the_past("said that the can leaks, it is empty and they will have to have one.") == (
        "said that the can leaks, it was empty and they would have to have one."
    )


@pytest.mark.parametrize(
    ("said", "point"),
    [
        (
            "The depot lease is basically up for, renewal in March, and that's, like, whatever, I guess.",
            "The depot lease is up for renewal in March.",
        ),
        ("The new pump costs less than the old pump, but it's, I don't know, kind of loud.", None),
        ("If the grant comes through, and we hire two more gardeners, the orchard opens in May.", None),
    ],
)
def test_a_point_drops_padding_but_never_a_but_or_an_if(said, point):
    assert point_of(said) == point if point else {"but", "If"} & set(point_of(said).split())


def test_whole_statements_rank_above_fragments_and_housekeeping():
    good = "The main problem is that the cold store loses power twice a week."
    for poor in (
        "It does that with those ones as well.",
        "From the suppliers and the depot, which were in the",
        "Let me share my screen and go through the slides.",
    ):
        assert clarity(good) > 3 * clarity(poor)
    assert fluency(good) > fluency("The main problem is that the, the of cold we it store a week to.")


PIECES = "I think|we|don't|not|the roof|leaks|, and|, but|if|, like,|basically|twelve|it's|Ana|,|so|will|…"


@given(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=14).map(" ".join))
def test_a_line_made_by_rule_adds_and_moves_no_word(said):
    if line := Scribe.copied(evidence_of("note", f"Ben: Today {said}.")):
        spoken = iter(stems(f"Ben today {said}"))
        assert all(word in spoken for word in stems(line.text) if word not in REPORTING_STEMS)


def test_a_copy_that_adds_a_word_or_a_negation_is_refused():
    evidence = evidence_of("note", "Ana: The pool opens in June.")
    assert fault_in_copy("Ana said that the gym opens in June.", evidence, evidence.sentences) == "object"
    assert fault_in_copy("Ana said that the pool never opens.", evidence, evidence.sentences) == "negation"
