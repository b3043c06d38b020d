"""Finding people's names in what is said."""

import re
from collections import Counter
from collections.abc import Iterable

from moderator.notes.words import FUNCTION_WORDS


def short_names(people: Iterable[str]) -> dict[str, str]:
    """The first name that each person is called by, where no one else has it."""
    firsts = {}
    for person in people:
        # "Silva, Ana" is called Ana, and so is "Dr. Ana Silva".
        given = re.sub(r"^[^,(]*,\s*|^(?:Dr|Mr|Mrs|Ms|Prof|Hon)\.?\s+", "", person)
        if (first := re.match(r"[^\W\d_]{2,}(?![\w-]*\s+\w$)", given)) and first[
            0
        ].lower() not in FUNCTION_WORDS:
            firsts[person] = first[0][0].upper() + first[0][1:]
    bearers = Counter(firsts.values())
    return {first: person for person, first in firsts.items() if bearers[first] == 1}


def name_pattern(names: Iterable[str]) -> str:
    """Matches any of `names` as whole words. "I" and "A" are words as well, and are left be."""
    longest_first = sorted((name for name in names if name not in ("I", "A")), key=len, reverse=True)
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)"


_NAME = r"(?!I\b)[A-ZÀ-Þ][^\W\d_]+(?: [A-ZÀ-Þ][^\W\d_]+)?"
_CLAUSE_START = r"(?:^|[,—] |\b(?:and|so|then) )"
_GIVEN_A_TASK = re.compile(
    rf"{_CLAUSE_START}({_NAME})(?:,| —)? (?:(?:can|could|would|will|do|are|if) you|your?\b|please)"
    rf"|{_CLAUSE_START}({_NAME})(?:, [^,]+,)?(?:'ll| will|(?:'s| is) (?:going|gonna)| can| to| has)\b"
    rf"|\b(?:[Aa]ction (?:item )?(?:on|for)|[Ll]et's have|putting) ({_NAME})"
    rf"|^({_NAME}),|, ({_NAME})[?.,]"
)
_NOT_NAMES = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun|To)day|\w{4,}ly|Tomorrow|Tonight|Meanwhile|Otherwise|Action"
    r"|Nobody|People|Next|First|Last|Good|Great|Fine|Perfect|Lovely|Sorry|Need|Needs|However|Plus|Again"
)


def person_given_task(text: str, speakers: Iterable[str]) -> str | None:
    """The speaker whom a request or an assignment names, or else the name as it was said."""
    known = {speaker.lower(): speaker for speaker in speakers}
    known |= {short.lower(): speaker for short, speaker in short_names(known.values()).items()}
    for found in _GIVEN_A_TASK.finditer(text):
        name = next(filter(None, found.groups()))
        if name.lower() in known:
            return known[name.lower()]
        if name.split()[0].lower() not in FUNCTION_WORDS and not _NOT_NAMES.fullmatch(name):
            return name
    # Without capitals or commas, as in captions, only a speaker's name can be told from other words.
    subject = re.search(rf"({name_pattern(known)}),? (?:will|is going|can you|could you|you)\b", text.lower())
    return known[subject[1]] if subject else None
