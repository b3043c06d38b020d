"""Decisions in the forms that chairs use: a ruling, or a closing word on something asked for earlier."""

import re
from collections.abc import Sequence

from moderator.notes.clarity import LONG_POINT, is_fragment, is_garbled, is_housekeeping
from moderator.notes.evidence import Evidence
from moderator.notes.points import first_clauses, tidied
from moderator.notes.reported import as_clause, uncapitalised
from moderator.notes.sentences import Sentence
from moderator.notes.words import length, stems

# How far back a closing word reaches: to a call for consensus in seconds, to a mere proposal in sentences.
CALL_REACH = 240.0
PROPOSAL_REACH = 6
MOST_MATTER_WORDS = 40

_MOTION = (
    r"(?:\bI(?:'d| would)?(?: like to)? move|^move|(?:make|making) a motion|^(?:the )?motion(?: is)?)"
    r"(?! to (?:the|my|our|an?|next|item|(?-i:[A-Z]\w*))\b| that (?:to|into|up|over|back|out)\b)"
    r"(?:(?: that)? we\b|(?= to | that ))"
)
_CONSENT = r"(?:consensus|agreement|approval)"
_DISSENT = r"(?:objections?|opposition|blockers|disagreement)"
_LEAD_IN = (
    r"^(?:(?:well|then|so|in that case|with that|that makes sense|I think|I guess|silence means"
    rf"|it (?:seems|sounds|looks) like|(?:sounds|seems|looks) like|(?:hearing )?no {_DISSENT}),? )*"
)
_CLOSES = re.compile(
    rf"{_LEAD_IN}(?:(?:hearing|seeing) (?:none|no {_DISSENT})|(?:there (?:are|is) )?no {_DISSENT}\W*$"
    rf"|(?:I(?:'m| am) )?not (?:hearing|seeing) any {_DISSENT}|I (?:don't|do not) (?:hear|see) any {_DISSENT}"
    rf"|(?:we|you)(?: have|'ve got) {_CONSENT}|we(?:'re| are) (?:all )?(?:agreed|decided)|we can conclude"
    r"|(?:the |that )?motion (?:carries|passes|(?:is )?(?:carried|adopted|passed|approved))|so ordered"
    r"|aye\W*$|(?:(?:that|it)(?:'s| is)? )?(?:passes|carries|carried|passed"
    r"|adopted)(?:,? (?:unanimously|(?:by )?\w+"
    r"(?: votes)? (?:to|for|in favou?r) [\w ]+))?\W*$"
    r"|the ayes have it|(?:(?:that|it)(?:'s| is) (?:agreed|settled|decided|approved)"
    r"|approved)(?: then)?\W*$"
    rf"|let's (?:do|go with) that(?: then)?\W*$)|\btake (?:that|it|this) (?:for|as) (?:having )?{_CONSENT}",
    re.I,
)
_FORMAL = re.compile(
    rf"{_CONSENT}|{_DISSENT}|\b(?:none|motion|conclude|ordered|ayes?|carrie[sd]|passe[sd]|adopted)\b", re.I
)
_PROCEDURE = re.compile(r"\b(?:adjourn|recess|(?:approve|adopt) the agenda)", re.I)
_FAILS = re.compile(
    r"\b(?:(?:motion|that|it)(?:'s| is| has)? (?:fails|falls|failed|lost|defeated|does(?:n't| not) (?:pass"
    r"|carry))(?:\W*$|,| (?:by|on a) | \w+ to )|lack of a second|(?:noes|nays) have it"
    rf"|withdraw|(?:no|n't have|not have) {_CONSENT}"
    r"|I (?:do |would |have to )?(?:object|block)\b)",
    re.I,
)
_POLLS = re.compile(
    r"\b(?:any(?:one|body)(?: \w+){0,2} (?:object|disagree|oppose|against)|any objection).*\?", re.I
)
_MATTER = r"(?:(?P<link>to|that|on|for) )?(?P<matter>.+)"
_RULING = re.compile(
    rf"{_LEAD_IN}(?:we(?:'ve| have|'re| are)? (?:all )?(?:decided|agreed)(?= (?:to|on|that) )"
    r"|we (?:all )?agree(?= to )|(?:the|our) decision is"
    r"|(?:let's|we(?:'ll| will|'re going to| are going to))"
    rf"(?= (?:go|move forward|go ahead|proceed|stick) with )|we have {_CONSENT}(?= (?:to|on|for"
    rf"|that) )) {_MATTER}",
    re.I,
)
_CHOOSES = re.compile(
    r"(?:[^,]+, )?we(?:'re| are) (?:(?:going|sticking|staying|going ahead) with|choosing|opting for)"
    r" (?!th(?:at|is)\W*$|it\b)"
    r"|(?!.*\b(?:what|how|that|where|why|as|way|think|guess|sure|if|whatever|there|here|course|know|yes|no"
    r"|maybe|probably|but|and|because)\b)(?P<choice>(?:[\w-]+ ){1,4})it is(?:,? then)?[.!]$",
    re.I,
)
_RECALLS = re.compile(r"I (?:think|guess) we (?:decided|agreed)")
_LONG_AGO = re.compile(
    r"\b(?:last (?:\w+ )?(?:time|week|month|year|meeting|call)|yesterday|ago|back then)\b", re.I
)
_CALL = re.compile(
    r"\b(?:(?:any\w*|not?)(?: \w+){0,2} (?:objections?|objecting|opposed|opposition) (?:to|against)"
    r"|any(?:one|body) (?:oppose|object to)"
    rf"|(?:ask|request|call|seek|look|have|there)\w* (?:for )?{_CONSENT}(?: now)?(?= (?:to|on|for|that) )"
    rf"|(?:like|want) to (?:formally )?(?:ask for|request)|{_MOTION}"
    r"|all (?:those )?in favou?r of"
    rf"|every(?:one|body) (?:okay|ok|fine|happy) with) {_MATTER}",
    re.I,
)
_PROPOSAL = re.compile(
    r"(?:^|, |\b(?:so|and|think|maybe|then|whether) )(?:I(?:'d| would)? (?:propose|suggest|say"
    r"|vote)(?: that)? we"
    r"|let's|we should|(?:shall|should|can|could|why don't|how about|what if) we(?: just| at least)?"
    r"|(?:my|the) (?:proposal|recommendation|suggestion|(?:\w+ ){1,2}thing) (?:is|would be)|we'd like(?= to)"
    rf"|^we(?:'ll| will|'re going to| are going to)) {_MATTER}",
    re.I,
)
# A chair rules in the plain present: "we keep the van".
_PLAIN_PRESENT = re.compile(
    r"^we (?!(?:are|were|have|had|do|did|can|could|would|should|might|may|must|need|want|think|know|agree"
    rf"|like|support|all|both|just|also|only|still|\w+(?:ed|ly|n't))\b){_MATTER}",
    re.I,
)
_ANNOUNCING = re.compile(
    r"^(?:(?:in that case|change of plan|new rule|decision made|correction|for the minutes"
    r"|here's what we(?:'ll|'re gonna|'re going to) do"
    r"|(?:forget|scrap|scratch|never mind) [^,]+(?=,))[,:]? )+",
    re.I,
)
_UNEXPLAINED = re.compile(
    r"\b(?:it|them|they|those|these|he|she|him|her|one|you|your|let's|here|what"
    r"|th(?:at|is)(?! (?:week|month|quarter|year|time|sprint)))\b",
    re.I,
)


