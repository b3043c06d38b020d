"""Events about the meeting as a whole and about speech. Agenda and notes events sit with their stages."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]


class Event(BaseModel):
    """Something that happened, at the meeting time `at`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    type: str
    at: float = 0.0


class Passing(Event):
    """Shown while it is true, and never stored."""


class Control(Event):
    """Something the chair did. These are the only events that a dashboard may send."""


class Derived(Event):
    """An event whose words were taken from `turns`, and must go when one of those is struck."""

    turns: list[int] = Field(default_factory=list)

    def erased(self) -> Self | None:
        """What may stay in the log once its turns are struck."""
        return None


class Started(Event):
    type: Literal["started"] = "started"
    id: str
    title: str
    date: datetime
    source: str
    invitees: list[str] = Field(default_factory=list)


class Resumed(Event):
    type: Literal["resumed"] = "resumed"


class Ended(Event):
    type: Literal["ended"] = "ended"


class Turn(Event):
    type: Literal["turn"] = "turn"
    id: int
    speaker: str
    start: float
    end: float
    text: str


class Language(Event):
    """The language being spoken, as a two-letter code."""

    type: Literal["language"] = "language"
    language: str


class Notice(Event):
    """News about the audio or the models. A later notice on the same subject replaces an earlier one."""

    type: Literal["notice"] = "notice"
    subject: str
    text: str
    level: Literal["info", "warning"] = "info"


class Partial(Passing):
    """Provisional text for the speech in progress. Empty text withdraws it."""

    type: Literal["partial"] = "partial"
    start: float
    text: str


class Tick(Passing):
    """Meeting time has reached `at`. These come about once a second, through silence too."""

    type: Literal["tick"] = "tick"


class Health(Passing):
    """How many seconds the models are behind a live source, and how loud that is, from 0 to 1."""

    type: Literal["health"] = "health"
    lag: float
    level: float


class Closing(Passing):
    """No more turns will come: the stages' cue to finish their work."""

    type: Literal["closing"] = "closing"


class Rename(Control):
    """Give a speaker a name. Giving the name of another speaker merges the two."""

    type: Literal["rename"] = "rename"
    speaker: str
    name: Name


class Correct(Control):
    type: Literal["correct"] = "correct"
    turn: int
    text: Text | None = None
    speaker: Name | None = None


class Strike(Control):
    """Erase `turns`, and every turn that overlaps the stretch from `start` to `end`."""

    type: Literal["strike"] = "strike"
    turns: list[int] = Field(default_factory=list)
    start: float | None = None
    end: float | None = None


class SetLanguage(Control):
    """Fix the language, or with none go back to detecting it."""

    type: Literal["set_language"] = "set_language"
    language: str | None


class Record(Control):
    """Go off the record, or come back on."""

    type: Literal["record"] = "record"
    on: bool


class End(Control):
    type: Literal["end"] = "end"
