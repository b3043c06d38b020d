"""Everything that comes before a meeting's first word. What can be refused is refused before it is stored."""

from datetime import datetime

from moderator.agenda.events import AgendaSet
from moderator.agenda.model import Agenda
from moderator.errors import UserError
from moderator.events import Event, Started
from moderator.follow_up import carry_over
from moderator.journal import Journal
from moderator.store import Store, meeting_folders


class NewMeeting:
    def __init__(self, agenda: Agenda | None, title: str | None = None, follows: str | None = None) -> None:
        self._agenda = agenda or Agenda()
        self._title = title or self._agenda.title
        self._items = list(self._agenda.items)
        self._carried: list[Event] = []
        if follows:
            with Store.open(follows) as previous:
                self._carried, unreached = carry_over(previous.meeting())
            titles = {item.title.casefold() for item in self._items}
            self._items += [item for item in unreached if item.title.casefold() not in titles]

    def store(self, source: str, fallback_title: str, date: datetime | None = None) -> Journal:
        journal = Journal(Store.create(self._title or fallback_title, source, self._agenda.invitees, date))
        for event in (AgendaSet(items=self._items), *self._carried):
            journal.publish(event)
        return journal


def unfinished_meeting(source: str) -> Journal:
    """The latest meeting from `source`, which must have been cut off: an older one would be a surprise."""
    for folder in reversed(meeting_folders()):
        store = Store(folder)
        if any(isinstance(first, Started) and first.source == source for _, first in store.rows(limit=1)):
            journal = Journal(store)
            if not journal.meeting.ended:
                return journal
            store.close()
            break
        store.close()
    raise UserError(f"The last meeting from {source} was not cut off, so there is nothing to resume.")
