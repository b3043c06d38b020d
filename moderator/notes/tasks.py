"""Whether a sentence gives somebody a task for after the meeting, and whose it is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from moderator.notes.clarity import is_garbled, is_housekeeping
from moderator.notes.due import due_in
from moderator.notes.evidence import Evidence, gather
from moderator.notes.moves import TASK_MOVES, Move
from moderator.notes.names import person_given_task
from moderator.notes.points import first_clauses, tidied
from moderator.notes.reported import as_clause
from moderator.notes.sentences import Sentence
from moderator.notes.tagger import tagger
from moderator.notes.words import length, stems, word_set, words

MOST_TASK_WORDS = 32
# How many sentences after a task may still give it a date.
REPLY_REACH = 4
_ASSENT = (Move.AGREE, Move.COMMIT, Move.NOD, Move.SETTLE)
_ANYBODY = re.compile(r"\b(?:some|any|every)(?:one|body)\b|\bone of us\b", re.I)
_UNCLAIMED = re.compile(r"\b(?:we|action|needs?|ha(?:s|ve) to)\b", re.I)
_ADVERBS = r"(?:(?:also|just|then|please|maybe|probably|definitely|go ahead and|go and|try (?:to|and)),? )*"
_TASK = re.compile(
    r"(?:\w'll|\b(?:will|shall|(?:I|we) can|going to|gonna|(?:happy|glad|planning|plan|needs?|ha(?:s|ve)|got"
    r"|ought|(?:are|would) you (?:okay|ok|be able)|(?:I|we) should be able) to|please|should|let me|you to"
    r"|(?<!, )(?:can|could|would|will) you(?=,)|(?:can|could|would|will) (?:you(?!,)|some(?:one|body))"
    rf"|(?-i:[A-Z]\w+) to)),? (?P<task>{_ADVERBS}[a-z][a-z-]*\b.*)",
    re.I,
)
_NEED_THEN_PROMISE = re.compile(r".*\b(?:needs?|ha(?:s|ve)|got) to .*, so (?=I(?:'ll| will) )")
_UNCERTAIN = re.compile(r"\b(?:if|would|suppose|imagine)\b|\?", re.I)
_ASKS = re.compile(r"\b(?:can|could|would|will) you\b", re.I)
_WANTS = re.compile(r"(?:I|we)(?:'d| would)? (?:need|want|like) (?!you|some(?:one|body))", re.I)
# Work that outlasts a meeting. Any other verb needs a date, a yes, or a classifier that is sure.
_ERRANDS = word_set("""
    add amend announce approve archive arrange ask audit book brief buy call cancel chase check circulate
    clarify collect compile complete confirm contact coordinate create deliver deploy distribute document
    draft e-mail email enquire escalate file finalise finalize find finish fix follow forward hire implement
    inform install investigate invite invoice mail merge message migrate negotiate notify nudge order organise
    organize pay phone ping post prepare print proofread publish put raise reach redo refund release remind
    remove renew repair replace report research reschedule reserve review revise rewrite ring schedule send
    set sign sort submit swap test text translate update upload verify write
