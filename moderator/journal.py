"""An open meeting: every event is stored, then folded, then told to whoever is listening."""

from collections.abc import Callable

from moderator import kept_audio
from moderator.errors import UserError
from moderator.events import Control, End, Event, Passing, Record, SetLanguage, Strike
from moderator.languages import language_code
from moderator.meeting import Meeting
from moderator.store import Store, without_turns


class Journal:
    """Use it from one thread. A strike replaces `meeting` and `history`, so do not hold on to those."""

    def __init__(self, store: Store) -> None:
        store.lock()
        self.store = store
        self._load()
        self.listeners: list[Callable[[Event], None]] = []
        self.live = False

    def publish(self, event: Event) -> None:
        # A stage that runs behind may still be writing about turns that have since been struck.
        if (kept := without_turns(event, self.meeting.struck)) is None:
            return
        if not isinstance(kept, Passing):
            self.store.append(kept)
            self.history.append(kept)
        self.meeting.apply(kept)
        self._tell(kept)

    def announce(self, event: Event) -> None:
        """Publish an event as of now."""
        self.publish(event.model_copy(update={"at": self.meeting.now}))

    def control(self, control: Control) -> None:
        """Carry out what the chair asked for, or raise UserError."""
        if isinstance(control, End | Record | SetLanguage) and not self.live:
            raise UserError("This meeting is not running.")
        if isinstance(control, SetLanguage) and control.language:
            control = SetLanguage(language=language_code(control.language))
        self.meeting.check(control)
        control = control.model_copy(update={"at": self.meeting.now})
        if isinstance(control, Strike):
            self._strike(control)
        else:
            self.publish(control)

    def _strike(self, strike: Strike) -> None:
        before = self.meeting
        turns = set(strike.turns)
        stretches = []
        if strike.start is not None or strike.end is not None:
            start, end = strike.start or 0.0, before.now if strike.end is None else strike.end
            strike = strike.model_copy(update={"start": start, "end": end})
            turns |= {turn.id for turn in before.turns.values() if turn.end > start and turn.start < end}
            stretches.append((start, end))
        strike = strike.model_copy(update={"turns": sorted(turns)})
        stretches += [(before.turns[turn].start, before.turns[turn].end) for turn in turns]
        kept_audio.erase(self.store.folder, stretches)
        self.store.strike(strike)
        self._load()
        self._tell(strike)
        self.store.scrub()

    def _load(self) -> None:
        self.history = self.store.events()
        self.meeting = Meeting.of(self.history)

    def _tell(self, event: Event) -> None:
        for listener in list(self.listeners):
            listener(event)
