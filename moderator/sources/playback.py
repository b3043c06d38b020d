"""A transcript, played as the turns and ticks that a live meeting would give."""

import math
from collections.abc import Iterable, Iterator

from moderator.events import Tick, Turn
from moderator.sources.cue import Cue

# A gap of hours, as from a mistyped time, is crossed in a bounded number of ticks.
MOST_TICKS_IN_A_GAP = 600


def transcript_events(cues: Iterable[Cue], first_id: int = 1) -> Iterator[Turn | Tick]:
    now = 0.0
    for number, cue in enumerate(cues, first_id):
        seconds = range(math.floor(now) + 1, math.ceil(cue.end))
        for second in seconds[:: len(seconds) // MOST_TICKS_IN_A_GAP + 1]:
            yield Tick(at=second)
        now = max(now, cue.end)
        yield Turn(at=now, id=number, speaker=cue.speaker, start=cue.start, end=cue.end, text=cue.text)
