"""All stored meetings taken together, and the one list of actions that runs through them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from moderator.errors import UserError
from moderator.follow_up import Action, CloseAction, actions_of
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.store import Store, meeting_folders


@dataclass
class Archive:
    """`meetings` are oldest first. `damaged` holds the reason for each id that could not be read."""

    meetings: list[Meeting] = field(default_factory=list)
    damaged: dict[str, str] = field(default_factory=dict)


def read_all() -> Archive:
    archive = Archive()
    for folder in meeting_folders():
        try:
            with Store(folder) as store:
                archive.meetings.append(store.meeting())
        except (UserError, OSError) as error:
            archive.damaged[folder.name] = str(error)
    return archive


class ActionList:
    """Each action once, however often it was carried, and closed if the last word on it says so."""

    def __init__(self, meetings: Iterable[Meeting]) -> None:
        held = {meeting.id: (meeting, actions_of(meeting)) for meeting in meetings}
        self.actions: dict[str, Action] = {}
        self._holders: dict[str, list[str]] = {}
        for meeting, actions in held.values():
            for action in actions.values():
                # While the meeting that agreed it is stored, edits and removals there overrule the copies.
                current = held[action.meeting][1].get(action.id) if action.meeting in held else action
                if current:
                    self.actions[action.id] = current
                    self._holders.setdefault(action.id, []).append(meeting.id)
        closings = [
            closing for meeting, _ in held.values() for closing in meeting.follow_up.closings.values()
        ]
        self._closed = {
            closing.action: closing.closed for closing in sorted(closings, key=lambda closing: closing.when)
        }

    def is_closed(self, action: Action) -> bool:
        return self._closed.get(action.id, False)

    def open(self) -> list[Action]:
        return [action for action in self.actions.values() if not self.is_closed(action)]

    def close(self, action: str, closed: bool = True) -> Action:
        """Writes to each meeting that lists the action and is not in use. One is enough for this list."""
        if action not in self.actions:
            raise UserError(f"There is no action {action}; `moderator actions --all` shows them.")
        closing = CloseAction(action=action, closed=closed)
        refusals = []
        for meeting in self._holders[action]:
            try:
                with Store.open(meeting) as store:
                    Journal(store).control(closing)
            except UserError as error:
                refusals.append(error)
        if len(refusals) == len(self._holders[action]):
            raise refusals[0]
        self._closed[action] = closed
        return self.actions[action]
