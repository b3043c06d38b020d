"""The point of a spoken sentence: its best run of clauses, without the padding of speech."""

import re
from collections.abc import Iterator
from functools import lru_cache

from moderator.notes.clarity import clarity
from moderator.notes.words import length, stems

_PADDING = re.compile(
    r"(?:^|,) ?(?:yeah|yes|okay|right|like|you know|say|well|of course|in fact|for reference|indeed|again"
    r"|by the way|to be honest|for what it's worth|as (?:I|we|you) (?:said|mentioned|can see|know))(?:,"
    r"|(?=[.?!]))|(?<!not )(?<!n't )(?<!\ba )(?<!\ban )(?:, )?\b(?:basically|actually|obviously|essentially"
    r"|honestly|literally|personally|yeah|yea)\b,?"
    r"|\b(?:(?<=is )|(?<='s )|(?<=are )|(?<='re )|(?<=was )|(?<=we )|(?<=I )|(?<=it )|(?<=to )|(?<=can )"
    r"|(?<=be )|(?<=just )|(?<=and ))(?:kind|sort) of\b,?"
    r"|\b(?:(?<=is )|(?<='s )|(?<=are ))like(?= really| very)",
    re.I,
)
_PREAMBLE = re.compile(
    r"^(?:(?:and|but|also|then|yes|however(?=,)|well(?! over| under)|so(?! (?:that|far|many|much"
    r"|long)\b))\b,? |(?:now|no|plus|right)(?:,| (?=(?:I|we|you|it|the|this|there|if)\b)) ?"
    r"|(?:the |one )?(?:\w+ ){1,2}(?:thing|bit|part|news), (?=(?:the|we|our|I) )"
    r"|(?:number \w+|first(?:ly)?|second(?:ly)?|third(?:ly)?|finally|in general), "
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
    r"|were|be|have|has|had|will|would|should|could|can|some|more|very|not|still|worth|about|\w+'(?:ll|re|ve"
    r"|s)),(?! (?:and|but|so|or|then|which|because|if|however|for example)\b)"
)
_SUBJECT = r"(?:I|we|you|they|it|there|the|this|that|these|those|my|our|an?|if|then|some|most|all|now)\b"
# What follows one of these can be dropped, or can stand alone. A "but" changes what comes before it.
_JOINT = re.compile(
    rf";\s*|[.?] (?=[a-z])|, (?=(?:and|so|but) (?!that is)|which [^,]*$)|(?<!\bthe)(?<!,) (?=(?:and"
    rf"|but) {_SUBJECT} (?:\w+ )?(?:is|are|was|were|have|has|will|would|can|could|should|need|think|do"
    rf"|don't)\b|(?:and|but|so) (?:I|we|it|there|that|they)'|(?:and|but|so) (?:I|we) )"
)
_FRAMES_THE_REST = re.compile(
    r"\b(?:if|unless|when|whenever|once|suppose|imagine|assum\w+|say|says|said|saying|whether|either|between"
    r"|both|given|wonder\w*|doubt|n't (?:think|know|believe)|not sure)\b",
    re.I,
)

_CONDITION = re.compile(r"\b(?:if|unless|when|once)\b", re.I)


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