""")
_ERRAND_PHRASES = re.compile(
    r"let (?!me |you |us )(?:\S+ ){1,4}know|(?:drop|give) (?:\S+ ){1,3}an? (?:line|note|ring|call|nudge)"
    r"|(?:speak|talk) (?:to|with) (?!you|that|this|it\b)|have a word|(?:look|dig) into|come up with"
    r"|get (?:in touch|hold of|back to (?!th))|tell (?!you|us|me)|loop in|touch base",
    re.I,
)
_HANDS_OVER = re.compile(
    r"\b(?:that|this|it)(?: one)?(?:'s| is) (?:yours|(?:one )?(?:for|on|with) you)\b", re.I
)
# The date of something past, of the group's own plan, or of the next meeting.
_ANOTHER_DATE = re.compile(
    r"\b(?:was|were|did|had|went|came|last|ago|(?:I|we|it|that|this|they) \w+[^e]ed"
    r"|we(?: can| could| should| will|'ll)|same time|see you)\b",
    re.I,
)
# What people say around a date without naming any new work.
_MERELY_WHEN = frozenset(
    stems("answer ready done rush hurry huge latest ideally able try aim sorted finished update back fine")
)
_IN_THE_ROOM = re.compile(
    r"(?:start|begin|present|show|explain|read|say|tell you|stop|skip|act|postpone"
    r"|see(?! if| wh)|be(?! \w+ing)|let|hope"
    r"|think|leave|continue|move on|close|wait|assume|repeat|admit|agree|come back|get (?:to|back to th)|draw"
    r"|rub|invite \w+ to (?:discuss|speak|talk)|(?:take|make) (?:the |some )?(?:notes|minutes)|give (?:an|a"
    r" quick) (?:update|overview)|recap|not)\b|.*\b(?:right now|while we|this meeting|before we start"
    r"|note.?taking|in a (?:second|minute|moment)|presentations?|whiteboard|draw)\b",
    re.I,
)
_CALL_FOR_HELP = re.compile(
    r"\b(?:(?:any|some)(?:one|body) (?:\w+ )?(?:wants?|like|willing|able) to|volunteers? to"
    r"|(?:can|could|will) (?:any|some)(?:one|body)|who(?: can| will| wants to| would like to|'s going to)"
    r"|some(?:one|body) (?:(?:needs|has|ought) to|should|had better)|we need (?:some(?:one|body) )?to)"
    rf" {_ADVERBS}(.+)",
    re.I,
)
_VOLUNTEERS = re.compile(
    r"(?:(?:I (?:can|will|could)|I'll|(?:I'm |I am )?happy to)(?: (?:do|take|handle|own|pick)"
    r" (?:it|that|this)(?: one| on| up)?)?|me|leave (?:it|that) (?:with|to) me"
    r"|that(?: one)?'s (?:mine|me))\W*$",
    re.I,
)


def task_verbs(text: str) -> set[str]:
    """The verb of each thing that is promised or asked for."""
    found = _TASK.search(text)
    return {words(_bare(found["task"]))[0], *task_verbs(found["task"])} if found else set()


def _bare(task: str) -> str:
    return re.sub(f"^{_ADVERBS}(?=\\w)", "", task)


def _is_errand(task: str) -> bool:
    bare = _bare(task)
    return re.split(r"[^\w-]", bare)[0].lower() in _ERRANDS or bool(_ERRAND_PHRASES.match(bare))


def promises(sentence: Sentence) -> bool:
    """A task with a date, which counts however the rest of the sentence rambles."""
    found = _TASK.search(sentence.gist)
    if not (found and due_in(sentence.text)) or _UNCERTAIN.search(sentence.text):
        return False
    task, before = found["task"], sentence.gist[: found.start("task")]
    if _is_errand(task):
        return bool(re.search(r"\b(?:I|[Ww]e)(?:'ll| will)\b|[Ll]et me", before))
    return bool(re.search(r"\bI(?:'ll| will) $", before)) and not _IN_THE_ROOM.match(_bare(task))


def is_granted(sentences: Sequence[Sentence], index: int) -> bool:
    """Whether an errand is asked of someone, who at once says yes."""
    request, found = sentences[index], _TASK.search(sentences[index].gist)
    if not (found and _ASKS.search(request.gist[: found.start("task")]) and _is_errand(found["task"])):
        return False
    answers = (reply for reply in sentences[index + 1 : index + 2] if reply.speaker != request.speaker)
    return any(tagger().move(reply) in (Move.AGREE, Move.COMMIT) for reply in answers)


def is_volunteering(sentence: Sentence) -> bool:
    return bool(_VOLUNTEERS.match(sentence.gist))


def is_for_later(action: Evidence, sure: bool) -> bool:
    """People also promise to share a screen or to come back to a point, and wish that things were done."""
    text = tidied(action.focus.gist)
    dated = action.due and action.due.lower() != "today"
    wanted = _ANYBODY.search(text) or (_UNCLAIMED.search(text) and not text.endswith("?"))
    if not (action.owner or wanted):
        return False
    if not (form := _TASK.search(text)):
        if _WANTS.match(text):
            return False
        named = action.owner and person_given_task(text, [action.owner]) == action.owner
        move = tagger().move(action.focus)
        asked = action.support and (move == Move.REQUEST or (named and move == Move.ASSIGN))
        accepted = sure or (named and any(tagger().move(reply) != Move.NOD for reply in action.support))
        personal = re.search(r"\b(?:I|me|we|you)\b", text, re.I) or action.owner != action.focus.speaker
        return bool(personal and not _IN_THE_ROOM.match(text) and (dated or (asked and accepted)))
    task, bare = form["task"], _bare(form["task"])
    if re.match("need (?!to )", bare) or (not dated and _is_for_now(bare)):
        return False
    if action.due:
        return True
    if _lost_its_object(task, action):
        return False
    full = sure and len(stems(task)) > 2
    if _is_errand(task):
        return bool(action.owner or _ANYBODY.search(text) or full)
    return bool(full and (action.owner == action.focus.speaker or action.support or _ANYBODY.search(text)))


def _is_for_now(task: str) -> bool:
    # In "go through the list and chase them", it is the last part that tells.
    last = task.rpartition(" and ")[2].replace("I'll ", "")
    return bool(_IN_THE_ROOM.match(task) or is_housekeeping(last)) and not _ERRAND_PHRASES.match(task)


def _lost_its_object(task: str, action: Evidence) -> bool:
    """Whether "I'll ask them" points at nothing that a reader could make out."""
    if re.match(r"\w+ (?:him|her)\W*$|(?:\w+ ){1,3}(?:some|a few) (?:people|folks)\W*$", task):
        return True
    points = re.match(r"(?:\w+ ){1,3}(?:it|them|that|this)\b", task) and len(stems(task)) < 5
    return bool(
        points and any(is_garbled(said.text) or length(said.text) > 30 for said in action.context[-1:])
    )


def task_wording(sentence: Sentence) -> str | None:
    """What follows "Ana will", in the speaker's words, if those name the task and set no condition."""
    text = _NEED_THEN_PROMISE.sub("", tidied(sentence.gist))
    if not (found := _TASK.search(text)) or re.search(
        r"\b(?:if|unless|once|when)\b", text[: found.start()], re.I
    ):
        return None
    return _worded(found["task"])