def is_ruling(sentences: Sequence[Sentence], index: int) -> bool:
    """Whether it announces a decision, or sums up what nobody has just objected to."""
    sentence, gist = sentences[index], tidied(sentences[index].gist)
    if gist.endswith("?") or is_housekeeping(gist) or _LONG_AGO.search(gist):
        return False
    if _CHOOSES.match(_ANNOUNCING.sub("", gist)) and stems(gist) and not is_garbled(gist):
        return True
    if ruling := _RULING.match(gist):
        return bool(stems(ruling["matter"])) and not is_garbled(gist) and not _RECALLS.match(gist)
    before = sentences[max(0, index - 2) : index]
    put = (said.gist for said in before if said.speaker == sentence.speaker)
    if re.search(
        r"\b(?:to recap|to sum up|in summary), (?:I think )?(?:let's|we'll|we will) ", sentence.text, re.I
    ):
        return len(stems(gist)) >= 3
    concludes = re.match(r"let's ", gist, re.I) or re.match(r"(?:Okay|All ?right),? so,? we ", sentence.text)
    return bool(
        concludes
        and len(stems(gist)) >= 5
        and any(_CLOSES.search(said) or _POLLS.search(said) for said in put)
        and not any(_FAILS.search(said.text) for said in before)
    )


def is_opposed(sentences: Sequence[Sentence], index: int) -> bool:
    """Whether someone goes on to object, or the motion is lost or withdrawn."""
    return any(_FAILS.search(later.text) for later in sentences[index : index + 1 + PROPOSAL_REACH])


