"""Words, stems and which of them carry content."""

import re
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found, unused-ignore]

# Scripts that put no spaces between words are compared by pairs of characters.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]+|\d+(?:[.,:]\d+)*|[^\W\d_{_UNSPACED}]+(?:'[^\W\d_]+)?")
_UNSPACED_RUN = re.compile(rf"[{_UNSPACED}]+")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FUNCTION_WORDS = word_set("""
    a an the this that these those there here it its i me my mine we us our ours you your yours he him his
    she her hers they them their theirs myself ourselves yourself itself themselves himself herself
    who whom whose which what when where why how whether am is are was were be been being do does did doing
    have has had having will would shall should can cannot could may might must let not no nor never
    of to in on at by for with from into onto about as than then so and or but if because while though
    although since until up down out off over again also too very just really quite rather only even still
    already some any all both each every other another such same more most much many own one ones
    get gets got getting go goes going gonna wanna went thing things stuff something anything someone
    somebody anyone anybody everyone everybody kind sort bit lot lots like well now okay ok yeah yes yep
    right oh ah um uh hmm actually basically maybe perhaps probably think thinks thought know mean guess
    say says said see sure anyway please thanks thank
""")


def words(text: str) -> list[str]:
    found = []
    for word in _WORD.findall(text.replace("’", "'").lower()):
        if _UNSPACED_RUN.match(word):
            found += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
        else:
            found.append(word)
    return found


def length(text: str) -> int:
    """About how many words there are, in any script."""
    return len(text.split()) + sum(map(len, _UNSPACED_RUN.findall(text))) // 2


def stems(text: str) -> list[str]:
    """The stems of the words that carry content, in order."""
    return [
        stem(bare)
        for word in words(text)
        if not word.endswith("n't") and (bare := word.partition("'")[0]) not in FUNCTION_WORDS
    ]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


# The words with which minutes report speech, and which need not have been spoken.
REPORTING_STEMS = frozenset(
    stems("""
        group team agreed decided remains open needs reported explained noted pointed warned asked suggested
        proposed mentioned described argued raised recalled reminded flagged cautioned admitted understood
        found felt believed saw showed wanted preferred doubted guessed concerned worried according added
        stated indicated recommended wondered currently
    """)
)
