"""Who may talk to the dashboard. Pages and scripts hold no data; everything under /api needs a token."""

import ipaddress
import secrets
import socket

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

CHAIR_API = "/api/chair"
ROOM_API = "/api/room"


def guard(host: str, tokens: dict[str, str]) -> Middleware:
    """`host` is what the server listens on, and `tokens` holds the token for each part of the API."""
    names = {"localhost", host.lower()}
    if not (host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)):
        machine = socket.gethostname().lower()
        names |= {machine, f"{machine}.local"}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        # A web page can point a name of its own at this machine, but it cannot do that with an address.
        name = _host_name(request)
        if name not in names and not _is_address(name):
            raise web.HTTPForbidden(text="The dashboard does not answer to that host name.")
        own_origin = f"http://{request.host}"
        if request.headers.get("Origin", own_origin) != own_origin:
            raise web.HTTPForbidden(text="The dashboard does not answer to other sites.")
        for prefix, token in tokens.items():
            if request.path.startswith(prefix) and not presents(request, token):
                raise web.HTTPUnauthorized(text="This needs the link that moderator printed.")
        return await handler(request)

    return check


def presents(request: web.Request, token: str) -> bool:
    # A browser cannot set headers on a WebSocket, so there the token is in the query.
    given = request.headers.get("Authorization", "").removeprefix("Bearer ") or request.query.get("token", "")
    return given.isascii() and secrets.compare_digest(given, token)


def _host_name(request: web.Request) -> str:
    try:
        return URL.build(scheme="http", authority=request.headers.get("Host", "")).host or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
