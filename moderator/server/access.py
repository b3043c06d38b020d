"""Who may ask the server for what. Whatever is not named as open needs a token."""

import hmac
import secrets
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Literal

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from moderator.paths import meetings_home
from moderator.server import limits
from moderator.server.guard import presents

Role = Literal["chair", "room", "audio"]
MEETING = "/api/meetings/{id}"


def token_file() -> Path:
    return meetings_home() / ".server-token"


def stored_token() -> str:
    """Made once, so that links outlive a restart."""
    file = token_file()
    file.touch(mode=0o600)
    if not file.read_text().strip():
        file.write_text(secrets.token_urlsafe(24))
    return file.read_text().strip()


def meeting_token(server_token: str, meeting_id: str, role: Role) -> str:
    return hmac.new(server_token.encode(), f"{role}:{meeting_id}".encode(), "sha256").hexdigest()[:32]


def roles_for(method: str, path: str) -> tuple[Role, ...]:
    """Which of a meeting's own tokens open a route. The server's token opens them all."""
    if not path.startswith(MEETING) or method == "DELETE":
        return ()
    if path.startswith(f"{MEETING}/room/"):
        return ("chair", "room")
    return ("chair", "audio") if path == f"{MEETING}/audio" else ("chair",)


def require_token(server_token: str, open_paths: Collection[str]) -> Middleware:
    """Nothing rides on a cookie or an address, so another site's page can do nothing without a token."""

    @lru_cache(maxsize=10_000)
    def allowance(holder: str) -> limits.Allowance:
        return limits.Allowance(limits.REQUESTS_A_SECOND)

    def holder_of(request: web.Request, path: str) -> str | None:
        if presents(request, server_token):
            return "server"
        meeting_id = request.match_info.get("id", "")
        for role in roles_for(request.method, path):
            if presents(request, meeting_token(server_token, meeting_id, role)):
                return f"{role} {meeting_id}"
        return None

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        resource = request.match_info.route.resource
        path = resource.canonical if resource else ""
        if path in open_paths:
            return await handler(request)
        holder = holder_of(request, path)
        # Strangers are counted apart, so that they cannot use up what a token's holder is allowed.
        if not allowance(holder or "strangers").take():
            text = f"That is more than the limit of {limits.REQUESTS_A_SECOND} requests a second."
            raise web.HTTPTooManyRequests(text=text, headers={"Retry-After": "1"})
        if not holder:
            text = "This needs the server's token, or a link that opens it."
            raise web.HTTPUnauthorized(text=text, headers={"WWW-Authenticate": "Bearer"})
        return await handler(request)

    return check
