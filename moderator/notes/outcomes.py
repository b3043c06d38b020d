"""Finding decisions, actions and open questions, each with its evidence."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from moderator.notes.assent import ASSENT, is_bare_answer, is_taken_up, is_turned_down, replies
from moderator.notes.consensus import (
    calls_for_consensus,
    carried,
    is_motion,
    is_opposed,
    is_ruling,
)
from moderator.notes.events import Section
from moderator.notes.evidence import Evidence, gather
from moderator.notes.moves import Move
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import LOOK_AHEAD, LOOK_BACK, OUTCOMES, Floats, tagger
from moderator.notes.tasks import (
    REPLY_REACH,
    action_at,
    adds_little,
    handed_over,
    is_for_later,
    is_granted,
    promises,
    volunteered,
)
from moderator.notes.words import stems

# A wrong decision in the minutes does more harm than a wrong task, which its owner will query.
LIKELY = {"decision": 0.8, "action": 0.6, "question": 0.6}
SURE = 0.9
_SECONDS = re.compile(r"(?:I(?:'ll)? )?second(?:ed| that| it)?\W*$", re.I)
_WE_ACT = re.compile(r"\b(?:we(?! (?:can|could|had|need|were)\b)|us|let's)\b", re.I)
_OURS = re.compile(r"\b(?:we|us|let's)\b", re.I)
_CONCLUDES = re.compile(r"(?:okay|ok|so|then|right|all ?right|good|fine|great|decision|final)\b", re.I)
_ONLY_NEWS = re.compile(
    r"\bwe(?:'re| are) (?:\w+ly )?(?:asking|planning|looking|hoping|working|trying)\b"
    r"|\b(?:I think we (?:decided|agreed|said)|same thing)\b|^(?:so,? )?we (?:\w+ )?need an? ",
    re.I,
)
_LEAVES_OPEN = re.compile(
    r"\b(?:(?:leave|keep) (?:that|this|it|the)(?: question| one)? open|(?:that|it)(?:'s| is| remains| stays)"
    r" (?:still open|(?:still )?(?:an )?open question)|(?:have to|'ll) come back to (?:that|it)"
    r"|park (?:that|it)|(?:not sure|don't know|no answer|haven't decided|not decided) yet)\b",
    re.I,
)


def find_outcomes(
    sentences: Sequence[Sentence], wanted: range, speakers: Collection[str]
) -> Iterator[tuple[int, Evidence]]:
    """Those among the sentences at `wanted`, with their positions. The others are context."""
    # A reply that went into an earlier sentence's line gets none of its own.
    start = max(0, wanted.start - REPLY_REACH)
    first = max(0, start - LOOK_BACK)
    likelihoods = tagger().outcomes(sentences[first : wanted.stop + LOOK_AHEAD])
    spent: set[Sentence] = set()
    for index in range(start, wanted.stop):
        if sentences[index] in spent:
            continue
        if evidence := _outcome_at(sentences, index, likelihoods[index - first], speakers):
            spent.update(sentence for sentence in evidence.support if adds_little(sentence, evidence.focus))
            if index in wanted:
                yield index, evidence


def _outcome_at(
    sentences: Sequence[Sentence], index: int, likelihoods: Floats, speakers: Collection[str]
) -> Evidence | None:
    if is_ruling(sentences, index):
        return gather("decision", sentences, index)
    if (
        evidence := carried(sentences, index)
        or volunteered(sentences, index)
        or handed_over(sentences, index, speakers)
    ):
        return evidence
    sentence, following = sentences[index], sentences[index + 1 : index + 1 + LOOK_AHEAD]
    if not stems(sentence.gist) and likelihoods.argmax() != OUTCOMES.index("action"):
        return None
    if is_motion(sentence):
        return None
    section = _section(sentence, likelihoods)
    if section == "decision" and (evidence := _decision(sentences, index)):
        return evidence
    if (
        section == "action" or promises(sentence) or is_granted(sentences, index)
    ) and not calls_for_consensus(sentence):
        action = action_at(sentences, index, speakers)
        if is_for_later(action, sure=bool(likelihoods[OUTCOMES.index("action")] >= SURE)):
            return action
    if is_taken_up(sentences, index) and not is_opposed(sentences, index):
        return gather("decision", sentences, index, _assent(sentences, index)[-2:])
    if left := _left_open(sentence, following):
        return gather("question", sentences, index, [left])
    if section == "question" and not _LEAVES_OPEN.search(sentence.text):
        shrug = [later for later in following if tagger().move(later) == Move.DEFER]
        return gather(section, sentences, index, shrug[:1])
    return None


def _section(sentence: Sentence, likelihoods: Floats) -> Section | None:
    section, move = OUTCOMES[1 + int(likelihoods[1:].argmax())], tagger().move(sentence)
    if section is None or 1 - likelihoods[0] < LIKELY[section]:
        return None
    ours = _OURS.search(sentence.text)
    # "We'll hold it on Saturday" is nobody's task.
    if section == "action" and ours and tagger().moves(sentence)[[Move.DECIDE, Move.PROPOSE]].sum() > 0.3:
        return "decision"
    if section == "decision" and tagger().moves(sentence)[Move.ASSIGN] > 0.7:
        return "action"
    if section == "decision" and not ours:
        # However warmly the room agrees, "I'll do it" is a task, and "I've got one" is only news.
        if re.search(r"\bI(?:'ll| will| can|'m going to)\b", sentence.gist):
            return "action"
        if re.match(r"I\b", sentence.gist) and move not in (Move.DECIDE, Move.PROPOSE, Move.POLL):
            return None
    return section


def _decision(sentences: Sequence[Sentence], index: int) -> Evidence | None:
    """None for what only sounds settled: a statement that nobody puts to the room, concludes or answers."""
    sentence, following = sentences[index], replies(sentences, index)
    ours, move = _OURS.search(sentence.text), tagger().move(sentence)
    announced = tagger().moves(sentence)[Move.DECIDE] >= 0.7
    assent = _assent(sentences, index)
    polled = any(
        tagger().move(later) == Move.POLL and not re.search(r"\b(?:correct|true|that right)\b", later.text)
        for later in following[:1]
    )
    if _ONLY_NEWS.search(sentence.text) or (
        not ours and re.match(r"(?:Was|Were|Did|Is|Has) ", sentence.gist)
    ):
        return None
    if not announced and (is_opposed(sentences, index) or is_turned_down(sentences, index)):
        return None
    if announced:
        direct = takewhile(is_bare_answer, following[:3])
        answered = any(later in assent for later in direct)
        stands = bool(_WE_ACT.search(sentence.text) or answered or polled or _CONCLUDES.match(sentence.text))
    elif move in (Move.PROPOSE, Move.POLL, Move.DECIDE, Move.REVERSE):
        stands = bool(assent or ours)
    else:
        stands = bool(assent and (polled or ours)) and move != Move.DEFER
    return gather("decision", sentences, index, () if announced else assent[-2:]) if stands else None


def _assent(sentences: Sequence[Sentence], index: int) -> list[Sentence]:
    """A second only puts a motion to the vote."""
    yeses = (reply for reply in replies(sentences, index) if tagger().move(reply) in ASSENT)
    return [reply for reply in yeses if not _SECONDS.match(reply.gist)]


def _left_open(sentence: Sentence, following: Sequence[Sentence]) -> Sentence | None:
    """The "let's leave that open" that answers it, with nothing of substance in between."""
    # A recogniser often hears a question as a statement, though not as one about the speaker.
    asks = sentence.text.endswith("?")
    could_ask = asks or not re.search(r"\bI\b", sentence.text)
    if (
        could_ask
        and len(stems(sentence.gist)) >= (2 if asks else 3)
        and not _LEAVES_OPEN.search(sentence.text)
    ):
        for later in following[:3]:
            if _LEAVES_OPEN.search(later.text):
                unasked = later.speaker != sentence.speaker and "open" in later.text
                return later if asks or unasked else None
            if len(stems(later.gist)) >= 3 and tagger().move(later) != Move.DEFER:
                break
    return None
