"""A dashboard on a loop in another thread, since Playwright's plain API needs this one."""

import asyncio
import threading
from contextlib import AsyncExitStack

from yarl import URL

from moderator.journal import Journal
from moderator.server.dashboard import serve_dashboard
from moderator.store import Store


class Running:
    def __init__(self, meeting_id, live=True):
        self.journal = Journal(Store.open(meeting_id))
        self.journal.live = live
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._serving = AsyncExitStack()
        self.links = self._wait(self._serving.enter_async_context(serve_dashboard(self.journal)))
        self.base = URL(self.links.chair).origin()
        self.tokens = {"chair": URL(self.links.chair).fragment, "room": URL(self.links.room).fragment}

    @property
    def meeting(self):
        return self.journal.meeting

    def call(self, function, *arguments):
        """The journal belongs to the server's thread."""

        async def on_the_loop():
            return function(*arguments)

        return self._wait(on_the_loop())

    def publish(self, *events):
        for event in events:
            self.call(self.journal.publish, event)

    def control(self, control):
        self.call(self.journal.control, control)

    def stop_serving(self):
        self._wait(self._serving.aclose())

    def close(self):
        self.stop_serving()
        self._wait(self._loop.shutdown_default_executor())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self.journal.store.close()

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(timeout=60)
