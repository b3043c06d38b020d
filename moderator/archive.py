"""All stored meetings taken together, and the one list of actions that runs through them."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from moderator.errors import UserError
from moderator.events import Turn
from moderator.follow_up import Action, CloseAction, actions_of
from moderator.meeting import Meeting
from moderator.store import Store, meeting_folders


@dataclass
class Archive:
    """`meetings` are oldest first. `damaged` holds the reason for each id that could not be read."""

    meetings: list[Meeting]
    damaged: dict[str, str]


def read_all(talk: bool = True) -> Archive:
    return Archive(*_from_each(meeting_folders(), lambda store: store.meeting(talk)))


def read_excerpts() -> Archive:
    return Archive(*_from_each(meeting_folders(), Store.excerpt))


def search_all(
    words: str, most: int | None = None, whole: bool = True
) -> tuple[list[tuple[Meeting, list[Turn]]], dict[str, str]]:
    """The meetings that hold `words`, newest first, each with its best turns first; and the damaged ones.
    Unless `whole`, each meeting is only an excerpt."""

    def search(store: Store) -> tuple[Meeting, list[Turn]] | None:
        if not (found := store.search(words)):
            return None
        meeting = store.meeting() if whole else store.excerpt(found)
        return meeting, [meeting.turns[turn] for turn in found if turn in meeting.turns]

    return _from_each(meeting_folders()[::-1], search, most)


def _from_each[Result](
    folders: list[Path], read: Callable[[Store], Result | None], most: int | None = None
) -> tuple[list[Result], dict[str, str]]:
    results: list[Result] = []
    damaged = {}
    for folder in folders:
        if len(results) == most:
            break
        try:
            with Store(folder) as store:
                if (result := read(store)) is not None:
                    results.append(result)
        except UserError as error:
            damaged[folder.name] = str(error)
    return results, damaged


def delete_meeting(folder: Path) -> None:
    store = None
    # One that is too damaged to open, or was written by a newer version, must still be deletable.
    with suppress(UserError):
        store = Store(folder)
    try:
        if store is None:
            shutil.rmtree(folder)
        else:
            with store:
                store.delete()
    except OSError as error:
        raise UserError(f"Cannot delete {folder}: {error.strerror}.") from error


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
        from moderator.journal import Journal  # It brings in NumPy, which listing does not need.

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
