"""What the dashboard and the server share: their files, their headers and their socket."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from yarl import URL

from moderator.errors import UserError

_STATIC = Path(__file__).parent / "static"
# Not left to `mimetypes`: the Windows registry often calls a script text/plain, which browsers refuse.
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# aiohttp logs a malformed request by quoting it, token and all.
_UNLOGGED = logging.Logger("unlogged", logging.CRITICAL + 1)


def file_routes(pages: dict[str, str]) -> list[web.RouteDef]:
    """`pages` gives the file for each page's path. Scripts, styles and pictures are under /static."""
    others = {f"/static/{file.name}": file.name for file in _STATIC.iterdir() if file.suffix != ".html"}
    files = {path: _STATIC / name for path, name in (pages | others).items()}
    return [_file_route(path, file) for path, file in files.items() if file.suffix in _CONTENT_TYPES]


@asynccontextmanager
async def serving(app: web.Application, host: str, port: int) -> AsyncIterator[URL]:
    try:
        # One socket: given a name with two addresses, aiohttp would choose a different port for each.
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise UserError(f"Moderator cannot listen on {host} port {port}: {error}.") from error
    app.on_response_prepare.append(_add_security_headers)
    runner = web.AppRunner(
        app, access_log=None, logger=_UNLOGGED, shutdown_timeout=0.25, auto_decompress=False
    )
    with listener:
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            name = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
            yield URL.build(scheme="http", host=name, port=listener.getsockname()[1])
        finally:
            await runner.cleanup()


async def _add_security_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _file_route(path: str, file: Path) -> web.RouteDef:
    async def send(_: web.Request) -> web.FileResponse:
        content_type = f"{_CONTENT_TYPES[file.suffix]}; charset=utf-8"
        return web.FileResponse(file, headers={"Content-Type": content_type})

    return web.get(path, send)
