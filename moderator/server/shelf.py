"""The meetings that the server has open. One stays open only while it runs or is looked at, since being open
locks it against the commands."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from moderator.archive import delete_meeting
from moderator.errors import UserError
from moderator.journal import Journal
from moderator.notes.settings import WriterSettings
from moderator.server.hosted import Hosted
from moderator.store import Store, find_folder


class Shelf:
    def __init__(self, writing: WriterSettings) -> None:
        self.open: dict[str, Hosted] = {}
        self._writing = writing
        self._opening = asyncio.Lock()
        # Answers share the cores with live speech, so the whole server writes one at a time.
        self._answering = asyncio.Lock()

    @asynccontextmanager
    async def opened(self, name: str) -> AsyncIterator[Hosted]:
        hosted = self.open.get(name) or await self._open(name)
        hosted.holders += 1
        try:
            yield hosted
        finally:
            hosted.holders -= 1
            self.close_if_unused(hosted)

    def close_if_unused(self, hosted: Hosted) -> None:
        if not hosted.holders and not hosted.task and self.open.get(hosted.id) is hosted:
            del self.open[hosted.id]
            hosted.journal.store.close()

    async def delete(self, name: str) -> None:
        folder = await folder_of(name)
        if hosted := self.open.get(folder.name):
            await hosted.stop()
        async with self._opening:
            if hosted := self.open.pop(folder.name, None):
                hosted.journal.store.close()
            await asyncio.to_thread(delete_meeting, folder)

    async def _open(self, name: str) -> Hosted:
        async with self._opening:
            folder = await folder_of(name)
            if folder.name not in self.open:
                journal = await asyncio.to_thread(_journal_in, folder)
                self.open[folder.name] = Hosted(journal, self._writing, self._answering)
            return self.open[folder.name]


async def folder_of(name: str) -> Path:
    try:
        return await asyncio.to_thread(find_folder, name)
    except UserError:
        raise web.HTTPNotFound(text="There is no such meeting; it may have been deleted.") from None


def _journal_in(folder: Path) -> Journal:
    store = Store(folder)
    try:
        return Journal(store)
    except UserError:
        store.close()
        raise
