"""The chat commands that read or change the minutes. Each returns its reply."""

import secrets
from collections.abc import Awaitable, Callable
from functools import partial

from moderator.agenda.events import MoveTo, Park
from moderator.journal import Journal
from moderator.meeting import Meeting
from moderator.notes.events import Section, WriteLine
from moderator.notes.settings import WriterSettings
from moderator.snapshot import off_the_loop

RECAP_MINUTES = 10
SECONDS_TO_PARK = 120


class MinutesCommands:
    def __init__(self, journal: Journal, writing: WriterSettings) -> None:
        self._journal = journal
        self._writing = writing
        self.changing: dict[str, Callable[[str], str]] = {
            "action": self._action,
            "park": self._park,
            "next": self._next,
        }
        self.reading: dict[str, Callable[[str], Awaitable[str]]] = {
            "recap": lambda _: off_the_loop(journal, self._recap),
            "ask": lambda question: off_the_loop(journal, partial(self._ask, question)),
        }

    def _recap(self, meeting: Meeting) -> str:
        # Imported here, off the loop, because it brings in the model runtimes.
        from moderator.notes.ask import catch_up

        lines = " ".join(line.text for line in catch_up(meeting, RECAP_MINUTES, self._writing))
        return f"The last {RECAP_MINUTES} minutes: {lines or 'nothing to report.'}"

    def _ask(self, question: str, meeting: Meeting) -> str:
        from moderator.notes.ask import ask

        if not question:
            return "Type the question after it, as in: !ask when do we ship?"
        return f"Answer: {ask(meeting, question, self._writing).text}"

    def _action(self, task: str) -> str:
        if not task:
            return "Type the task after it, as in: !action Ana sends the budget by Friday"
        self._write("action", task)
        return "Added to the actions."

    def _park(self, subject: str) -> str:
        meeting = self._journal.meeting
        tangent = meeting.agenda.last_tangent
        if (
            tangent
            and meeting.now - tangent.end < SECONDS_TO_PARK
            and tangent.id not in meeting.agenda.parked
        ):
            self._journal.control(Park(tangent=tangent.id, text=subject or None))
            return "Added to the parking lot."
        if not subject:
            return "I heard no tangent to park. Name the subject, as in: !park the office move"
        self._write("question", subject)
        return "Parked, among the open questions."

    def _next(self, _: str) -> str:
        agenda = self._journal.meeting.agenda
        waiting = [item for item in agenda.never_reached if item not in agenda.found]
        later = [item for item in waiting if item > (agenda.current or 0)] if agenda.moves else waiting
        if not waiting:
            return "No item is left on the agenda."
        item = (later or waiting)[0]
        self._journal.control(MoveTo(item=item))
        return f"Now on “{agenda.items[item].title}”."

    def _write(self, section: Section, text: str) -> None:
        item = self._journal.meeting.agenda.current
        self._journal.control(
            WriteLine(id=f"chat-{secrets.token_hex(6)}", section=section, text=text, item=item)
        )
