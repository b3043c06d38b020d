"""Telling people's names from other short phrases."""

import re

LONGEST_NAME = 80

_PARTICLES = {"al", "and", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "el", "la", "le", "ten"}
_PARTICLES |= {"ter", "und", "van", "von", "y", "zu"}
_AFFILIATION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]| \| .*")
_NOT_IN_A_NAME = re.compile(r"[!?;:=<>{}“”•]|^[^\w@+]|[^\W\d]{5}\.$")


def _name_words(text: str) -> list[str]:
    if len(text) > LONGEST_NAME:
        return []
    name = _AFFILIATION.sub("", text).strip()
    return [] if _NOT_IN_A_NAME.search(name) else name.split()


def could_be_name(text: str) -> bool:
    """Also true of screen names and phone numbers, such as "tim's iPad", so it needs other evidence."""
    return 0 < len(_name_words(text)) <= 5


def looks_like_name(text: str) -> bool:
    """Capitalised as a name is: "Ada", "Chris de Almeida", "Okoro, Ben (Finance)", "Speaker 2"."""
    words = [word for word in _name_words(text) if word not in _PARTICLES]
    if not 0 < len(words) <= 5 or not words[0][0].isalpha():
        return False
    return not any(word[0].islower() and word[1:2] not in ("'", "’") for word in words)


ATTENDANCE = (
    r"(?:(?:required|optional|meeting|expected|list of) )?(?:attendees?|participants?|invitees)(?: list)?"
    r"|attendance|(?:members )?present|in attendance|attending|invited|guests|speakers|people"
    r"|teilnehmer(?:innen)?|teilnehmende|anwesend|asistentes|participantes|présents|deelnemers"
)
# The labels of a document's header, as in "Date: 3 May". Nobody is called any of these.
HEADER_FIELD = (
    rf"{ATTENDANCE}|absent|apologies|regrets|when|where|place|venue|room|subject|title|topic|purpose"
    r"|objectives?|(?:(?:meeting|utc|start|end) )?(?:dates?|times?|duration|location|name|title)(?: ?(?:/|&"
    r"|and) ?times?)?|meeting(?: (?:id|link|type))?|recording|(?:video|audio)(?: conference)?(?: link)?|link"
    r"|url|source|language|agenda|(?:live )?notes|minutes|note[- ]?takers?|minute[- ]?taker|scribe"
    r"|time ?keeper|organi[sz]er|project|department|company|organi[sz]ation|pass(?:word|code)|from|to|cc"
    r"|sent|importance|datum|zeit|uhrzeit|ort|betreff|fecha|hora|lugar|lieu|heure"
)
# These head a document too, but they may equally be what a transcript calls a speaker.
ROLE = r"(?:host|chair(?:person|man|woman)?|moderator|facilitator|presenter|speaker|interviewer|secretary)s?"
