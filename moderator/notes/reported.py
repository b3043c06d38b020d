"""Reported speech by rule. It keeps the speaker's words in their order, so it cannot garble them."""

import re

from moderator.notes.clarity import is_fragment
from moderator.notes.fluency import is_common_word
from moderator.notes.words import FUNCTION_WORDS, word_set

# How a sentence opens, and the verb that reports it. The opening goes, and its hedge lives on in the verb.
_REPORTS = {
    r"(?:I (?:\w+ly |do |just |also |still )?(?:think|feel|believe|guess|suppose|reckon)|I(?:'d| would) say"
    r"|(?:my|our) (?:view|opinion|feeling|sense) is|in my (?:view|opinion)(?=,))(?: that| like"
    r"|,)? ": "thought",
    r"I(?:'d| would)? (?:suggest|propose|recommend)(?: that|,)? (?=we |you |the )": "suggested",
    r"(?:I(?:'m| am) (?:\w+ )?(?:concerned|worried)|my (?:\w+ )?(?:concern|worry) is) that ": "was concerned",
    r"we said (?:that )?(?=the |we )": "recalled",
    r"(?=(?:maybe |perhaps )?we (?:should|could|ought)\b)": "suggested",
    r"(?=(?:the|our) (?:\w+ )?(?:reason|idea|goal|aim|motivation|point)\b|.* because )": "explained",
    r"(?=(?:the|one|another) (?:\w+ )?(?:problem|issue|risk|downside|catch)\b)": "pointed out",
    r"(?=we(?:'ve| have| had)? (?:\w+ )?(?:\w{2,}[^e]ed|found|got|ran|saw|sent|made)\b)": "reported",
}
# "I" cannot become "he" or "she", since nobody knows which, so it goes only where the name can stand for it.
_OWN_VERBS = {
    "'m": "is",
    " am": "is",
    "'ve": "has",
    " have": "has",
    "'d": "would",
    " don't": "does not",
    " do not": "does not",
} | {
    f" {verb}": f"{verb}s"
    for verb in word_set("want need prefer support like agree expect hope assume know suggest propose")
}
_OWN_VERB = re.compile(
    rf"I({'|'.join(_OWN_VERBS)}| (?:\w{{2,}}[^e]ed|was|would|found|saw|sent|made|got|went|had)) (?=\w)"
)
_SECOND_STATEMENT = re.compile(r"(?:,| and| but| so) (?:it|that|there|the|we|they)\b")
_YOU = re.compile(r"\byour?\b", re.I)
_ANYONE_AT_ALL = re.compile(r"\b(?:(?:if|when|unless|once) you|you (?:can|could|would|get|end up))\b", re.I)
_I = re.compile(r"\b(?:I|[Mm]e|[Mm]y|myself|(?<!the )(?<!a )mine)\b(?![-./]\w)")
_OURS = {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_WE = re.compile(rf"\b(?!(?-i:US)\b)(?:{'|'.join(_OURS)})\b(?![-./]\w)", re.I)
_WRITTEN_OUT = {
    r"\bcan't": "cannot",
    r"\bwon't": "will not",
    r"(?<=\w)n't": " not",
    r"'ll\b": " will",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'d\b(?= (?:better|been|already|\w+[^e]ed)\b)": " had",
    r"'d\b": " would",
    r"\b(it|that|there|what)'s(?= (?:\w+ )?(?:been|got|had)\b)": r"\1 has",
    r"\b(it|that|there|what)'s(?! (?:\w+ly )?\w+(?:ed|en|ne)\b)": r"\1 is",
    r"\bgonna\b": "going to",
    r"\bwanna\b": "want to",
    r"(?<!\w)'cause\b": "because",
}
_PAST = {
    "is": "was",
    "are": "were",
    "will": "would",
    "can": "could",
    "cannot": "could not",
    "has": "had",
    "have": "had",
}
_PRESENT = re.compile(rf"\b(?:{'|'.join(_PAST)})\b")
_KEEPS_ITS_FORM = re.compile(
    r"\b(?:to|will|would|can|cannot|could|should|must|may|might|do|does|did|a|the)"
    r"(?: not| \w+ly| also| just)? $"
)
_ASIDE = re.compile(r",? I (?:think|guess|believe|suppose)(?:,|(?=\.$))|(?<=, )I (?:think|guess) (?:that )?")
_AFTERTHOUGHT = re.compile(r", (?:then|though)(?=[,.?!]|$)|,? anyway(?=[.?!]?$)")
_NOT_A_STATEMENT = re.compile(r"[?…]|\.\.\.|\b(?:let's|let me|please|thanks?|sorry)\b|^which\b", re.I)


def reported(point: str) -> str | None:
    """What follows the speaker's name, such as "said that they cannot open"; or None if it must be quoted."""
    if _NOT_A_STATEMENT.search(point) or (_YOU.search(point) and not _ANYONE_AT_ALL.search(point)):
        return None
    openings = ((re.match(pattern, point, re.I), verb) for pattern, verb in _REPORTS.items())
    start, verb = next(((found.end(), verb) for found, verb in openings if found), (0, "said"))
    claim = point[start:] if start else uncapitalised(point)
    if is_fragment(claim):
        return None
    # A hedge deep in a sentence is about only part of it, and so cannot become the verb.
    if (aside := _ASIDE.search(claim)) and (
        verb == "thought" or not re.search(",| and ", claim[: aside.start()])
    ):
        claim, verb = _ASIDE.sub(" ", claim), "thought"
    if not start and (own := _OWN_VERB.match(point)):
        # A second statement would read as a fact, not as something said.
        rest = "" if _SECOND_STATEMENT.search(point) else as_clause(point[own.end() :])
        return f"{_OWN_VERBS.get(own[1], own[1].strip())} {rest}" if rest else None
    return f"{verb} that {claim}" if (claim := as_clause(claim)) else None


def as_clause(said: str) -> str:
    """In the third person, ready to follow other words. Empty if the reader could not tell who is meant."""
    if _I.search(said) or (_WE.search(said) and re.search(r"\b(?:they|their)\b", said, re.I)):
        return ""
    text = _WE.sub(lambda own: _OURS[own[0].lower()], " ".join(said.split()))
    for short, full in _WRITTEN_OUT.items():
        text = re.sub(short, full, text)
    text = re.sub(r"\s+([,.])(?!\w)", r"\1", _AFTERTHOUGHT.sub("", text)).rstrip(".,;:!?… ")
    return text and f"{text}."


def in_the_past(report: str) -> str:
    """As an account of talk that is over: "said that the roof was sound"."""
    return _PRESENT.sub(
        lambda verb: verb[0] if _KEEPS_ITS_FORM.search(report[: verb.start()]) else _PAST[verb[0]], report
    )


def uncapitalised(text: str) -> str:
    """A capital stays where it may belong to a name."""
    first = re.match(r"(?!I\b)[A-Z][a-z]*\b(?=( [A-Z][a-z]| \d)?)", text)
    common = (
        first
        and (not first[1] or first[0].lower() in FUNCTION_WORDS)
        and (is_common_word(first[0]) or re.search(r"\w{3}(?:al|t|e|b)ly$", first[0]))
    )
    return text[0].lower() + text[1:] if common else text
