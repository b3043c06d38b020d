"""Joins the names that a call's platform gives to the voices that we tell apart."""

import json
from collections import defaultdict

# The platform is believed when one name held this much of a turn, and this many times more than the next.
LEAST_SHARE = 0.25
LEAD = 1.5
# A second voice behind one name becomes a speaker once it has said this much, nearly all under that name.
SECONDS_TO_BE_SOMEONE = 2.5
LOYALTY = 0.8


class Namer:
    def __init__(self) -> None:
        self._seconds: dict[str, dict[str, float]] = defaultdict(dict)
        self._voices_behind: dict[str, list[str]] = defaultdict(list)

    def state(self) -> str:
        return json.dumps([self._seconds, self._voices_behind])

    def restore(self, saved: str) -> None:
        seconds, voices_behind = json.loads(saved)
        self._seconds.update(seconds)
        self._voices_behind.update(voices_behind)

    def name(self, voice: str, talkers: dict[str, float], seconds: float) -> str:
        """`voice` is the speaker tracker's label, and `talkers` the share of the turn that each name held."""
        heard_as = self._seconds[voice]
        first, second, *_ = [*sorted(talkers.values(), reverse=True), 0.0, 0.0]
        if first >= LEAST_SHARE and first >= LEAD * second:
            name = max(talkers, key=talkers.__getitem__)
            heard_as[name] = heard_as.get(name, 0.0) + seconds
        elif heard_as:
            name = max(heard_as, key=lambda name: heard_as[name] * (0.1 + talkers.get(name, 0.0)))
        elif first >= LEAST_SHARE:
            return max(talkers, key=talkers.__getitem__)
        else:
            return voice
        voices = self._voices_behind[name]
        # A voice that is mostly heard under another name is the tracker's mistake, not a second person.
        loyal = heard_as[name] >= max(SECONDS_TO_BE_SOMEONE, LOYALTY * sum(heard_as.values()))
        if loyal and voice not in voices:
            voices.append(voice)
        return f"{name} ({voices.index(voice) + 1})" if voice in voices[1:] else name
