"""What a new decision or action does to the earlier ones: it may repeat, replace or answer them."""

import re
from collections.abc import Sequence

from moderator.inference.text_encoders import inference
from moderator.meeting import Meeting
from moderator.notes.due import amended_date, names_a_date
from moderator.notes.events import Line
from moderator.notes.evidence import Evidence, gather, has_pronoun_object, key_of
from moderator.notes.excerpts import excerpt
from moderator.notes.likeness import likeness
from moderator.notes.moves import Move
from moderator.notes.prompt import claim_of
from moderator.notes.sentences import Sentence
from moderator.notes.subjects import subject_of_line
from moderator.notes.tagger import tagger
from moderator.notes.words import length, stems

# A line is compared with this many others, so that its cost does not grow with the meeting.
MOST_COMPARED = 60
SAME_BREATH = 45.0
RELATED = 0.35
_IN_PLACE_OF = re.compile(
    r"\b(?:instead\b(?! of)|after all|make that\b|forget|scrap|scratch|revers\w+|change of plan)"
    r"|^no, (?:okay|ok|wait|actually|fine),|^(?:oh|ah), (?:well, )?(?:in that case|then)|^okay, make it ",
    re.I,
)
_CHALLENGES = re.compile(
    r"\b(?:problem|snag|push back|hang on|hold on|wait,|only thing|not possible|won't work|can't|cannot)",
    re.I,
)


def takes_back(sentence: Sentence, decides: bool) -> bool:
    return bool(
        tagger().moves(sentence)[Move.REVERSE] > 0.5 or (decides and _IN_PLACE_OF.search(sentence.text))
    )


def reversed_decision(
    meeting: Meeting, sentences: Sequence[Sentence], index: int, replaced: bool
) -> Line | None:
    """The decision that `sentences[index]` takes back, judged by the talk around it.

    Unless a new decision follows, "forget it" more often drops a passing idea, so it must name its object.
    """
    sentence = sentences[index]
    close = " ".join(near.gist for near in sentences[index : index + (3 if replaced else 1)])
    around = sentences[max(0, index - 8) : index + 4]

    def fit(line: Line) -> float:
        if not replaced:
            return likeness(claim_of(line), close)
        # Any decision is like the talk that it was part of, so only what came after it counts.
        wide = " ".join(near.gist for near in around if near.key > (key_of(line.id) or near.key))
        said = " ".join(meeting.turns[turn].text for turn in line.turns if turn in meeting.turns)
        # A long cue is about many things, of which the decision is one.
        said = said if length(said) <= 80 else claim_of(line)
        shared = sum(len(set(stems(claim_of(line))) & set(stems(near))) for near in (close, wide))
        same_item = line.item is not None and line.item == meeting.agenda.item_at(sentence.start)
        just_now = sentence.start - time_of(line, meeting) < 2 * SAME_BREATH
        alike = max(likeness(claim_of(line), close), likeness(said, wide))
        # Being the latest decision is not enough, once talk has moved on from it.
        if not shared and alike < RELATED and max(line.turns, default=0) < sentence.turns[0] - 2:
            return 0.0
        return alike + 0.08 * (min(shared, 4) - 1) + 0.08 * same_item + 0.15 * just_now

    decisions = meeting.notes.section("decision")[-MOST_COMPARED:]
    earlier = [line for line in decisions if (key_of(line.id) or sentence.key) < sentence.key]
    best = max(earlier, key=fit, default=None)
    return best if best and fit(best) >= 0.42 else None


def amendment(meeting: Meeting, sentence: Sentence) -> tuple[Line, Evidence] | None:
    """For "make that Monday": the latest decision or task with a date, and the evidence for its new line."""
    if not (date := amended_date(sentence.text)):
        return None
    lines = [*meeting.notes.section("decision"), *meeting.notes.section("action")]
    keys = {key: line for line in lines if (key := key_of(line.id)) and (line.due or names_a_date(line.text))}
    # An amendment that is being corrected finds its own line, which cites the first date's turn.
    if not (key := max((key for key in keys if key <= sentence.key), default=None)):
        return None
    old = keys[key]
    cited = (said for said in excerpt(meeting, old.turns).sentences if said.turns[0] in old.turns)
    first = [said for said in cited if said.key < sentence.key and names_a_date(said.text)][-1:]
    due = date if old.section == "action" else None
    return old, gather(old.section, [*first, sentence], len(first), owner=old.owner, due=due)


