"""Summaries of meetings, for the home page and the API."""

import asyncio
from pathlib import Path

from moderator.archive import search_all
from moderator.errors import UserError
from moderator.meeting import Meeting
from moderator.outputs.text import one_line
from moderator.server.hosted import Hosted
from moderator.server.schemas import Found, Listing, Page, Quote, Search, Status, Summary
from moderator.server.shelf import Shelf, folder_of
from moderator.store import LOG_NAME, Store, meeting_folders


class Catalogue:
    """It locks no meeting, and reads a stored one again only when its files have changed."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._read: dict[str, tuple[list[int], Summary]] = {}
        # Folding logs holds the interpreter, which live meetings need too.
        self._reading = asyncio.Lock()

    async def summary(self, name: str) -> Summary:
        if name not in self._shelf.open:
            folder = await folder_of(name)
            if (name := folder.name) not in self._shelf.open:
                return await asyncio.to_thread(self._stored, folder)
        return summary_of(self._shelf.open[name])

    async def page(self, page: Page, capacity: int) -> Listing:
        async with self._reading:
            held = {name: summary_of(hosted) for name, hosted in self._shelf.open.items()}
            return await asyncio.to_thread(self._page, page, held, capacity)

    async def search(self, search: Search) -> list[Found]:
        async with self._reading:
            found, _ = await asyncio.to_thread(search_all, one_line(search.q), search.limit)
        return [
            Found(
                meeting=summary_of(self._shelf.open.get(meeting.id) or meeting),
                turns=[Quote(**turn.model_dump()) for turn in turns[: search.limit]],
            )
            for meeting, turns in found
        ]

    def _page(self, page: Page, held: dict[str, Summary], capacity: int) -> Listing:
        folders = {folder.name: folder for folder in reversed(meeting_folders())}
        self._read = {name: read for name, read in list(self._read.items()) if name in folders}
        names = [name for name in folders if not page.before or name < page.before]
        running = {name for name, summary in held.items() if summary.status in ("live", "finishing")}
        stored = [name for name in names if name not in running]
        listing = Listing(meetings=[], more=len(stored) > page.limit, capacity=capacity, damaged=[])
        for name in sorted({*running.intersection(names), *stored[: page.limit]}, reverse=True):
            try:
                listing.meetings.append(held.get(name) or self._stored(folders[name]))
            except UserError, OSError:
                listing.damaged.append(name)
        return listing

    def _stored(self, folder: Path) -> Summary:
        # Reading makes an empty write-ahead log, which is no change.
        stats = [file.stat() for file in (folder / LOG_NAME, folder / f"{LOG_NAME}-wal") if file.exists()]
        changed = [stat.st_mtime_ns for stat in stats if stat.st_size]
        known = self._read.get(folder.name)
        if not known or known[0] != changed:
            with Store(folder) as store:
                known = self._read[folder.name] = changed, summary_of(store.meeting())
        return known[1]


def summary_of(subject: Hosted | Meeting) -> Summary:
    meeting = subject.journal.meeting if isinstance(subject, Hosted) else subject
    running = subject if isinstance(subject, Hosted) and subject.task else None
    if running:
        status: Status = "finishing" if running.ending or meeting.ended else "live"
    else:
        status = "ended" if meeting.ended else "unfinished"
    return Summary(
        id=meeting.id,
        title=meeting.title,
        date=meeting.date,
        source=meeting.source,
        status=status,
        duration=meeting.now,
        lag=round(running.lag, 1) if running else 0.0,
        speakers=list(meeting.talk_time()),
        decisions=len(meeting.notes.section("decision")),
        actions=len(meeting.notes.section("action")),
        warnings=[notice.text for notice in meeting.notices.values() if notice.level == "warning"],
    )
