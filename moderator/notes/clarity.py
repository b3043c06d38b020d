"""How well a spoken sentence reads by itself, and the ways in which one fails to."""

import math
import re
from functools import lru_cache
from itertools import pairwise

from moderator.notes.words import FUNCTION_WORDS, stems, word_set, words

LONG_POINT = 28
_CAN_END = word_set(
    "it them now well out up off already again too much more all us own over down do only one"
)

_VAGUE_START = re.compile(
    r"(?:I (?:\w+ )?(?:think|guess|feel|believe|know)(?: that| like)?,? |(?:maybe|hopefully|probably),? )?"
    r"(?:it(?!(?:'s| is| would be| will be| might be| seems) (?!an? |similar)(?:\w+ ){1,3}(?:to|that) "
    r"| seems (?:like|that)| (?:looks|sounds|feels) like| makes sense to| turn(?:s|ed) out)|they|he|she"
    r"|those|these|its|their|that|this(?! (?:proposal|PR|change|project|week|month|year|quarter|release"
    r"|sprint|plan|bill)\b)|which|one(?= is|,)|the (?:other|first|second|third|last|same) (?:one|is)"
    r"|otherwise|here|mine|hers|theirs|(?:most|some|all|half|each|none|one|both) of (?:that|it|those"
    r"|them))\b",
    re.I,
)
_VAGUE_AFTER_A_PHRASE = re.compile(r"[^,]{0,40}, (?:it|this|that|they)(?: (?:is|will|would|\w+s)\b|'s)")
_NO_SUBJECT = re.compile(
    r"(?:(?:or|so that|because|'cause|than|like|such as|especially|not|just|even|of|to|about|is|are|was|were"
    r"|do|does|did|can|could|would|should|will|have|has|how|why|who|where|whether|let's|let|please|make|use"
    r"|see|get|go|take|introduce|add|still|discuss|put|keep|say|try|look)\b(?!')|(?:if|when|once|since|given"
    r"|as|while|although|even)\b(?!.{20,} (?:then|(?:we|they|it) (?:should|will|would)) )(?:[^,]*$"
    r"|.*, and [^,]*$)|(?:from|within|with|for|by|in|on|at|\w+ly|\w+ing)\b[^,]*, (?:and|or|which|\w+ing)\b"
    r"|what (?![\w' ]+ (?:is|was)\b))",
    re.I,
)
_SUBJECT_LATE = re.compile(r"(?:\w{2,}ing|from|within|with|for|by|in|on|at|as)\b(?!.{0,40}(?:,| we\b))", re.I)
_FINITE = re.compile(
    r"\b(?:is|are|was|were|has|have|had|will|would|can|cannot|could|should|must|may|might|do|does|did"
    r"|\w{3,}ed|\w+n't)\b|'(?:s|re|ve|ll|d|m)\b|\b(?:I|we|they|you) \w|\b\w{3,}s (?:(?:the|an?|that)\b|\d)"
    r"|\b(?:seem|need|want|look|come|go|try|tri)e?s?\b|\b(?:went|came|took|gave|got|made|fell|rose|grew|ran"
    r"|lost|won|sold|bought|brought|broke|began|kept|met|paid|spent|sent|told|found|says|said|costs|takes"
    r"|stays|moves|gets|becomes|ends|starts|expires|runs|makes|means|falls|allows|closes|opens)\b",
    re.I,
)
_VAGUE = re.compile(
    r"\b(?:things?|stuff|something|somehow|whatever|whatnot|here|like|(?:kind|sort) of|those|these|they|them"
    r"|he|she|him|(?:this|that|the \w+) ones?(?! (?:hundred|thousand|million))"
    r"|I (?:guess|don't know|dunno|mean)"
    r"|you(?:r|rs)?|this(?= is|[,.]| \w+ly)|that(?=[,.])|that's|et cetera|so on|okay|oh|well,)(?!\w)",
    re.I,
)
_GARBLED = re.compile(
    r"…|\.\.\.|—|--|\?.|\. [a-z]|^[^\x22]*\x22[^\x22]*$|\(\w+\?\)|\bsorry\b|\d, \d, \d|\b(?:the|an?|our"
    r"|my) (?:the|an?|we|I|it|is|and|of|to)\b|\b(?:I|we)(?:'\w+)? (?:I|we|it's|the|there)\b|\b(?:is|are"
    r"|was) (?:is|are|was|wasn't)\b|\b(\w+n't) \w+ \1|\b(\w+) \2\b|\b(?:and|but|so) (?:if|when"
    r"|every time)\b[^,]*$|\b(?:is|was) to (?:for|in|on)\b|(?<=[a-z,] )(?:The|We|It|And|But|So|That|This|If"
    r"|You|There|To|For|In|Is|What)\b"
)
_HOUSEKEEPING = re.compile(
    r"\b(?:agenda|slides?|screen|queue|the chat|is next|next is"
    r"|(?:on|in|of|for) (?:this|the|today's) (?:call"
    r"|presentation|talk)|thanks?|hello|welcome|congrat\w+|next (?:up|item|topic)|move on|(?:talk|chat"
    r"|speak)(?:ing)? (?:\w+,? ){0,3}about|discuss (?:this|that|it)|go (?:through|over)|(?:hand"
    r"|turn) (?:it )?over|hear me|my name|look(?:ing)? forward|note.?tak\w+|(?:any|more|other) (?:questions"
    r"|comments|thoughts)|(?:give|share) (?:\w+ ){1,2}(?:context|overview|update)|to (?:present|discuss"
    r"|recap|ask|check in)|I(?:'ll| will|'m going to|'m gonna)|let me|bring up|examples|like to (?:mention"
    r"|say)|at the (?:top|bottom)|(?:my|a|the|your) question|curious|wondering|(?:you|I) (?:said|mentioned"
    r"|mean))\b",
    re.I,
)


def points_back(text: str) -> bool:
    return bool(_VAGUE_START.match(text))


def is_fragment(text: str) -> bool:
    return bool(_NO_SUBJECT.match(text) or not _FINITE.search(text))


def is_garbled(text: str) -> bool:
    return bool(_GARBLED.search(text))


def is_housekeeping(text: str) -> bool:
    """Whether it is about running the meeting."""
    return bool(_HOUSEKEEPING.search(text))


@lru_cache(maxsize=4096)
def clarity(text: str) -> float:
    """From 0 to 1: how well it would read, by itself, to someone who was not there."""
    said, content = words(text), stems(text)
    pairs = list(pairwise(said))
    broken_off = not said or text[-1] not in ".!" or said[-1] in FUNCTION_WORDS - _CAN_END
    flaws = (
        3.5 * points_back(text)
        + 4 * is_fragment(text)
        + 1.5 * bool(_SUBJECT_LATE.match(text))
        + 3 * broken_off
        + 3 * text.endswith("?")
        + 3 * len(_GARBLED.findall(text))
        + 3 * len(_HOUSEKEEPING.findall(text))
        + 0.9 * len(_VAGUE.findall(text))
        + 0.8 * len(re.findall(r"\b(?:I|me|my)\b(?! think)", text[1:]))
        + 1.5 * bool(_VAGUE_AFTER_A_PHRASE.match(text))
        + 0.5 * len(re.findall(r"\bit\b", " ".join(said[:8])))
        + 0.6 * (len(pairs) - len(set(pairs)))
        + 0.5 * max(0, text.count(",") - 2)
        + max(0, len(said) - LONG_POINT) / 7
        + 0.7 * max(0, 6 - len(set(content)))
    )
    return math.exp(-0.35 * flaws)