def is_motion(sentence: Sentence) -> bool:
    """Its second sounds like assent, but only the vote makes it a decision."""
    return bool(re.search(_MOTION, sentence.gist, re.I))


def calls_for_consensus(sentence: Sentence) -> bool:
    return bool(_CALL.search(sentence.gist))


def carried(sentences: Sequence[Sentence], index: int) -> Evidence | None:
    """For "hearing none" and the like: the decision, in the words in which it was last asked for."""
    closing = sentences[index]
    if closing.text.endswith("?") or not _CLOSES.search(tidied(closing.gist)) or is_opposed(sentences, index):
        return None
    # "Let's do that" is about what was just said, but "hearing none" may end minutes of questions.
    first = 0 if _FORMAL.search(closing.text) else max(0, index - PROPOSAL_REACH)
    for distance, said in enumerate(reversed(sentences[first : index + 1])):
        earlier_vote = distance > PROPOSAL_REACH and _FORMAL.search(said.text) and _CLOSES.search(said.gist)
        if closing.start - said.end > CALL_REACH or _FAILS.search(said.text) or earlier_vote:
            break
        if is_motion(said) and _PROCEDURE.search(said.text):
            break
        near = 0 < distance <= PROPOSAL_REACH
        if wording := _worded(said, _CALL) or (_worded(said, _PROPOSAL) if near else None):
            return Evidence("decision", closing, support=(said,), wording=wording)
    return None


def decision_wording(sentence: Sentence) -> str | None:
    """What follows "The group agreed", in the speaker's words."""
    worded = (_worded(sentence, form) for form in (_RULING, _PROPOSAL, _PLAIN_PRESENT))
    return next(filter(None, worded), None) or _stated(sentence)


def _stated(sentence: Sentence) -> str | None:
    """For a decision that is put as a fact: "the launch moves to May"."""
    claim = _ANNOUNCING.sub("", tidied(sentence.gist))
    if (chosen := _CHOOSES.match(claim)) and (choice := chosen["choice"]):
        return f"on {as_clause(_as_within(choice, sentence))}"
    if claim.endswith("?") or _UNEXPLAINED.search(claim) or is_fragment(claim) or is_garbled(claim):
        return None
    clause = as_clause(_as_within(claim, sentence))
    return f"that {clause}" if clause and len(stems(claim)) >= 2 and length(claim) <= LONG_POINT else None


def _as_within(part: str, sentence: Sentence) -> str:
    """Without the capital that it has only for coming first."""
    lowered = part[0].lower() + part[1:]
    return lowered if lowered[:8] in sentence.text else uncapitalised(part)


def _worded(sentence: Sentence, form: re.Pattern[str]) -> str | None:
    if not (found := form.search(tidied(sentence.gist))):
        return None
    matter = first_clauses(found["matter"])
    vague = re.match(
        r"(?:take a )?vote\W*$|(?!make it (?:\d|\w+ (?:day|week|month|hour)s\b))(?:\w+ ){0,2}(?:it|them)\b"
        r"|(?:do |go with )?(?:that\b|(?:this|those|these)\W*$)",
        matter,
    )
    # A choice that is offered has not been made.
    if (
        vague
        or (sentence.text.endswith("?") and " or " in matter)
        or is_garbled(matter)
        or not stems(matter)
        or length(matter) > MOST_MATTER_WORDS
        or is_housekeeping(matter)
    ):
        return None
    link = found["link"] if found["link"] in ("that", "on") else "to"
    if re.match(r"\w*[aeiouy]\w*ing\b", matter):
        link = "on"
    return f"{link} {clause}" if (clause := as_clause(matter)) else None
