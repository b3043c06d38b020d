"""The check on a written line, after ConFiT's kinds of error. It reads only what the line cites."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal

from moderator.inference.text_encoders import inference
from moderator.notes.due import amended_date, due_in
from moderator.notes.evidence import Evidence
from moderator.notes.prompt import opening
from moderator.notes.sentences import Sentence
from moderator.notes.swaps import has_swapped_word
from moderator.notes.tasks import task_verbs
from moderator.notes.words import FUNCTION_WORDS, REPORTING_STEMS, stem, stems, word_set, words

Fault = Literal["form", "person", "number", "date", "object", "negation", "tense", "modality", "inference"]

LEAST_ENTAILMENT = 0.7
LEAST_IN_ORDER = 0.8
LEAST_OF_A_CLAUSE = 0.6
_NUMBERS = word_set("""
    zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand
    million billion half
""")
_DATES = word_set("""
    monday tuesday wednesday thursday friday saturday sunday today tonight tomorrow yesterday january february
    march april june july august september october november december
""")
# Stems that a writer may put in place of these words.
_SYNONYMS = {"below": "under", "elsewher": "somewhere else", "approxim": "about|roughly", "due": "because"}
_NEGATION = re.compile(r"\b(?:not|never|nobody|nothing|none|cannot|without|neither|no(?![,.]))\b|n't\b", re.I)
_WHY_NOT = re.compile(r"\b(?:why (?:don't|not)|no (?:objection|opposition)|not hearing)", re.I)
_HEDGES = word_set("might may maybe perhaps possibly probably could would if unless")
_HEDGED_REPORTS = word_set("suggested proposed thought asked wondered guessed whether felt")
_FUTURE = re.compile(r"\b(?:will|won't|going to|gonna|shall)\b|'ll\b", re.I)
_CLAUSE_END = re.compile(r"[,;…—] ?| (?:but|so|because|which|if|when) ")
_REPORT = re.compile(r"^\W*(?:\w+ ){0,2}?(?:that) |^\W*(?:said|explained|reported) ")
# A note reports what was said: it must not read as a task, nor keep the "you" of a question.
_PROMISE = re.compile(r"will |would |asked (?!whether|if|about|how|what|why|wh)|asked .*\byou\b")
_TO_SOMEONE = re.compile(
    r"\b(call|ring|phone|ask|tell|e-?mail|chase|(?:give|offer|pay)(?= \w+ an? )) (?:them|him|her)\b"
)
_PRONOUN = re.compile(r"\b(?:it|them|they|their|that|th[eo]se|this|one|he|she|him|his|her|there)\b", re.I)
_UNRESOLVED = re.compile(
    r"^(?:to |that )?(?:\w+ ){1,3}(?:it|them|that|this|those)"
    r"(?:\W*$| (?:to|by|on|in|up|out|over|for|and|with|today|tomorrow|before|after|again)\b)"
)


def fault_in(line: str, evidence: Evidence, cited: Sequence[Sentence]) -> Fault | None:
    """The first thing wrong with `line`. The cheap tests come first, and the model last."""
    return next(_faults(line, evidence, cited), None)


def fault_in_copy(line: str, evidence: Evidence, cited: Sequence[Sentence]) -> Fault | None:
    """For a line that was made by rule, which can only drop or shift words: that it adds and moves none."""
    claim = line.removeprefix(opening(evidence))
    said = " ".join(sentence.text for sentence in cited)
    content = [word for word in stems(claim) if word not in REPORTING_STEMS]
    if not content or _shuffled(content, said, least=1.0):
        return "object"
    return "negation" if _NEGATION.search(claim) and not _NEGATION.search(said) else None


def _faults(line: str, evidence: Evidence, cited: Sequence[Sentence]) -> Iterator[Fault]:
    if not line.startswith(opening(evidence)):
        yield "person"
    claim = line.removeprefix(opening(evidence)).strip()
    said = " ".join(sentence.text for sentence in cited)
    speakers = " ".join(sentence.speaker for sentence in cited)
    content = [word for word in stems(claim) if word not in REPORTING_STEMS]
    content = [word for word in content if not re.search(_SYNONYMS.get(word, "(?!)"), said)]
    misshapen = _PROMISE.match(claim) if evidence.section == "note" else _UNRESOLVED.match(claim)
    if not content or misshapen or _malformed(claim, said):
        yield "form"
    for word in set(words(claim)) - set(words(f"{said} {speakers}")):
        if word in _DATES:
            yield "date"
        if _is_number(word) or word == "one":
            yield "number"
    if _moves_a_number(claim, said) or set(re.findall("[$£€%]", claim)) - set(said):
        yield "number"
    if (new_date := amended_date(evidence.focus.text)) and (
        amended_date(claim)
        or _DATES.intersection(words(claim)) - set(words(new_date))
        or new_date not in claim
    ):
        yield "date"
    if evidence.due and (due := due_in(claim)) and not set(stems(due)) & set(stems(evidence.due)):
        yield "date"
    # Whom "them" stands for in "I'll ring them" cannot be told from the words, and a guess is often wrong.
    contact = _TO_SOMEONE.search(evidence.focus.text)
    if contact and f"{contact[1]} " in claim and contact[0] not in claim:
        yield "person"
    if _wrong_person(claim, evidence, content, f"{said} {speakers}"):
        yield "person"
    if not set(content) <= set(stems(f"{said} {speakers}")):
        yield "object"
    if _spliced(content, evidence.focus.gist) or (evidence.section == "note" and _shuffled(content, said)):
        yield "object"
    if evidence.section != "note" and not new_date and _borrows_too_much(content, evidence):
        yield "object"
    if evidence.section == "decision" and _fused(claim, evidence.focus.gist):
        yield "object"
    if evidence.section == "action" and _is_another_task(claim, evidence):
        yield "object"
    if not new_date and has_swapped_word(claim, said):
        yield "object"
    if _wrong_polarity(claim, evidence, said):
        yield "negation"
    if _wrong_tense(claim if evidence.section != "action" else f"will {claim}", evidence, said):
        yield "tense"
    if _loses_a_condition(claim, evidence.focus.gist) or (
        evidence.section == "note" and _wrong_modality(claim, evidence.focus.gist, said)
    ):
        yield "modality"
    # A changed date contradicts the first one, as it should.
    if not new_date and not _follows(claim, evidence, cited):
        yield "inference"


def _is_number(word: str) -> bool:
    return word in _NUMBERS or word[0].isdigit()


def _malformed(claim: str, said: str) -> bool:
    repeats = Counter(pairwise(stems(claim))) - Counter(pairwise(stems(said)))
    once_too_often = any(list(pairwise(stems(claim))).count(pair) > 1 for pair in repeats)
    return once_too_often or bool(re.search(r"<unk>|\[|^that,|[^.?!]$", claim))


def _spliced(content: list[str], focus: str) -> bool:
    """Scraps of two clauses make a claim that neither made."""
    clauses = [set(stems(clause)) - REPORTING_STEMS for clause in _CLAUSE_END.split(focus)]
    used = [
        len(clause.intersection(content)) / len(clause)
        for clause in clauses
        if clause.intersection(content).difference(*(other for other in clauses if other is not clause))
    ]
    return len(used) > 1 and min(used) < LEAST_OF_A_CLAUSE


def _borrows_too_much(content: list[str], evidence: Evidence) -> bool:
    """Context is there to say what a pronoun stands for, so each pronoun may take one phrase from it."""
    own = {word for said in (evidence.focus, *evidence.support) for word in stems(said.text)}
    phrases = sum(borrowed for borrowed, _ in groupby(word not in own for word in content))
    return phrases > max(1, len(_PRONOUN.findall(evidence.focus.text)))


def _fused(claim: str, focus: str) -> bool:
    """Whether two statements that were joined by "and" have been run into one."""
    first, _, second = (set(stems(part)) for part in focus.partition(", and "))
    used = set(stems(claim))
    return bool(used & (first - second) and used & (second - first)) and not re.search(r",|\band\b", claim)


def _is_another_task(claim: str, evidence: Evidence) -> bool:
    """Whether the verb of what was promised is gone. "I'll do it" has none to keep."""
    verbs = {verb for said in (evidence.focus, *evidence.support) for verb in task_verbs(said.gist)}
    telling = task_verbs(evidence.focus.gist) - FUNCTION_WORDS - {"take"}
    return bool(telling) and verbs.isdisjoint(words(claim))


def _shuffled(content: list[str], said: str, least: float = LEAST_IN_ORDER) -> bool:
    """The same words in another order can say something else."""
    spoken = stems(said)
    common = [0] * (len(spoken) + 1)
    for word in content:
        before = common.copy()
        for place, other in enumerate(spoken):
            common[place + 1] = before[place] + 1 if word == other else max(before[place + 1], common[place])
    return common[-1] < least * len(content)


def _amounts(text: str) -> list[tuple[str, set[str]]]:
    """Each whole number, such as "nine thousand", with the content words around it."""
    content = [word for word in words(text) if _is_number(word) or stems(word)]
    found = []
    for numeric, run in groupby(range(len(content)), key=lambda place: _is_number(content[place])):
        first, *_, last = list(run) * 2
        if numeric:
            around = content[max(0, first - 3) : first] + content[last + 1 : last + 2]
            found.append((" ".join(content[first : last + 1]), set(map(stem, around))))
    return found


def _moves_a_number(claim: str, said: str) -> bool:
    """Whether a number was cut short, or put where another one belongs."""
    spoken = _amounts(said)
    for amount, around in _amounts(claim):
        own = [len(around & near) for other, near in spoken if other == amount]
        if not own or any(len(around & near) > max(own) + 1 for _, near in spoken):
            return True
    return False


def _wrong_person(claim: str, evidence: Evidence, content: list[str], said: str) -> bool:
    spoken = set(words(said))
    names = set(words(" ".join(re.findall(r"\b[A-Z]\w+", claim))))
    if any(name not in spoken and f"{name}'s" not in spoken for name in names):
        return True
    # Nobody knows who "I" is in minutes, nor whether a speaker is "he" or "she".
    pronouns = {word.partition("'")[0] for word in words(claim)}
    if pronouns & {"i", "me", "my", "mine"} or (pronouns & {"he", "she", "his", "her", "him"}) - {
        w.partition("'")[0] for w in spoken
    }:
        return True
    if evidence.section == "action" and not evidence.owner and re.search(r"\bevery(?:one|body)", said, re.I):
        return True
    # A line made from the context alone puts someone else's words in this speaker's mouth.
    own = set(stems(amended_date(evidence.focus.gist) or evidence.focus.gist)) - REPORTING_STEMS
    least = 0.5 * len(set(content)) if evidence.section == "note" else len(own) > 2
    return len(own.intersection(content)) < least


def _negated(text: str) -> set[str]:
    """The first content word after each negation, within its clause."""
    clauses = (re.split(r"[,.;?]", text[found.end() :])[0] for found in _NEGATION.finditer(text))
    return {word for clause in clauses for word in stems(clause)[:1]}


def _near_a_negation(text: str) -> set[str]:
    clauses = re.split(r"[,.;?]", text)
    return {word for clause in clauses if _NEGATION.search(clause) for word in stems(clause)}


def _wrong_polarity(claim: str, evidence: Evidence, said: str) -> bool:
    if _NEGATION.search(claim):
        # A "not" elsewhere in the talk is no licence to deny what was asked for.
        affirmed = _negated(claim).intersection(stems(said)) - _near_a_negation(said)
        return not _NEGATION.search(said) or bool(affirmed)
    if (
        re.search(r"n't (?:really )?(?:think|believe)|not sure", evidence.focus.gist)
        and "doubted" not in claim
    ):
        return evidence.section == "note"
    if evidence.section == "decision" and _NEGATION.search(evidence.focus.gist.split(",")[0]):
        return not _WHY_NOT.search(evidence.focus.gist)
    denied = _negated(evidence.focus.gist)
    content = stems(evidence.focus.gist)
    suggestion = _WHY_NOT.search(evidence.focus.gist)
    return not suggestion and any(word in stems(claim) and content.count(word) == 1 for word in denied)


def _wrong_tense(claim: str, evidence: Evidence, said: str) -> bool:
    def to_come(text: str) -> set[str]:
        return {word for found in _FUTURE.finditer(text) for word in words(text[found.end() :])[:1]}

    def past(text: str) -> set[str]:
        return {stem(word) for word in words(text) if word.endswith("ed")}

    spoken = set(words(said))
    if evidence.section == "note" and _FUTURE.search(claim) and not _FUTURE.search(said):
        return True
    if any(stem(verb) in past(said) and verb not in spoken for verb in to_come(claim)):
        return True
    promised = {stem(verb) for verb in to_come(evidence.focus.gist)} - REPORTING_STEMS
    return bool(promised & past(claim) - past(said)) and not re.search(r"\b(?:will|would|be)\b", claim)


def _loses_a_condition(claim: str, focus: str) -> bool:
    """Whether it takes what followed an "if", and leaves the "if"."""
    before, *after = re.split(r"(?:^|[,;] |\b(?:and|but|so|that) )if\b", focus, maxsplit=1, flags=re.I)
    taken = set(stems(claim)).intersection(stems("".join(after))).difference(stems(before))
    return bool(taken) and not {"if", "whether", "unless", "provided"}.intersection(words(claim))


def _wrong_modality(claim: str, focus: str, said: str) -> bool:
    written = set(words(claim))
    if "must" in written and not re.search(r"\b(?:must|ha(?:ve|s) to|got to|needs? to)\b", said):
        return True
    if written & (_HEDGES | _HEDGED_REPORTS):
        return False
    content = set(stems(claim))
    for clause in re.split(r"[,;]| but | and | so ", focus):
        used = content.intersection(stems(clause))
        if _HEDGES.intersection(words(clause)) and len(used) >= max(1, len(set(stems(clause))) / 2):
            return True
    return False


def _follows(claim: str, evidence: Evidence, cited: Sequence[Sentence]) -> bool:
    """A small model cannot follow who "I" is, so both sides are put in the speaker's own voice."""
    premise = " ".join(sentence.gist for sentence in cited)
    if evidence.section != "note":
        # Nor does it see that a request and a "yes" make a promise, so here it may only object.
        bare = re.sub(r"^(?:to|that|whether) ", "", claim)
        subject = "We will " if evidence.section == "action" or claim.startswith("to ") else ""
        return evidence.section == "question" or inference(premise, subject + bare)[1] < 0.5
    bare = _REPORT.sub("", claim)
    voiced = bare if bare != claim else f"I {claim}"
    if not re.search(r"\b(?:they|their)\b", premise, re.I):
        voiced = re.sub(r"\btheir\b", "our", re.sub(r"\bthey\b", "we", voiced))
    return inference(premise, voiced[0].upper() + voiced[1:])[0] >= LEAST_ENTAILMENT
