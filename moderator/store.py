"""Stored meetings: one private folder each, holding an event log in SQLite."""

import operator
import os
import random
import re
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Self

from filelock import FileLock, Timeout
from pydantic import Field, TypeAdapter, ValidationError

from moderator.errors import UserError
from moderator.events import Correct, Derived, Event, Started, Strike, Turn
from moderator.meeting import Meeting
from moderator.paths import meetings_home

FORMAT = 1
LOG_NAME = "meeting.sqlite"
VOICE_PRINTS = "voices-*.npz"
SPOOL = "spool"
# A log is appended to or read straight through, so SQLite's usual 2 MB would only fill up.
CACHE_KILOBYTES = 256

_KEPT = "; what was stored is kept"
_CAUSES = {
    sqlite3.SQLITE_FULL: f"the disk is full{_KEPT}",
    sqlite3.SQLITE_IOERR: f"the disk is full or failing{_KEPT}",
    sqlite3.SQLITE_BUSY: f"another program has locked it{_KEPT}",
    sqlite3.SQLITE_READONLY: "it is read-only",
}
_SCHEMA = f"""
BEGIN;
CREATE TABLE events (position INTEGER PRIMARY KEY AUTOINCREMENT, type TEXT NOT NULL, body TEXT NOT NULL);
CREATE VIRTUAL TABLE turn_index USING fts5(text, tokenize = 'porter unicode61 remove_diacritics 2');
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def parser_for(base: type[Event]) -> TypeAdapter[Event]:
    """Parses JSON into whichever kind of `base` its `type` names."""

    def kinds(parent: type[Event]) -> set[type[Event]]:
        named = set() if parent.model_fields["type"].is_required() else {parent}
        return named.union(*map(kinds, parent.__subclasses__()))

    union: Any = reduce(operator.or_, kinds(base))
    return TypeAdapter(Annotated[union, Field(discriminator="type")])


_ANY_EVENT = parser_for(Event)


class Store:
    """One meeting's log. Any number of processes may read it; one at a time may `lock` it and write."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self._lock: FileLock | None = None
        log = (folder / LOG_NAME).absolute()
        # Even to read, SQLite makes files beside a log, unless it is told that nobody can be writing.
        frozen = not os.access(folder, os.W_OK) and not Path(f"{log}-wal").exists()
        with _reporting(log):
            self._db = sqlite3.connect(
                f"{log.as_uri()}?immutable={frozen:d}", uri=True, check_same_thread=False
            )
            # With a write-ahead log, a commit outlives the process without waiting for the disk.
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
                f"PRAGMA cache_size = -{CACHE_KILOBYTES};"
            )
            if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise UserError(f"Meeting {self.id} was stored by a newer moderator, so please upgrade.")

    @classmethod
    def create(cls, title: str, source: str, invitees: list[str], date: datetime | None = None) -> Self:
        home, meeting_id = meetings_home(), _new_id()
        date = date or datetime.now().astimezone()
        # A file's name may hold bytes that are not text.
        title, source = (text.encode(errors="replace").decode() for text in (title, source))
        started = Started(id=meeting_id, title=title, date=date, source=source, invitees=invitees)
        # Built under another name, so that a meeting is never seen half made.
        draft = home / f".{meeting_id}"
        with _reporting(home):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.mkdir(mode=0o700)
            try:
                (draft / LOG_NAME).touch(mode=0o600)
                with cls(draft) as store:
                    store._db.executescript(_SCHEMA)
                    store.append(started)
                return cls(draft.rename(home / meeting_id))
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    @classmethod
    def open(cls, name: str) -> Self:
        return cls(find_folder(name))

    def lock(self) -> None:
        self._lock = self._lock or FileLock(self.folder / "lock", mode=0o600, thread_local=False)
        with _reporting(self.folder):
            try:
                self._lock.acquire(timeout=0)
            except Timeout:
                raise UserError(f"Meeting {self.id} is open in another moderator process.") from None

    def append(self, event: Event) -> None:
        with self._reporting(), self._db:
            self._insert(event)
            if isinstance(event, Turn | Correct) and event.text:
                turn = event.id if isinstance(event, Turn) else event.turn
                self._db.execute("REPLACE INTO turn_index (rowid, text) VALUES (?, ?)", (turn, event.text))

    def rows(self, after: int = 0, limit: int = -1) -> list[tuple[int, Event]]:
        """The events past position `after`, each with its position."""
        return self._select("position > ? ORDER BY position LIMIT ?", after, limit)

    def events(self) -> list[Event]:
        return [event for _, event in self.rows()]

    def meeting(self, talk: bool = True) -> Meeting:
        """Without `talk` it is read several times faster, and of its turns it has only the last."""
        if talk:
            return Meeting.of(self.events())
        last_turn = "SELECT position FROM events WHERE type = 'turn' ORDER BY position DESC LIMIT 1"
        return self._folded(f"type != 'turn' OR position = ({last_turn})")

    def excerpt(self, turns: Sequence[int] = ()) -> Meeting:
        """The meeting's title, date and length, whether it ended, and `turns` as they now stand."""
        wanted = f"type = 'turn' AND json_extract(body, '$.id') IN ({', '.join(map(str, turns))})"
        meeting = self._folded(f"type IN ('started', 'ended', 'resumed', 'rename', 'correct') OR {wanted}")
        if not meeting.ended:
            with self._reporting():
                [[meeting.now]] = self._db.execute("SELECT max(json_extract(body, '$.at')) FROM events")
        return meeting

    def search(self, words: str) -> list[int]:
        """Ids of the turns that hold all of `words`, best first. A part in double quotes is a phrase."""
        terms = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|([^\s"]+)', words)]
        query = " ".join(f'"{term}"' for term in terms) or '""'
        with self._reporting():
            found = self._db.execute("SELECT rowid FROM turn_index(?) ORDER BY rank", (query,))
            return [turn for (turn,) in found]

    def strike(self, strike: Strike) -> None:
        """Remove turns, and all words taken from them, from the log and the index. Then call `scrub`."""
        turns = set(strike.turns)
        with self._reporting(), self._db:
            self._insert(strike)
            for position, event in self.rows():
                remains = without_turns(event, turns)
                if remains is None:
                    self._db.execute("DELETE FROM events WHERE position = ?", (position,))
                elif remains is not event:
                    body = remains.model_dump_json()
                    self._db.execute("UPDATE events SET body = ? WHERE position = ?", (body, position))
            self._db.executemany("DELETE FROM turn_index WHERE rowid = ?", [(turn,) for turn in turns])
            # FTS5 keeps a deleted row's words in its segments until they are rebuilt.
            self._db.execute("INSERT INTO turn_index (turn_index) VALUES ('rebuild')")

    def scrub(self) -> None:
        """Clear the files beneath the log of what has been struck."""
        with self._reporting():
            self._db.execute("VACUUM")
            if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise UserError(
                    f"That is struck, but stays on the disk until the program that is reading {self.folder}"
                    " and this one have both closed it."
                )

    def forget_voices(self) -> None:
        for file in self.folder.glob(VOICE_PRINTS):
            file.unlink()

    def close(self) -> None:
        self._db.close()
        if self._lock:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def delete(self) -> None:
        self.lock()
        self.close()
        shutil.rmtree(self.folder)

    def _insert(self, event: Event) -> None:
        self._db.execute(
            "INSERT INTO events (type, body) VALUES (?, ?)", (event.type, event.model_dump_json())
        )

    def _folded(self, which: str, *values: object) -> Meeting:
        return Meeting.of(event for _, event in self._select(f"{which} ORDER BY position", *values))

    def _select(self, which: str, *values: object) -> list[tuple[int, Event]]:
        with self._reporting():
            rows = self._db.execute(f"SELECT position, body FROM events WHERE {which}", values)
            return [(position, _ANY_EVENT.validate_json(body)) for position, body in rows]

    def _reporting(self) -> AbstractContextManager[None]:
        return _reporting(self.folder / LOG_NAME)


@contextmanager
def _reporting(place: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        # The low byte of an extended result code is its kind.
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, error)
        raise UserError(f"Cannot use {place}: {cause}.") from error
    except OSError as error:
        raise UserError(f"Cannot use {place}: {error.strerror}.") from error
    except ValidationError as error:
        raise UserError(f"Cannot use {place}: it is damaged, or from a newer moderator.") from error


def without_turns(event: Event, turns: set[int]) -> Event | None:
    """What may be kept of an event when `turns` are struck."""
    match event:
        case Turn(id=turn) | Correct(turn=turn) if turn in turns:
            return None
        case Derived() if not turns.isdisjoint(event.turns):
            return event.erased()
    return event


def meeting_folders() -> list[Path]:
    """Every stored meeting, oldest first."""
    return sorted(log.parent for log in meetings_home().glob(f"[!.]*/{LOG_NAME}"))


def find_folder(name: str) -> Path:
    """`name` is a meeting's id, or `last`."""
    folders = {folder.name: folder for folder in meeting_folders()}
    if name == "last":
        if not folders:
            raise UserError("There are no stored meetings yet.")
        name = max(folders)
    if name not in folders:
        raise UserError(f"There is no meeting {name}; `moderator list` shows the stored ones.")
    return folders[name]


def _new_id() -> str:
    """The time in UTC, to the microsecond. It sorts last even if the clock was set back by hours."""
    now = datetime.now(UTC)
    for folder in meeting_folders()[-1:]:
        with suppress(ValueError):
            latest = datetime.strptime(f"{folder.name[:15]}Z", "%Y%m%d-%H%M%S%z")
            # By chance, so that two meetings made at once still differ.
            step = int(folder.name[16:], 16) + random.randint(1, 1000)
            following = latest + timedelta(microseconds=step)
            # Retention goes by the id, so a clock that was once years out must not be followed.
            if now < following < now + timedelta(days=1):
                now = following
    return f"{now:%Y%m%d-%H%M%S}-{now.microsecond:05x}"
