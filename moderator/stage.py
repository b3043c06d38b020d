"""What the pipeline asks of the agenda and notes stages."""

from collections.abc import Callable, Iterator
from typing import Protocol

from moderator.events import Event
from moderator.meeting import Meeting


class Stage(Protocol):
    def handle(self, event: Event) -> Iterator[Event]:
        """React to an event that has just been applied to the stage's meeting."""


class StageRunner:
    """Gives a stage a fold of its own, so that it can run in another thread and at its own pace.

    A stage is built from a meeting that may be well under way, as after a crash or a strike, and
    must pick up from what that meeting holds.
    """

    def __init__(self, build: Callable[[Meeting], Stage], meeting: Meeting) -> None:
        self.meeting = meeting
        self._stage = build(meeting)

    def feed(self, event: Event) -> list[Event]:
        self.meeting.apply(event)
        produced = []
        for reaction in self._stage.handle(event):
            stamped = reaction.model_copy(update={"at": self.meeting.now})
            self.meeting.apply(stamped)
            produced.append(stamped)
        return produced