def reconciled(meeting: Meeting, new: Line, overrules: bool = False) -> list[Line] | None:
    """The lines that `new` puts an end to, or None if it adds nothing to them.

    One that `overrules`, as after "I take that back", is no repeat, however like an earlier line it is.
    """
    ended = []
    for old in meeting.notes.section(new.section)[-MOST_COMPARED:]:
        if old.id == new.id or subject_of_line(old) != subject_of_line(new):
            continue
        alike = likeness(claim_of(old), claim_of(new))
        later_by = time_of(new, meeting) - time_of(old, meeting)
        same_breath = abs(later_by) <= SAME_BREATH
        if same_breath and new.section == "decision" and not overrules and _says_no_more(new, old):
            return None
        if new.section == "decision" and alike >= RELATED and _was_challenged(old, new, meeting):
            ended.append(old)
            continue
        if new.section == "action" and old.owner and new.owner and old.owner != new.owner and alike < 0.85:
            continue
        if new.owner and new.due and (old.owner, old.due) == (new.owner, new.due) and not same_breath:
            alike += 0.15
        if alike < (0.55 if same_breath else 0.6):
            continue
        changed = new.section == "decision" and (
            overrules or inference(claim_of(old), claim_of(new))[1] > 0.7
        )
        if not changed and not same_breath and alike < 0.7:
            continue
        if later_by < 0 or not (changed or _improves(new, old, same_breath)):
            return None
        ended.append(old)
    if new.section == "decision":
        questions = meeting.notes.section("question")[-MOST_COMPARED:]
        ended += [old for old in questions if likeness(claim_of(old), claim_of(new)) >= 0.6]
    return ended


def _was_challenged(old: Line, new: Line, meeting: Meeting) -> bool:
    """Whether a difficulty was raised with `old`, and `new` then settles the same matter afresh."""
    soon = 0 < time_of(new, meeting) - time_of(old, meeting) <= 2 * SAME_BREATH
    if not soon or old.item != new.item or set(stems(claim_of(old))).isdisjoint(stems(claim_of(new))):
        return False
    between = map(meeting.turns.get, range(max(old.turns, default=0) + 1, min(new.turns, default=0)))
    return any(_CHALLENGES.search(turn.text) for turn in between if turn)


def _says_no_more(new: Line, old: Line) -> bool:
    fresh, earlier = claim_of(new), claim_of(old)
    denies = [bool(re.search(r"\bno[t ]|n't", claim)) for claim in (fresh, earlier)]
    return set(stems(fresh)) < set(stems(earlier)) and denies[0] == denies[1]


def is_recorded(evidence: Evidence, meeting: Meeting) -> bool:
    """Whether a closing word only confirms what was taken down when it was asked for."""
    only_confirms = has_pronoun_object(evidence.focus) and len(stems(evidence.focus.gist)) <= 1
    if evidence.section != "decision" or not (evidence.wording or only_confirms):
        return False
    keys = (key_of(line.id) for line in meeting.notes.section("decision")[-MOST_COMPARED:])
    return any(key and evidence.sentences[0].key <= key <= evidence.focus.key for key in keys)


def _improves(new: Line, old: Line, same_breath: bool) -> bool:
    """A ruling beats the proposal just before it, and a task beats one that lacks its owner or date."""
    if new.section == "action":
        return new.owner not in (None, old.owner) or new.due not in (None, old.due)
    return same_breath


def time_of(line: Line, meeting: Meeting) -> float:
    """When the sentence that the line is about was said, to the nearest turn."""
    focus = key_of(line.id)
    turns = (meeting.turns.get(turn) for turn in (*(focus or ())[:1], *line.turns))
    return next((turn.start for turn in turns if turn), line.at)
