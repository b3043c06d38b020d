"""The point of a spoken sentence: its best run of clauses, without the padding of speech."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from moderator.notes.words import FUNCTION_WORDS, length, stems, word_set, words

LONG_POINT = 28
_CAN_END = word_set(
    "it them now well out up off already again too much more all us own over down do only one"
)

_PADDING = re.compile(
    r"(?:^|,) ?(?:yeah|yes|okay|right|like|you know|say|well|of course|in fact|for reference|indeed|again|by the way"
    r"|to be honest|for what it's worth|as (?:I|we|you) (?:said|mentioned|can see|know))(?:,|(?=[.?!]))"
    r"|(?<!not )(?<!n't )(?<!\ba )(?<!\ban )(?:, )?\b(?:basically|actually|obviously|essentially|honestly"
    r"|literally|personally|yeah|yea)\b,?"
    r"|\b(?:(?<=is )|(?<='s )|(?<=are )|(?<='re )|(?<=was )|(?<=we )|(?<=I )|(?<=it )|(?<=to )|(?<=can )"
    r"|(?<=be )|(?<=just )|(?<=and ))(?:kind|sort) of\b,?"
    r"|\b(?:(?<=is )|(?<='s )|(?<=are ))like(?= (?:a|an|the|really|very|\d))",
    re.I,
)
_PREAMBLE = re.compile(
    r"^(?:(?:and|but|also|then|well|yes|however|so(?! (?:that|far|many|much|long)\b))\b,? "
    r"|(?:now|no|plus|right)(?:,| (?=(?:I|we|you|it|the|this|there|if)\b)) ?"
    r"|(?:just )?to (?:be clear|clarify|recap|summari[sz]e|add to that)(?:,| that) "
    r"|I (?:just |also |do )?(?:want(?:ed)?|would like|'d like) to (?:just |also |quickly )?"
    r"(?:add|say|mention|note|flag|point out|highlight|clarify|emphasi[sz]e)(?:,| that) "
    r"|it(?:'s| is) (?:also )?worth (?:noting|mentioning|saying)(?:,| that) "
    r"|(?:the|one) (?:other |only |last )?(?:thing|comment) (?:I [\w' ]{2,24} )?is(?:,| that) )+",
    re.I,
)
# Captions put a comma wherever a speaker draws breath.
_BREATH = re.compile(
    r"\b(the|an?|of|for|from|with|at|into|to|and|but|or|because|if|my|our|your|their|we|I|they|is|are|was"
    r"|were|be|have|has|had|will|would|should|could|can|some|more|very|not|still|worth|about|\w+'(?:ll|re|ve|s)),(?! (?:and|but|so"
    r"|or|then|which|because|if|however|for example)\b)"
)
_SUBJECT = r"(?:I|we|you|they|it|there|the|this|that|these|those|my|our|an?|if|then|some|most|all|now)\b"
# What follows one of these can be dropped, or can stand alone. A "but" changes what comes before it.
_JOINT = re.compile(
    rf";\s*|[.?] (?=[a-z])|, (?=(?:and|so|but) (?!that is)|which [^,]*$)|(?<!\bthe)(?<!,) (?=(?:and|but) {_SUBJECT}"
    rf" (?:\w+ )?(?:is|are|was|were|have|has|will|would|can|could|should|need|think|do|don't)\b"
    rf"|(?:and|but|so) (?:I|we|it|there|that|they)'|(?:and|but|so) (?:I|we) )"
)
_FRAMES_THE_REST = re.compile(
    r"\b(?:if|unless|when|whenever|once|suppose|imagine|assum\w+|say|says|said|saying|whether|either|between"
    r"|both|given|wonder\w*|doubt|n't (?:think|know|believe)|not sure)\b",
    re.I,
)

_CONDITION = re.compile(r"\b(?:if|unless|when|once)\b", re.I)

_VAGUE_START = re.compile(
    r"(?:I (?:\w+ )?(?:think|guess|feel|believe|know)(?: that| like)?,? |(?:maybe|hopefully|probably),? )?"
    r"(?:it(?!(?:'s| is| would be| will be| might be| seems) (?:\w+ ){1,3}(?:to|that) | seems (?:like|that)"
    r"| (?:looks|sounds|feels) like| makes sense to| turn(?:s|ed) out)|they|he|she|those|these|its|their"
    r"|that|this(?! (?:proposal|PR|change|project|week|month|year|quarter|release|sprint|plan|bill)\b)"
    r"|which|one(?= is|,)|the (?:other|first|second|third|last|same) (?:one|is)|otherwise|here)\b",
    re.I,
)
_NO_SUBJECT = re.compile(
    r"(?:(?:or|because|'cause|than|like|such as|especially|not|just|even|of|to|about|is|are|was|were|do|does"
    r"|did|can|could|would|should|will|have|has|how|why|who|where|whether|let's|let|please|make|use|see"
    r"|get|go|take|put|keep|say|try|look)\b(?!')|(?:if|when|once|since|given|as|while|although|even)\b[^,]*$"
    r"|(?:from|within|with|for|by|in|on|at|\w+ly|\w+ing)\b[^,]*, (?:and|or|which|\w+ing)\b"
    r"|what (?![\w' ]+ (?:is|was)\b))",
    re.I,
)
_SUBJECT_LATE = re.compile(r"(?:\w{2,}ing|from|within|with|for|by|in|on|at|as)\b(?!.{0,40}(?:,| we\b))", re.I)
_FINITE = re.compile(
    r"\b(?:is|are|was|were|has|have|had|will|would|can|cannot|could|should|must|may|might|do|does|did"
    r"|\w{3,}ed|\w+n't)\b|'(?:s|re|ve|ll|d|m)\b|\b(?:I|we|they|you) \w|\b\w{3,}s (?:the|an?|to|that|\d)",
    re.I,
)
_VAGUE = re.compile(
    r"\b(?:things?|stuff|something|somehow|whatever|whatnot|here|like|(?:kind|sort) of|those|these|they|them"
    r"|he|she|him|(?:this|that|the other|the (?:first|second|last)) one|I (?:guess|don't know|dunno|mean)"
    r"|you(?:r|rs)?|this(?= is|[,.]| \w+ly)|that(?=[,.])|that's|et cetera|so on|okay|oh|well,)(?!\w)",
    re.I,
)
_GARBLED = re.compile(
    r"…|\.\.\.|—|--|\?.|\. [a-z]|\(\w+\?\)|\bsorry\b|\d, \d, \d|\b(?:the|an?|our|my) (?:the|an?|we|I|it|is|and|of|to)\b"
    r"|\b(?:I|we)(?:'\w+)? (?:I|we|it's|the|there)\b|\b(?:is|are|was) (?:is|are|was|wasn't)\b"
    r"|\b(\w+n't) \w+ \1|\b(\w+) \2\b|\b(?:and|but|so) (?:if|when|every time)\b[^,]*$|\b(?:is|was) to (?:for|in|on)\b"
    r"|(?<=[a-z,] )(?:The|We|It|And|But|So|That|This|If|You|There|To|For|In|Is|What)\b"
)
_HOUSEKEEPING = re.compile(
    r"\b(?:agenda|slides?|screen|queue|the chat|(?:this|the|today's) (?:call|presentation|talk)|thanks?|hello"
    r"|welcome|congrat\w+|next (?:up|item|topic)|move on|(?:talk|chat|speak)(?:ing)? (?:\w+,? ){0,3}about|discuss (?:this|that|it)"
    r"|go (?:through|over)|(?:hand|turn) (?:it )?over|hear me|my name|look(?:ing)? forward|note.?tak\w+"
    r"|(?:any|more|other) (?:questions|comments|thoughts)|(?:give|share) (?:\w+ ){1,2}(?:context|overview"
    r"|update)|to (?:present|discuss|recap|ask|check in)|I(?:'ll| will|'m going to|'m gonna)|let me"
    r"|bring up|examples|like to (?:mention|say)|at the (?:top|bottom)|(?:my|a|the|your) question|curious|wondering|(?:you|I) (?:said|mentioned|mean))\b",
    re.I,
)


def tidied(text: str) -> str:
    """Words are only taken out, and none that a fact depends on."""
    text = _BREATH.sub(r"\1", " ".join(_PADDING.sub(" ", _PADDING.sub(" ", text)).split()))
    text = re.sub(r"\s+([,.?!])(?!\w)", r"\1", re.sub(r",(?=[,.?!])", "", text)).strip(", ")
    return _PREAMBLE.sub("", text) or text


@lru_cache(maxsize=2048)
def point_of(text: str) -> str:
    """All of `text`, unless a part of it is clearer."""
    whole = tidied(text) or text
    best = max(_runs(whole), key=lambda run: clarity(run) * (length(run) / length(whole)) ** 0.25)
    return best[0].upper() + best[1:]


def _runs(text: str) -> Iterator[str]:
    yield text
    joints = [(joint.start(), joint.end()) for joint in _JOINT.finditer(text)]
    if text.endswith("?"):
        return
    for start in (0, *(end for before, end in joints if not _FRAMES_THE_REST.search(text[:before]))):
        stops = [
            stop
            for stop, rest in joints
            if stop > start
            and not re.search(r"\bbut\b", text[rest:])
            and not _CONDITION.search(text[start:stop])
        ]
        for run in (*(f"{text[start:stop]}." for stop in stops), text[start:]):
            if (run := _PREAMBLE.sub("", run)) and stems(run):
                yield run


def first_clauses(text: str) -> str:
    """Up to where a new statement begins, if what comes before is full enough and is not then qualified."""
    for joint in _JOINT.finditer(text):
        rest = text[joint.end() :]
        if len(stems(text[: joint.start()])) >= 3 and re.match(rf"(?:and|so) {_SUBJECT}|which ", rest):
            return text[: joint.start()]
    return text


def points_back(text: str) -> bool:
    return bool(_VAGUE_START.match(text))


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
        + 4 * bool(_NO_SUBJECT.match(text) or not _FINITE.search(text))
        + 1.5 * bool(_SUBJECT_LATE.match(text))
        + 3 * broken_off
        + 3 * text.endswith("?")
        + 3 * len(_GARBLED.findall(text))
        + 3 * len(_HOUSEKEEPING.findall(text))
        + 0.9 * len(_VAGUE.findall(text))
        + 0.8 * len(re.findall(r"\b(?:I|me|my)\b(?! think)", text[1:]))
        + 0.5 * len(re.findall(r"\bit\b", " ".join(said[:8])))
        + 0.6 * (len(pairs) - len(set(pairs)))
        + 0.5 * max(0, text.count(",") - 2)
        + max(0, len(said) - LONG_POINT) / 7
        + 0.7 * max(0, 6 - len(set(content)))
    )
    return math.exp(-0.35 * flaws)
