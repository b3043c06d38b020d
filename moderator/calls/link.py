"""Meeting links. The address that the browser opens is rebuilt from their parts, never taken as given."""

import base64
import json
import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from moderator.agenda.reading.links import addresses
from moderator.errors import UserError

Platform = Literal["teams", "zoom", "meet"]
Query = dict[str, str]

LONGEST_LINK = 8000
_TEAMS_HOST = re.compile(
    r"teams\.(?:microsoft\.com|live\.com|cloud\.microsoft)|(?:dod\.|gov\.)?teams\.microsoft\.us"
)
_TEAMS_THREAD = re.compile(r"/l/meetup-join/(19:[\w+=-]+@thread\.\w+)(?:/(\d+))?/?", re.ASCII)
_ZOOM_HOST = re.compile(r"(?:[a-z0-9-]+\.)*(zoom\.us|zoom\.com|zoomgov\.com)")
_ZOOM_MEETING = re.compile(r"/(?:[jsw]|wc|wc/join)/([0-9]{9,12})(?:/join|/start)?/?")
_MEET_CODE = re.compile(r"/([a-z]{3})-?([a-z]{4})-?([a-z]{3})/?")


@dataclass(frozen=True)
class CallLink:
    """`url` may hold the passcode: it is never stored or shown."""

    platform: Platform
    url: str = field(repr=False)

    @property
    def source(self) -> str:
        return f"{self.platform.title()} call"


def parse_link(text: str, passcode: str | None = None) -> CallLink:
    """`passcode` completes a short Teams link that has none. Zoom asks for it on the page."""
    text = text.strip().strip("<>")
    try:
        link = _parse(text if "://" in text[:12] else f"https://{text}", passcode)
    except ValueError, KeyError, TypeError, RecursionError:
        link = None
    if not link:
        raise UserError("That is not the link to a Teams, Zoom or Meet call; copy it from the invitation.")
    return link


def _parse(text: str, passcode: str | None) -> CallLink | None:
    if len(text) > LONGEST_LINK or not re.fullmatch(r"https?://[^\s\\]+", text, re.IGNORECASE):
        return None
    url = urlsplit(text)
    if url.netloc.endswith(".safelinks.protection.outlook.com") or url.netloc == "www.google.com":
        url = urlsplit(addresses(text)[0])
    host, query = url.netloc.lower(), _query(url.query)
    if _TEAMS_HOST.fullmatch(host):
        place = _teams_place(url.path, query, url.fragment, passcode)
        return CallLink("teams", f"https://{host}{place}") if place else None
    if zoom := _ZOOM_HOST.fullmatch(host):
        if url.path.startswith("/my/"):
            raise UserError("A personal Zoom link has no meeting number; use the one with /j/ and a number.")
        if meeting := _ZOOM_MEETING.fullmatch(url.path):
            client = host if zoom[1] == "zoomgov.com" else "app.zoom.us"
            return CallLink("zoom", f"https://{client}/wc/{meeting[1]}/join{_kept(query, 'pwd', 'tk')}")
    if host == "meet.google.com" and (code := _MEET_CODE.fullmatch(url.path.lower())):
        return CallLink("meet", f"https://{host}/{'-'.join(code.groups())}?hl=en")
    return None


def _teams_place(path: str, query: Query, fragment: str, passcode: str | None) -> str | None:
    if path == "/dl/launcher/launcher.html":
        inner = urlsplit(query["url"])
        return _teams_place(inner.path, _query(inner.query), inner.fragment or fragment, passcode)
    if path.rstrip("/") in ("/v2", "/_"):
        inner = urlsplit(fragment)
        return _teams_place(inner.path, _query(inner.query), "", passcode)
    if path == "/light-meetings/launch":
        coords = json.loads(base64.urlsafe_b64decode(query["coords"] + "=="))
        if "meetingUrl" in coords:
            inner = urlsplit(str(coords["meetingUrl"]))
            return _teams_place(inner.path, _query(inner.query), "", passcode)
        path = f"/l/meetup-join/{coords['conversationId']}/{coords.get('messageId') or 0}"
        context = {"Tid": coords["tenantId"], "Oid": coords["organizerId"]}
        query = {"context": json.dumps(context, separators=(",", ":"))}
    # Mail programs sometimes encode a link a second time.
    if thread := _TEAMS_THREAD.fullmatch(unquote(unquote(path))):
        query = {key: unquote(value) for key, value in query.items()}
        return f"/l/meetup-join/{quote(thread[1], safe='')}/{thread[2] or 0}{_kept(query, 'context')}"
    if short := re.fullmatch(r"/meet/([0-9]{6,20})/?", path):
        return f"/meet/{short[1]}{_kept({'p': passcode or ''} | query, 'p')}"
    return None


def _query(text: str) -> Query:
    # A plus in a passcode is a plus.
    return dict(parse_qsl(text.replace("&amp;", "&").replace("+", "%2B")))


def _kept(query: Query, *names: str) -> str:
    kept = {name: query[name] for name in names if query.get(name)}
    return f"?{urlencode(kept, quote_via=quote)}" if kept else ""
