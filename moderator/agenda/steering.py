"""What people say about the agenda, weighed in beside what the tracker makes of their subject."""

from moderator.agenda import cues
from moderator.agenda.follower import Follower
from moderator.agenda.passages import Passage

ANNOUNCEMENT_HOLDS_SECONDS = 30.0
# Talk under one item often resembles another's title. So an item that was opened by name gets these odds on
# each passage, until somebody moves on.
NAMED_ODDS = 1.6
# The odds, once, for an item not yet reached whose title is said in full.
QUOTED_ODDS = 30.0


class Steering:
    """`announced` is the item just opened by name, and `announcement` the passage that opened it."""

    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self.announced: int | None = None
        self.announcement: Passage | None = None
        self._favoured: int | None = None

    def hear(self, passage: Passage) -> None:
        """Call it once the follower has read the passage."""
        self._favour(passage.text)
        if (item := self._follower.announcements.item_opened(passage.text)) is not None:
            self.announced, self.announcement = item, passage
        elif self.announcement and (
            passage.start >= self.announcement.end + ANNOUNCEMENT_HOLDS_SECONDS
            or cues.MOVING_ON.search(passage.text)
        ):
            self.announced = self.announcement = None
        if self.announced is not None:
            self._follower.tracker.insist(self.announced)
            self._favoured = self.announced

    def overrule(self, item: int) -> None:
        """Take it as certain that `item` is open, whatever was announced."""
        self._follower.insist(item)
        self._favoured = None

    def _favour(self, text: str) -> None:
        tracker = self._follower.tracker
        quoted = [item for item in self._follower.announcements.items_quoted(text) if tracker.awaits(item)]
        if len(quoted) == 1:
            tracker.favour(quoted[0], QUOTED_ODDS)
        if len(quoted) == 1 or cues.LEAVING.search(text):
            self._favoured = None
        elif self._favoured is not None:
            tracker.favour(self._favoured, NAMED_ODDS)
