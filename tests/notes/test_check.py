import pytest

from moderator.notes.check import fault_in
from moderator.notes.scribe import quoted
from tests.notes.talk import evidence_of

LEASE = "Ana: The lease on the depot costs nine thousand a month, and the two vans cost four hundred."


def fault(script, line, section="note", **facts):
    evidence = evidence_of(section, script, **facts)
    return fault_in(line, evidence, evidence.sentences)


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (LEASE, "Ana said that the lease on the depot costs nine thousand a month."),
        ("Ana: We can't open the pool before June.", "Ana said that they cannot open the pool before June."),
        ("Ana: The boiler might need a new valve.", "Ana said that the boiler might need a new valve."),
    ],
)
def test_faithful_lines_pass(script, line):
    assert fault(script, line) is None


@pytest.mark.parametrize(
    ("script", "line", "kind"),
    [
        (LEASE, "Ben said that the lease on the depot costs nine thousand a month.", "person"),
        (
            "Ben: The roof leaks over the gym.\nAna: It is old.",
            "Ana said that the roof leaks over the gym.",
            "person",
        ),
        (LEASE, "Ana said that the lease on the depot costs ten thousand a month.", "number"),
        (LEASE, "Ana said that the lease on the depot costs four hundred a month.", "number"),
        (LEASE, "Ana said that the lease on the depot costs nine a month.", "number"),
        ("Ana: The pool opens on Monday.", "Ana said that the pool opens on Tuesday.", "date"),
        (LEASE, "Ana said that the remote control costs nine thousand a month.", "object"),
        ("Ana: We can't open the pool before June.", "Ana said that the pool opens before June.", "negation"),
        ("Ana: The pool opens in June.", "Ana said that the pool does not open in June.", "negation"),
        ("Ana: We painted the hall.", "Ana said that they will paint the hall.", "tense"),
        ("Ana: We'll paint the hall.", "Ana said that they painted the hall.", "tense"),
        (
            "Ana: The boiler might need a new valve.",
            "Ana said that the boiler needs a new valve.",
            "modality",
        ),
        ("Ana: The old pump is louder than the new pump.", "Ana said that the old pump is new.", "inference"),
    ],
)
def test_each_kind_of_error_is_caught(script, line, kind):
    assert fault(script, line) == kind


def test_an_action_must_say_what_it_is():
    script = "Ben: The contract is ready.\nAna: I'll send it by Friday."
    assert fault(script, "Ana will send it by Friday.", "action", owner="Ana") == "form"
    assert fault(script, "Ana will send the contract by Friday.", "action", owner="Ana") is None


def test_the_fallback_quote_brings_what_it_leans_on():
    script = "Ben: So, um, the the contract is ready.\nAna: Okay, I'll send it."
    line = quoted(evidence_of("action", script, owner="Ana"))
    assert (line.text, line.turns) == ("Ben: “The contract is ready.” Ana: “I'll send it.”", [1, 2])


def test_scraps_of_two_clauses_and_a_lost_condition_are_caught():
    said = "Ana: The depot roof leaks badly every winter, so the spare tyres rot in the back store."
    assert fault(said, "Ana said that the depot leaks tyres.") == "object"
    said = "Ana: I'll call the bank, and if they agree, close the account."
    assert fault(said, "Ana will call the bank and close the account.", "action", owner="Ana") == "modality"
