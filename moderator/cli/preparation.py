"""Everything that comes before a meeting's first word. What can be refused is refused before it is stored."""

from datetime import datetime

from moderator.agenda.events import AgendaSet
from moderator.agenda.model import Agenda
from moderator.agenda.reading import read_agenda
from moderator.cli.options import MeetingOptions
from moderator.errors import UserError
from moderator.events import Event
from moderator.follow_up import carry_over
from moderator.journal import Journal
from moderator.store import Store, meeting_folders


class NewMeeting:
    def __init__(self, options: MeetingOptions) -> None:
        self._options = options
        self._agenda = read_agenda(options.agenda) if options.agenda else Agenda()
        self._carried: list[Event] = []
        if options.follows:
            with Store.open(options.follows) as previous:
                self._carried, unreached = carry_over(previous.meeting())
            titles = {item.title.casefold() for item in self._agenda.items}
            self._agenda.items += [item for item in unreached if item.title.casefold() not in titles]

    @property
    def lacks_agenda(self) -> bool:
        return bool(self._options.agenda and not self._agenda.items)

    def store(self, source: str, title: str, date: datetime | None) -> Journal:
        title = self._options.title or self._agenda.title or title
        journal = Journal(Store.create(title, source, self._agenda.invitees, date))
        for event in (AgendaSet(items=self._agenda.items), *self._carried):
            journal.publish(event)
        return journal


def unfinished_meeting(source: str) -> Journal:
    """The latest meeting from `source`, which must have been cut off: an older one would be a surprise."""
    for folder in reversed(meeting_folders()):
        store = Store(folder)
        meeting = store.meeting()
        if meeting.source == source and not meeting.ended:
            return Journal(store)
        store.close()
        if meeting.source == source:
            break
    raise UserError(f"The last meeting from {source} was not cut off, so there is nothing to resume.")
