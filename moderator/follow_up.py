"""What outlives a meeting: its actions, until they are closed, and the items that it never reached."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from moderator.agenda.model import AgendaItem
from moderator.events import Control, Event

if TYPE_CHECKING:
    from moderator.meeting import Meeting


class Action(BaseModel):
    """An action with the meeting it was agreed in. Its id stays the same wherever it is carried."""

    model_config = ConfigDict(frozen=True)

    id: str
    text: str
    owner: str | None
    due: str | None
    meeting: str
    title: str
    date: datetime


class ActionsCarried(Event):
    """The actions that were still open when this meeting began."""

    type: Literal["actions_carried"] = "actions_carried"
    actions: list[Action]


class CloseAction(Control):
    """Mark an action as done, or as open again. `when` orders these across the logs of several meetings."""

    type: Literal["close_action"] = "close_action"
    action: str
    closed: bool = True
    when: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))


@dataclass
class FollowUpState:
    carried: dict[str, Action] = field(default_factory=dict)
    closings: dict[str, CloseAction] = field(default_factory=dict)

    def apply(self, event: Event) -> None:
        match event:
            case ActionsCarried():
                self.carried.update({action.id: action for action in event.actions})
            case CloseAction():
                self.closings[event.action] = event

    def is_closed(self, action: str) -> bool:
        return action in self.closings and self.closings[action].closed


def action_id(meeting: str, line: str) -> str:
    """Short enough to type."""
    return hashlib.sha256(f"{meeting}/{line}".encode()).hexdigest()[:8]


def actions_of(meeting: Meeting) -> dict[str, Action]:
    """The actions carried into a meeting and then its own, by id."""
    own = (
        Action(
            id=action_id(meeting.id, line.id),
            text=line.text,
            owner=line.owner,
            due=line.due,
            meeting=meeting.id,
            title=meeting.title,
            date=meeting.date,
        )
        for line in meeting.notes.section("action")
    )
    return meeting.follow_up.carried | {action.id: action for action in own}


def carry_over(previous: Meeting) -> tuple[list[Event], list[AgendaItem]]:
    """The events that bring `previous`'s open actions into a new meeting, and its unreached items."""
    # Imported late because the store needs this module's events.
    from moderator.archive import ActionList, read_all

    others = [meeting for meeting in read_all(talk=False).meetings if meeting.id != previous.id]
    ledger = ActionList([*others, previous])
    held = actions_of(previous)
    actions = [action for action in ledger.open() if action.id in held]
    agenda = previous.agenda
    unreached = [agenda.items[item].model_copy() for item in agenda.never_reached if item not in agenda.found]
    return [ActionsCarried(actions=actions)] if actions else [], unreached
