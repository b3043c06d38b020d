"""The Zoom routes on a real HTTP server, with the samples collected in place of speech recognition."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web

from moderator.calls.rtms.routes import mount_zoom
from moderator.calls.rtms.settings import ZoomSettings
from moderator.errors import UserError
from tests.calls.rtms.stand_in import CLIENT, SECRET, TOKEN, Zoom
from tests.plugins.hosting import Hosted, serving, until


class Host:
    def __init__(self):
        self.meetings, self.agendas, self.is_full = [], [], False

    async def start_joined(self, joiner, *, title, source, agenda=None):
        if self.is_full:
            raise UserError("The server is full.")
        self.meetings.append(Hosted(joiner, title))
        self.agendas.append(agenda)
        return self.meetings[-1].meeting.id

    async def delete(self, meeting_id):
        hosted = next(hosted for hosted in self.meetings if hosted.meeting.id == meeting_id)
        hosted.task.cancel()
        await asyncio.wait([hosted.task])
        hosted.journal.store.delete()


@asynccontextmanager
async def zoom_site(**settings):
    app, host = web.Application(), Host()
    given = {"client_id": CLIENT, "client_secret": SECRET, "webhook_token": TOKEN} | settings
    mount_zoom(app, host, ZoomSettings(**given))
    async with serving(app) as site, Zoom(site) as zoom:
        yield zoom, host


async def connected(zoom, host):
    await zoom.start()
    await until(lambda: zoom.ready >= {"audio", "chat"})
    return host.meetings[-1]


async def ended(zoom, hosted):
    await zoom.webhook("rtms_stopped", stop_reason=6)
    await hosted.finished()
