"""What the server and a worker say to each other about a meeting's speech."""

from dataclasses import dataclass, field

from moderator.audio import Samples
from moderator.events import Control, Event, Strike
from moderator.meeting import Meeting
from moderator.speech.settings import SpeechSettings

SLOTS_A_SECOND = 5
Talkers = dict[int, dict[str, float]]
"""For each slot of meeting time, the share of it that each participant held."""


@dataclass(frozen=True)
class Opening:
    """All that a worker needs to take up a meeting's speech at `origin`."""

    meeting: Meeting
    settings: SpeechSettings
    origin: float
    live: bool
    paced: bool
    overhears: bool
    strikes: list[Strike]
    prints: dict[str, bytes]


@dataclass(frozen=True)
class Parcel:
    """`meeting` comes only with `controls`. `heard_to` runs ahead of `sound` when there is a backlog."""

    sound: Samples
    last: bool
    heard_to: float
    level: float
    talkers: Talkers
    controls: list[Control]
    meeting: Meeting | None


@dataclass
class Report:
    events: list[Event] = field(default_factory=list)
    prints: dict[str, bytes] = field(default_factory=dict)
    lag: float = 0.0
    done: bool = False


def slots_in(start: float, end: float) -> range:
    return range(int(start * SLOTS_A_SECOND), int(end * SLOTS_A_SECOND) + 1)
