"""Finding decisions, actions and open questions, each with its evidence."""

import re
from collections.abc import Collection, Iterator, Sequence

from moderator.notes.due import due_in
from moderator.notes.events import Section
from moderator.notes.evidence import Evidence, gather
from moderator.notes.moves import TASK_MOVES, Move
from moderator.notes.names import person_given_task
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import LOOK_AHEAD, LOOK_BACK, OUTCOMES, Floats, tagger
from moderator.notes.words import stems

# A wrong decision in the minutes does more harm than a wrong task, which its owner will query.
LIKELY = {"decision": 0.8, "action": 0.6, "question": 0.6}
_ASSENT = (Move.AGREE, Move.COMMIT, Move.NOD, Move.SETTLE)
_OBLIGATION = re.compile(
    r"'ll\b|\b(?:will|can|could|would|should|must|going|gonna|to|please|let|needs?|action|take|me|mine|job)\b",
    re.I,
)
_ANNOUNCED = re.compile(r"\b(?:we(?:'ve| have)? (?:decided|agreed) (?:to|on|that)|decision is)\b", re.I)
_OURS = re.compile(r"\b(?:we|us|let's)\b", re.I)
_ANYBODY = re.compile(r"\b(?:some|any|every)(?:one|body)\b|\bone of us\b", re.I)
_UNCLAIMED = re.compile(rf"{_ANYBODY.pattern}|\b(?:action|needs?|ha(?:s|ve) to|will|going to)\b", re.I)


def find_outcomes(
    sentences: Sequence[Sentence], wanted: range, speakers: Collection[str]
) -> Iterator[tuple[int, Evidence]]:
    """Those among the sentences at `wanted`, with their positions. The others are context."""
    first = max(0, wanted.start - LOOK_BACK)
    likelihoods = tagger().outcomes(sentences[first : wanted.stop + LOOK_AHEAD])
    spent: set[Sentence] = set()
    for index in wanted:
        section = _outcome(sentences[index], likelihoods[index - first])
        if section is None or sentences[index] in spent:
            continue
        following = sentences[index + 1 : index + 1 + LOOK_AHEAD]
        if section == "action":
            evidence = _action(sentences, index, speakers)
            # With no owner and no date, "we should look at that" is a wish.
            if not (evidence.owner or evidence.due or _UNCLAIMED.search(evidence.focus.text)):
                continue
        elif not stems(sentences[index].gist):
            continue
        elif section == "decision":
            proposed = tagger().moves(sentences[index])[Move.DECIDE] < 0.7
            assent = [later for later in following if tagger().move(later) in (Move.AGREE, Move.SETTLE)]
            # Unannounced, unanswered and not about "us", it is only a statement.
            if proposed and not assent and not _OURS.search(sentences[index].text):
                continue
            evidence = gather(section, sentences, index, assent[-2:] if proposed else ())
        else:
            shrug = [later for later in following if tagger().move(later) == Move.DEFER]
            evidence = gather(section, sentences, index, shrug[:1])
        spent.update(sentence for sentence in evidence.support if _adds_little(sentence, evidence.focus))
        yield index, evidence


def _outcome(sentence: Sentence, likelihoods: Floats) -> Section | None:
    best = 1 + int(likelihoods[1:].argmax())
    section, move = OUTCOMES[best], tagger().move(sentence)
    if move == Move.DECIDE and _ANNOUNCED.search(sentence.text):
        return "decision"
    if section is None or 1 - likelihoods[0] < LIKELY[section]:
        return None
    ours = _OURS.search(sentence.text)
    # "We'll hold it on Saturday" is nobody's task.
    if section == "action" and ours and tagger().moves(sentence)[[Move.DECIDE, Move.PROPOSE]].sum() > 0.3:
        section = "decision"
    if section == "decision" and not ours:
        # However warmly the room agrees, "I'll do it" is a task, and "I've got one" is only news.
        if re.match(r"I(?:'ll| will| can|'m going to)\b", sentence.gist):
            section = "action"
        elif re.match(r"I\b", sentence.gist) and move not in (Move.DECIDE, Move.PROPOSE, Move.POLL):
            return None
    doubtful = tagger().moves(sentence)[move] < 0.8 and not _OBLIGATION.search(sentence.text)
    return None if section == "action" and doubtful else section


def _action(sentences: Sequence[Sentence], index: int, speakers: Collection[str]) -> Evidence:
    focus, following = sentences[index], sentences[index + 1 : index + 4]
    moves = tagger().moves(focus)
    move = max(TASK_MOVES, key=lambda task: float(moves[task]))
    named = person_given_task(focus.gist, speakers)
    support = []
    if move == Move.COMMIT and (named not in speakers or re.search(r"\b(?:I|me|my)\b", focus.text, re.I)):
        owner: str | None = focus.speaker
    else:
        replies = (later for later in following if later.speaker != focus.speaker)
        willing = (reply for reply in replies if named not in speakers or reply.speaker == named)
        reply = next((reply for reply in willing if tagger().move(reply) in _ASSENT), None)
        owner = named
        if reply and (named in speakers or _takes_it_on(focus, reply, move)):
            owner = reply.speaker
            support.append(reply)
    due = due_in(focus.text)
    for later in following:
        involved = later.speaker in (owner, focus.speaker) and _adds_little(later, focus)
        if not due and (involved or later in support) and (due := due_in(later.text)):
            support.append(later)
    return gather("action", sentences, index, support, owner, due)


def _takes_it_on(task: Sentence, reply: Sentence, move: Move) -> bool:
    """A "yeah" accepts what was put to "you", but not what was put to anybody or said of a third person."""
    if tagger().move(reply) == Move.COMMIT and _adds_little(reply, task):
        return True
    to_you = move == Move.REQUEST or re.search(r"\byou\b", task.text, re.I)
    return bool(to_you) and not _ANYBODY.search(task.text)


def _adds_little(later: Sentence, focus: Sentence) -> bool:
    undated = later.gist.replace(due_in(later.gist) or "", "")
    return len(set(stems(undated)) - set(stems(focus.text))) <= 1
