"""`moderator serve`, from its start to its stop."""

import asyncio
import logging
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web
from filelock import FileLock, Timeout
from yarl import URL

from moderator.calls.rtms.settings import ZoomSettings
from moderator.errors import UserError
from moderator.paths import meetings_home
from moderator.server import limits, metrics
from moderator.server.access import require_token, stored_token, token_file
from moderator.server.api import Api
from moderator.server.compute import Compute, ThisMachine
from moderator.server.meetings import Meetings
from moderator.server.refusals import explain_refusals, log
from moderator.server.site import file_routes, serving
from moderator.server.starting import clear_inboxes
from moderator.settings import ServerSettings, table

_PAGES = {"/": "home.html", "/meetings/{id}": "chair.html", "/meetings/{id}/room": "room.html"}
_ZOOM_WEBHOOK = "/zoom/webhook"


async def run_server(settings: ServerSettings) -> None:
    log.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.setLevel(logging.INFO)
    if settings.public_url and not re.fullmatch(r"https?://[\w.\[\]:-]+/?", settings.public_url):
        raise UserError("The public URL must be like https://meet.example.org, with no path.")
    if settings.token and not re.fullmatch(r"[\w.~+/=-]+", settings.token, re.ASCII):
        raise UserError(
            "The token may hold only letters, digits and . _ ~ + / = -, as it goes in headers and links."
        )
    zoom = table(ZoomSettings, "zoom")
    with _only_server():
        clear_inboxes()
        token = settings.token or stored_token()
        meetings = Meetings(settings, _compute(settings))
        app, stop = application(meetings, token, zoom), _stop_on_signals()
        # Clients that reconnect wait at the socket until their meetings run again.
        app.on_startup.append(lambda _: meetings.recover())
        try:
            async with serving(app, settings.host, settings.port) as address:
                _announce(address, settings, token)
                try:
                    await meetings.keep_house(until=stop)
                    log.info("Finishing the meetings. A second signal leaves them for the next start.")
                    await meetings.finish_all()
                finally:
                    await meetings.stop_all()
        except asyncio.CancelledError:
            sys.exit(130)


def _compute(settings: ServerSettings) -> Compute:
    if not settings.ray:
        return ThisMachine(settings)
    try:
        from moderator.cluster.pool import Cluster
    except ModuleNotFoundError as error:
        raise UserError(
            f"--ray needs {error.name}; in moderator's checkout, run: pip install '.[ray]'"
        ) from None
    return Cluster(settings.ray, settings)


def application(meetings: Meetings, token: str, zoom: ZoomSettings | None) -> web.Application:
    api, files = Api(meetings, token), file_routes(_PAGES)
    # The pages and scripts hold no data, and Zoom signs what it sends.
    open_paths = {_ZOOM_WEBHOOK, *(route.path for route in files), *(e.path for e in api.endpoints if e.open)}
    app = web.Application(
        middlewares=[explain_refusals, require_token(token, open_paths)], client_max_size=limits.MESSAGE_BYTES
    )
    app.add_routes([*files, *api.routes()])
    app.on_response_prepare.append(_count_response)
    if zoom:
        from moderator.calls.rtms.routes import mount_zoom

        mount_zoom(app, meetings, zoom)
    return app


async def _count_response(_: web.Request, response: web.StreamResponse) -> None:
    metrics.RESPONSES.labels(response.status).inc()


def _announce(address: URL, settings: ServerSettings, token: str) -> None:
    log.info("Serving on %s", address)
    if not settings.token:
        log.info("The token is in %s", token_file())
        # A terminal is no log.
        if sys.stdout.isatty():
            print(
                f"Home page: {URL(settings.public_url or address).with_path('/').with_fragment(token)}",
                flush=True,
            )


@contextmanager
def _only_server() -> Iterator[None]:
    """A second one would try to recover the first one's meetings, and clear away its uploads."""
    home = meetings_home()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(home / ".server-lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise UserError(
            f"Another moderator is serving {home}; give this one its own MODERATOR_HOME."
        ) from None
    with held:
        yield


def _stop_on_signals() -> asyncio.Event:
    stop, task = asyncio.Event(), asyncio.current_task()

    def signalled() -> None:
        if stop.is_set() and task:
            task.cancel()
        stop.set()

    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(signalled))
    return stop
