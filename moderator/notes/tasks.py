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
from moderator.notes.words import length, stems, word_set

MOST_TASK_WORDS = 32
_ASSENT = (Move.AGREE, Move.COMMIT, Move.NOD, Move.SETTLE)
_ANYBODY = re.compile(r"\b(?:some|any|every)(?:one|body)\b|\bone of us\b", re.I)
_UNCLAIMED = re.compile(r"\b(?:we|action|needs?|ha(?:s|ve) to)\b", re.I)
_ADVERBS = r"(?:(?:also|just|then|please|maybe|probably|definitely|go ahead and|go and|try (?:to|and)),? )*"
_TASK = re.compile(
    r"(?:\w'll|\b(?:will|shall|(?:I|we) can|going to|gonna|(?:happy|planning|plan|needs?|ha(?:s|ve)|got) to"
    r"|(?:can|could|would|will) (?:you|some(?:one|body))|please|should|let me|you to|(?-i:[A-Z]\w+) to)),? "
    rf"(?P<task>{_ADVERBS}(?P<verb>[a-z-]+)\b.*)",
    re.I,
)
# Work that outlasts a meeting. Any other verb needs a date, a yes, or a classifier that is sure.
_ERRANDS = word_set("""
    add announce arrange ask book buy call cancel chase check circulate clarify collect compile confirm
    contact coordinate create deploy distribute document draft e-mail email file finalise finalize find
    finish fix follow forward implement inform investigate invite mail merge message notify order organise
    organize pay phone ping post prepare print publish put raise reach refund release remind renew report
    research reschedule review revise ring schedule send set sign submit test update upload verify write
""")
_IN_THE_ROOM = re.compile(
    r"(?:start|begin|present|show|explain|read|say|tell you|stop|skip|act|postpone|see|be(?! \w+ing)|let|hope"
    r"|think|leave|continue|move on|close|wait|assume|repeat|admit|agree|come back|get (?:to|back to th)|draw"
    r"|rub|invite \w+ to (?:discuss|speak|talk)|(?:take|make) (?:the |some )?(?:notes|minutes)|give (?:an|a"
    r" quick) (?:update|overview)|recap|not)\b|.*\b(?:right now|while we|this meeting|before we start"
    r"|note.?taking|in a (?:second|minute|moment)|presentations?|whiteboard|draw)\b",
    re.I,
)
_CALL_FOR_HELP = re.compile(
    r"\b(?:(?:any|some)(?:one|body) (?:\w+ )?(?:wants?|like|willing|able) to|volunteers? to"
    rf"|(?:can|could|will) (?:any|some)(?:one|body)|who (?:can|will|wants to|would like to)) {_ADVERBS}(.+)",
    re.I,
)
_VOLUNTEERS = re.compile(
    r"(?:I (?:can|will|could)|I'll|(?:I'm |I am )?happy to)(?: (?:do|take) (?:it|that))?\W*$|me\W*$", re.I
)


def promises(sentence: Sentence) -> bool:
    """An errand with a date, which counts however the rest of the sentence rambles."""
    found = _TASK.search(sentence.gist)
    return bool(
        found
        and re.search(r"\b(?:I|[Ww]e)(?:'ll| will)\b", sentence.gist[: found.start("task")])
        and found["verb"] in _ERRANDS
        and due_in(sentence.text)
        and not re.search(r"\b(?:if|would|suppose|imagine)\b|\?", sentence.text, re.I)
    )


def is_for_later(action: Evidence, sure: bool) -> bool:
    """People also promise to share a screen or to come back to a point, and wish that things were done."""
    text = tidied(action.focus.gist)
    dated = action.due and action.due.lower() != "today"
    wanted = _ANYBODY.search(text) or (_UNCLAIMED.search(text) and not text.endswith("?"))
    if not (action.owner or wanted):
        return False
    if not (form := _TASK.search(text)):
        asked = action.support and tagger().move(action.focus) == Move.REQUEST
        personal = re.search(r"\b(?:I|me|we|you)\b", text, re.I) or action.owner != action.focus.speaker
        return bool(personal and not _IN_THE_ROOM.match(text) and (dated or (sure and asked)))
    task, verb = form["task"], form["verb"].lower()
    if not dated and (_IN_THE_ROOM.match(re.sub(f"^{_ADVERBS}", "", task)) or is_housekeeping(task)):
        return False
    if action.due:
        return True
    if _lost_its_object(task, action):
        return False
    full = sure and len(stems(task)) > 2
    if verb in _ERRANDS:
        return bool(action.owner or _ANYBODY.search(text) or full)
    return bool(full and (action.owner == action.focus.speaker or action.support or _ANYBODY.search(text)))


def _lost_its_object(task: str, action: Evidence) -> bool:
    """Whether "I'll ask them" points at nothing that a reader could make out."""
    if re.match(r"\w+ (?:him|her)\W*$", task):
        return True
    points = re.match(r"(?:\w+ ){1,3}(?:it|them|that|this)\b", task) and len(stems(task)) < 5
    return bool(
        points and any(is_garbled(said.text) or length(said.text) > 30 for said in action.context[-1:])
    )


def task_wording(sentence: Sentence) -> str | None:
    """What follows "Ana will", in the speaker's words, if those name the task and set no condition."""
    text = tidied(sentence.gist)
    if not (found := _TASK.search(text)) or re.search(
        r"\b(?:if|unless|once|when)\b", text[: found.start()], re.I
    ):
        return None
    return _worded(found["task"])


def _worded(task: str) -> str | None:
    task = re.sub(r"^(?:(?:also|just|then|please),? )+|,? please(?=\W*$)", "", first_clauses(task))
    unclear = re.match(r"(?:\S+ ){1,3}(?:it|them|that|those|this|him|her)\b", task) or re.search(
        r"\b(?:you|your|I|me)\b|…|—", task
    )
    return None if unclear or length(task) > MOST_TASK_WORDS else as_clause(task) or None


def volunteered(sentences: Sequence[Sentence], index: int) -> Evidence | None:
    """For a bare "I can": the task that was just offered to anybody."""
    reply = sentences[index]
    if not _VOLUNTEERS.match(reply.gist):
        return None
    for call in reversed(sentences[max(0, index - 2) : index]):
        found = _CALL_FOR_HELP.search(tidied(call.gist))
        if found and call.speaker != reply.speaker and found[1].partition(" ")[0] in _ERRANDS:
            evidence = Evidence("action", reply, (), (call,), reply.speaker, due_in(call.text))
            return replace(evidence, wording=wording) if (wording := _worded(found[1])) else None
    return None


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
    own = re.search(r"\b(?:I|me|my)\b", focus.text, re.I)
    if move == Move.COMMIT and (own or not (named in speakers or re.search(r"\byou\b", focus.text, re.I))):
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
    for later in following:
        involved = later.speaker in (owner, focus.speaker) and adds_little(later, focus)
        if not due and (involved or later in support) and (due := due_in(later.text)):
            support.append(later)
    return gather("action", sentences, index, support, owner, due)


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
    if tagger().move(reply) == Move.COMMIT and adds_little(reply, task):
        return True
    to_you = move == Move.REQUEST or re.search(r"\byou\b", task.text, re.I)
    return bool(to_you) and not _ANYBODY.search(task.text)


def adds_little(later: Sentence, focus: Sentence) -> bool:
    undated = later.gist.replace(due_in(later.gist) or "", "")
    return len(set(stems(undated)) - set(stems(focus.text))) <= 1
