"""What the pipeline asks of the place a meeting comes from."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from moderator.audio import Samples
from moderator.events import Control, Event, Notice

Emit = Callable[[Event], Awaitable[None]]


class Source(Protocol):
    """Gives turns and ticks."""

    @property
    def lag(self) -> float:
        """Seconds of a live meeting that are waiting to be heard. A replay waits instead, and has none."""

    async def run(self, emit: Emit) -> None:
        """Returns when the source is spent, or, after an `End`, once all it had taken in is emitted."""

    def obey(self, control: Control) -> None: ...


class Sound(Protocol):
    """Gives sound, and silence while `on_record` is false."""

    live: bool
    paced: bool
    """Whether it comes slowly enough for someone to be watching."""
    overhears: bool
    """Whether it is a microphone, which goes on hearing its room after the meeting."""
    on_record: bool
    level: float

    @property
    def heard(self) -> float:
        """Seconds taken in since `start`, whether or not they have been read."""

    def talkers(self, start: float, end: float) -> dict[str, float]:
        """The share of that stretch of `heard` that each participant held, where the source has names."""

    def start(self, tell: Callable[[Notice], None]) -> None:
        """`tell` may be called from any thread."""

    def read(self) -> Samples | None:
        """Waits for the next block. There is none once the sound has ended and been read."""

    def stop(self) -> None: ...
