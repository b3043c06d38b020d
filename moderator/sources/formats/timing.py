"""Times as transcripts write them, and estimates of those they leave out."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

from moderator.documents.files import Unreadable
from moderator.sources.cue import Cue

TIME = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?"
TIME_OF_DAY = rf"{TIME}(?: ?[AaPp]\.?[Mm]\.?(?!\w))?"

WORDS_PER_SECOND = 150 / 60
HOUR = 3600
LATEST_HOUR = 100
# Speech fills the time until the next stamp, unless that would make it this many times slower than usual.
SLOWEST = 2
# No recording's first words come this late, so such a stamp is a time of day.
EARLIEST_TIME_OF_DAY = 5 * HOUR

_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{1,2}")


@dataclass
class Utterance:
    speaker: str
    lines: list[str]
    stamp: str | None = None

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).split())


def seconds(stamp: str) -> float:
    """Reads m:ss and h:mm:ss, and with AM or PM also h:mm."""
    digits = stamp.rstrip("AaPpMm. ")
    fields = [float(field) for field in digits.replace(",", ".").split(":")]
    if half := stamp[len(digits) :].strip().lower():
        fields = [fields[0] % 12 + 12 * half.startswith("p"), *fields[1:], 0][:3]
    total = sum(field * 60**power for power, field in enumerate(reversed(fields)))
    if total > LATEST_HOUR * HOUR:
        raise Unreadable(f"has a time, {stamp}, past the limit of {LATEST_HOUR} hours")
    return round(total, 3)


def speaking_time(text: str) -> float:
    return len(_UNSPACED_SCRIPT.sub(" word ", text).split()) / WORDS_PER_SECOND


def share(speech: list[Utterance], start: float, end: float) -> list[Cue]:
    """Divides a span among utterances by their length."""
    lengths = [speaking_time(utterance.text) for utterance in speech]
    pace = (end - start) / sum(lengths)
    cues = []
    for utterance, length in zip(speech, lengths, strict=True):
        cues.append(Cue(utterance.speaker, round(start, 3), round(start + length * pace, 3), utterance.text))
        start += length * pace
    return cues


def place(speech: list[Utterance], time_of_day: bool) -> list[Cue]:
    """Gives a start and an end to utterances of which some, all or none have a stamp."""
    runs: list[list[Utterance]] = []
    for utterance in speech:
        if utterance.stamp or not runs:
            runs.append([])
        runs[-1].append(utterance)
    lengths = [sum(speaking_time(utterance.text) for utterance in run) for run in runs]
    starts = _starts([run[0].stamp for run in runs], time_of_day, sum(lengths[:-1]))
    ordered = sorted(set(starts))
    following = dict(pairwise([*ordered, math.inf]))
    cues = []
    for run, start, length in zip(runs, starts, lengths, strict=True):
        gap = following[start] - start
        cues += share(run, start, start + (gap if gap <= length * SLOWEST else length))
    return cues


def _starts(stamps: list[str | None], time_of_day: bool, spoken: float) -> list[float]:
    written = [stamp for stamp in stamps if stamp]
    times = [seconds(stamp) for stamp in written]
    if written:
        if _hours_and_minutes(written, times, spoken):
            times, time_of_day = [time * 60 for time in times], True
        if time_of_day or times[0] >= EARLIEST_TIME_OF_DAY or written[0][-1] in "Mm.":
            times = since_first(times)
    return [0.0] * (len(stamps) - len(written)) + times


def _hours_and_minutes(stamps: list[str], times: list[float], spoken: float) -> bool:
    """10:02 is a time of day if, as minutes and seconds, it would have people talk five times too fast."""
    if not all(re.fullmatch(r"(?:[01]?\d|2[0-3]):\d\d", stamp) for stamp in stamps):
        return False
    return times[0] * 60 >= EARLIEST_TIME_OF_DAY and spoken > 5 * (max(times) - min(times) + 1)


def since_first(times: list[float]) -> list[float]:
    """A clock that falls back by hours has passed midnight, or noon if it is a 12-hour clock."""
    unwrapped = times[:1]
    for time in times[1:]:
        half_days = round((unwrapped[-1] - time) / (12 * HOUR))
        unwrapped.append(time + half_days * 12 * HOUR)
    first = min(unwrapped)
    return [time - first for time in unwrapped]