def _worded(task: str) -> str | None:
    task = re.sub(r"^(?:(?:also|just|then|please),? )+|,? please(?=\W*$)", "", first_clauses(task))
    task = re.sub(r",? and (?:let you (?:all )?know|get back to you)(?=\W*$)", "", task)
    unclear = re.match(r"(?:\S+ ){1,3}(?:it|them|that|those|this|him|her)\b", task) or re.search(
        r"\b(?:you|your|I|me)\b|…|—", task
    )
    return None if unclear or length(task) > MOST_TASK_WORDS else as_clause(task) or None


def volunteered(sentences: Sequence[Sentence], index: int) -> Evidence | None:
    """For a bare "I can": the task that was just offered to anybody."""
    reply = sentences[index]
    if not is_volunteering(reply):
        return None
    for call in reversed(sentences[max(0, index - 2) : index]):
        found = _CALL_FOR_HELP.search(tidied(call.gist))
        if found and call.speaker != reply.speaker and (_is_errand(found[1]) or not _is_for_now(found[1])):
            when = _date_given(sentences[index + 1 : index + 3], call, (reply.speaker, call.speaker))
            due = due_in(call.text) or (due_in(when.text) if when else None)
            evidence = Evidence("action", reply, (), (call, when) if when else (call,), reply.speaker, due)
            return replace(evidence, wording=wording) if (wording := _worded(found[1])) else None
    return None


