"""A meeting's state: a fold over its log, which runs no model."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from moderator.agenda.state import AgendaState
from moderator.calls.events import CallState
from moderator.errors import UserError
from moderator.events import (
    Control,
    Correct,
    Ended,
    Event,
    Health,
    Language,
    Notice,
    Partial,
    Record,
    Rename,
    Resumed,
    SetLanguage,
    Started,
    Strike,
    Turn,
)
from moderator.follow_up import CloseAction, FollowUpState, actions_of
from moderator.notes.state import NotesState


@dataclass
class Meeting:
    id: str = ""
    title: str = ""
    date: datetime = field(default_factory=lambda: datetime.now().astimezone())
    source: str = ""
    invitees: list[str] = field(default_factory=list)
    now: float = 0.0
    ended: bool = False
    on_record: bool = True
    language: str | None = None
    fixed_language: str | None = None
    turns: dict[int, Turn] = field(default_factory=dict)
    next_turn_id: int = 1
    struck: set[int] = field(default_factory=set)
    names: dict[str, str] = field(default_factory=dict)
    notices: dict[str, Notice] = field(default_factory=dict)
    partial: Partial | None = None
    health: Health | None = None
    agenda: AgendaState = field(default_factory=AgendaState)
    notes: NotesState = field(default_factory=NotesState)
    follow_up: FollowUpState = field(default_factory=FollowUpState)
    call: CallState = field(default_factory=CallState)

    @classmethod
    def of(cls, events: Iterable[Event]) -> Self:
        meeting = cls()
        for event in events:
            meeting.apply(event)
        return meeting

    def apply(self, event: Event) -> None:
        self.now = max(self.now, event.at)
        match event:
            case Started():
                self.id, self.title, self.date = event.id, event.title, event.date
                self.source, self.invitees = event.source, event.invitees
            case Turn():
                name = self.names.get(event.speaker)
                self.turns[event.id] = event.model_copy(update={"speaker": name}) if name else event
                self.next_turn_id = max(self.next_turn_id, event.id + 1)
                self.partial = None
            case Partial():
                self.partial = event if event.text else None
            case Health():
                self.health = event
            case Language():
                self.language = event.language
            case SetLanguage():
                self.fixed_language = event.language
                self.language = event.language or self.language
            case Notice():
                self.notices[event.subject] = event
            case Rename():
                self._rename(event.speaker, event.name)
            case Correct() if event.turn in self.turns:
                changes = event.model_dump(include={"text", "speaker"}, exclude_none=True)
                self.turns[event.turn] = self.turns[event.turn].model_copy(update=changes)
            case Strike():
                self.struck.update(event.turns)
                self.next_turn_id = max(self.next_turn_id, max(event.turns, default=0) + 1)
                for turn in event.turns:
                    self.turns.pop(turn, None)
            case Record():
                self.on_record = event.on
            case Resumed():
                self.ended = False
            case Ended():
                self.ended, self.partial, self.health = True, None, None
            case _:
                self.agenda.apply(event)
                self.notes.apply(event, self.names)
                self.follow_up.apply(event)
                self.call.apply(event)

    def check(self, control: Control) -> None:
        """Refuse a control that names something which is not there."""
        match control:
            case Rename() if control.speaker not in self.talk_time():
                raise UserError(f"There is no speaker called {control.speaker}.")
            case Correct() if control.turn not in self.turns:
                raise UserError("There is no such turn.")
            case Strike() if not self.turns.keys() >= set(control.turns):
                raise UserError("There is no such turn.")
            case CloseAction() if control.action not in actions_of(self):
                raise UserError("There is no such action.")
        self.agenda.check(control)
        self.notes.check(control)

    def talk_time(self) -> dict[str, float]:
        """Seconds for each speaker, in the order they first spoke."""
        seconds: dict[str, float] = defaultdict(float)
        for turn in self.turns.values():
            seconds[turn.speaker] += turn.end - turn.start
        return dict(seconds)

    def _rename(self, old: str, new: str) -> None:
        # The speech stage goes on using its own labels, so later turns need the mapping too.
        self.names = {old: new} | {label: new if name == old else name for label, name in self.names.items()}
        for turn in self.turns.values():
            if turn.speaker == old:
                self.turns[turn.id] = turn.model_copy(update={"speaker": new})
        self.notes.rename(old, new)
