"""What the room makes of an idea. Its answers are told more surely than the idea itself is."""

import re
from collections.abc import Sequence
from itertools import takewhile

from moderator.notes.clarity import is_garbled, is_housekeeping
from moderator.notes.moves import Move
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import LOOK_AHEAD, tagger
from moderator.notes.tasks import is_volunteering
from moderator.notes.words import length, stems

ASSENT = (Move.AGREE, Move.SETTLE)
MOST_IDEA_WORDS = 30
_NEW_MATTER = (Move.PROPOSE, Move.DECIDE, Move.REVERSE)
_SUGGESTS = re.compile(r"\b(?:could|should|let's|maybe|suggest|propose|rather|option)\b|\?", re.I)
_FOR_US_TO_DO = re.compile(
    r"(?:^|, |\bthink )(?:we(?:'ll| will| won't| can| should|'re (?:not )?\w+ing)|let's|(?:should|shall) we)"
    r" (?!(?:not )?(?:be|have|see|need|know|talk|discuss|come|get to|go to|start|move on)\b)",
    re.I,
)
_AGREES = re.compile(
    r"\b(?:agreed?|settled|decided|sounds good|works for me|fine (?:by|with) me"
    r"|(?:good|great) (?:idea|call|plan)|do (?:it|that)|go for (?:it|that)|definitely|deal)\W*$",
    re.I,
)
_THEN_WE = re.compile(
    r"(?:(?:okay|ok|right|all ?right|fine|well|so|oh),? )?(?:then|in that case),? we\b", re.I
)
_TAKES_UP = re.compile(r"(?:yeah|yes|okay|ok|fine|sure|all ?right),? let's ", re.I)
_RETRACTS = re.compile(
    r"\b(?:change of plan|(?:forget|scrap|scratch|ignore) (?:that|what)\b|take (?:that|it) back)", re.I
)
_RUNNING_ORDER = re.compile(
    r"\b(?:first|next|now|later)\W*$|\bdo (?:it|that|this) now|\bthe (?:\w+ )?(?:bit|items?|topics?|poll)\b",
    re.I,
)
_ANY_OBJECTION = re.compile(r"any(?:one|body)? (?:objections?|against|opposed|disagree)\b.{0,12}\?", re.I)


def replies(sentences: Sequence[Sentence], index: int) -> list[Sentence]:
    """What follows it, up to someone else's proposal, ruling or offer, which any later "yes" belongs to."""

    def answers(later: Sentence) -> bool:
        new_matter = tagger().move(later) in _NEW_MATTER and len(stems(later.gist)) >= 3
        return later.speaker == sentences[index].speaker or not (new_matter or is_volunteering(later))

    return list(takewhile(answers, sentences[index + 1 : index + 1 + LOOK_AHEAD]))


def is_bare_answer(reply: Sentence) -> bool:
    return len(stems(reply.gist)) < 3 or tagger().move(reply) in ASSENT


def is_turned_down(sentences: Sequence[Sentence], index: int) -> bool:
    """Whether it is an idea, and the first answer to it is a no."""
    idea = sentences[index]
    suggested = _SUGGESTS.search(idea.text) and tagger().move(idea) == Move.PROPOSE
    return bool(suggested) and _first_answer(sentences, index, ASSENT) == Move.REJECT


def is_taken_up(sentences: Sequence[Sentence], index: int) -> bool:
    """A decision can have the very words of a report or a passing idea. Then only its place tells."""
    said = sentences[index].gist
    if not stems(said) or length(said) > MOST_IDEA_WORDS or is_garbled(said):
        return False
    if is_housekeeping(said) or _RUNNING_ORDER.search(said):
        return False
    return _is_ratified(sentences, index) or _concludes(sentences, index)


def _is_ratified(sentences: Sequence[Sentence], index: int) -> bool:
    """Whether it is a course of action that is answered with more than a "yeah"."""
    idea, following = sentences[index], replies(sentences, index)
    # The answers are to the last thing of substance that was said.
    direct = list(takewhile(is_bare_answer, following))
    moves = [tagger().move(reply) for reply in direct]
    if len(stems(idea.gist)) < 2 or Move.REJECT in moves or Move.DEFER in moves:
        return False
    if direct and direct[0].speaker == idea.speaker and _ANY_OBJECTION.match(direct[0].gist):
        return not idea.text.endswith("?") and not set(moves).isdisjoint(ASSENT)
    if not (_FOR_US_TO_DO.search(idea.gist) or tagger().moves(idea)[[Move.PROPOSE, Move.DECIDE]].sum() > 0.6):
        return False
    yeses = [reply for reply, move in zip(direct, moves, strict=True) if move in ASSENT]
    return any(reply.speaker != idea.speaker and _AGREES.search(reply.text) for reply in yeses)


def _concludes(sentences: Sequence[Sentence], index: int) -> bool:
    """Whether it closes an exchange, or takes the place of something taken back, and is let stand."""
    sentence, before = sentences[index], sentences[max(0, index - 2) : index]
    others = [said for said in before if said.speaker != sentence.speaker]
    if sentence.text.endswith("?"):
        return False
    if _TAKES_UP.match(sentence.text):
        named = (idea for idea in others if set(stems(idea.text)) & set(stems(sentence.gist)))
        return any(tagger().move(idea) == Move.PROPOSE for idea in named)
    own = [said for said in (*before[-1:], sentence) if said not in others]
    final = (others and _THEN_WE.match(sentence.text)) or any(_RETRACTS.search(said.text) for said in own)
    full = len(stems(_RETRACTS.sub("", sentence.gist))) >= 2
    return bool(final and full) and _first_answer(sentences, index, (*ASSENT, Move.NOD)) not in (
        None,
        Move.REJECT,
    )


def _first_answer(sentences: Sequence[Sentence], index: int, yeses: Sequence[Move]) -> Move | None:
    others = (reply for reply in replies(sentences, index) if reply.speaker != sentences[index].speaker)
    return next((move for move in map(tagger().move, others) if move in (*yeses, Move.REJECT)), None)