def handed_over(sentences: Sequence[Sentence], index: int, speakers: Collection[str]) -> Evidence | None:
    """For "Ana, that one's yours": what was just said to need doing, if Ana takes it."""
    if not _HANDS_OVER.search(sentences[index].text):
        return None
    action = action_at(sentences, index, speakers)
    taken = action.owner in speakers and action.support and action.context
    return replace(action, context=action.context[-1:]) if taken else None


def action_at(sentences: Sequence[Sentence], index: int, speakers: Collection[str]) -> Evidence:
    focus, following = sentences[index], sentences[index + 1 : index + 4]
    moves = tagger().moves(focus)
    move = max(TASK_MOVES, key=lambda task: float(moves[task]))
    named = person_given_task(focus.gist, speakers)
    # In "we'll announce that Orion will close", Orion is given no task.
    form = _TASK.search(focus.gist)
    if (
        named not in speakers
        and form
        and re.search(r"\b(?:I|[Ww]e)(?:'ll| will),? $", focus.gist[: form.start("task")])
    ):
        named = None
    support = []
    offered = move == Move.COMMIT or re.match("Let me |I'll |I will |I'm going to ", focus.gist)
    own = re.search(r"\b(?:I|me|my)\b", focus.text, re.I)
    theirs = named in speakers or (named and re.match(rf"{re.escape(named)} will ", focus.gist))
    if offered and (own or not (theirs or re.search(r"\byou\b", focus.text, re.I))):
        owner: str | None = focus.speaker
    else:
        replies = (later for later in following if later.speaker != focus.speaker)
        willing = (reply for reply in replies if named not in speakers or reply.speaker == named)
        reply = next((reply for reply in willing if tagger().move(reply) in _ASSENT), None)
        owner = named
        if reply and (named in speakers or _takes_it_on(focus, reply, move)):
            owner = reply.speaker
            support.append(reply)
    due = _due_of(focus.gist)
    if not due and (
        when := _date_given(sentences[index + 1 : index + 1 + REPLY_REACH], focus, (owner, focus.speaker))
    ):
        due = due_in(when.text)
        support.append(when)
    due = due or next((due_in(reply.text) for reply in support), None)
    return gather("action", sentences, index, support, owner, due)


def _date_given(
    following: Sequence[Sentence], task: Sentence, people: Collection[str | None]
) -> Sentence | None:
    """What one of `people` goes on to say that gives `task` a date, and no more."""
    dated = (later for later in following if later.speaker in people and due_in(later.text))
    bare = (later for later in dated if adds_little(later, task) and not _ANOTHER_DATE.search(later.text))
    return next(bare, None)


def _due_of(text: str) -> str | None:
    """A long sentence has other dates too. The task's is the nearest after its verb, or just before it."""
    if not (found := _TASK.search(text)):
        return due_in(text)
    before = text[: found.start("task")]
    return (
        due_in(first_clauses(found["task"])) or due_in(found["task"]) or due_in(before.rpartition(" so ")[2])
    )


def _takes_it_on(task: Sentence, reply: Sentence, move: Move) -> bool:
    """A "yeah" accepts what was put to "you", but not what was put to anybody or said of a third person."""
    if is_volunteering(reply) or (tagger().move(reply) == Move.COMMIT and adds_little(reply, task)):
        return True
    to_you = move == Move.REQUEST or re.search(r"\byou\b", task.text, re.I)
    return bool(_ASKS.search(task.text) or (to_you and not _ANYBODY.search(task.text)))


def adds_little(later: Sentence, focus: Sentence) -> bool:
    undated = later.gist.replace(due_in(later.gist) or "", "")
    return len(set(stems(undated)) - set(stems(focus.text)) - _MERELY_WHEN) <= 1
