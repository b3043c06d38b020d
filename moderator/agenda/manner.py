"""What each strictness setting means."""

from dataclasses import dataclass

from moderator.agenda.model import Strictness


@dataclass(frozen=True)
class Manner:
    # How sure the model must be, over the last three passages, that talk is off the agenda.
    certainty: float
    # Seconds of such talk before a nudge, and between two of them.
    patience: float
    cool_down: float
    # An item has overrun once it is past its time by this share, and by 30 s.
    grace: float
    # Items planned for fewer minutes get no warning that they are about to end.
    shortest_warned: float


MANNERS: dict[Strictness, Manner] = {
    "quiet": Manner(certainty=0.8, patience=90, cool_down=600, grace=0.5, shortest_warned=float("inf")),
    "gentle": Manner(certainty=0.65, patience=30, cool_down=120, grace=0.1, shortest_warned=8),
    "strict": Manner(certainty=0.55, patience=25, cool_down=60, grace=0.0, shortest_warned=3),
}
