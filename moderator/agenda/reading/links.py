"""Web addresses in an agenda: the one that joins the call, and the rest."""

import html
import re
from urllib.parse import unquote

URL = re.compile(r"https?://[^\s<>\"|\[\]]+", re.IGNORECASE)

_CALL = re.compile(
    r"https?://(?:[\w-]{1,63}\.){0,4}(?:"
    r"teams\.(?:microsoft\.(?:com|us)|live\.com|cloud\.microsoft)/(?:l/meetup-join|meet)/"
    r"|zoom(?:gov)?\.(?:us|com)/(?:j|s|w|my|wc)/|meet\.google\.com/(?:lookup/|[a-z]{3}-?[a-z]{4}-?[a-z]{3})"
    r"|webex\.com/(?:meet/|join/|[\w-]{1,63}/j\.php)|meet\.jit\.si/.|whereby\.com/.|chime\.aws/\d|meet\.goto\.com/.)",
    re.IGNORECASE,
)
_CALL_LABEL = re.compile(
    r"\W{0,9}(?:join\b[\w ]{0,30}|(?:video|meeting|call|conference)(?: (?:call|conference))? (?:link|url)"
    r"|video call|audio|where|location)[\W_]{1,9}(?=https?://)",
    re.IGNORECASE,
)
# Outlook and Google send links through a redirect of their own.
_REDIRECT = re.compile(
    r"https://(?:[\w.-]{1,63}\.safelinks\.protection\.outlook\.com/[\w/-]{0,60}|www\.google\.com/url)\?(?:url|q)=([^&]+)"
)


def addresses(text: str) -> list[str]:
    found = []
    for match in URL.finditer(text):
        address = re.sub(r"&(?:amp|#38);", lambda entity: html.unescape(entity[0]), match[0])
        address = address.partition(")")[0].rstrip(".,;:!*'")
        redirect = _REDIRECT.match(address)
        found.append(unquote(redirect[1]) if redirect else address)
    return found


def join_link(text: str) -> str | None:
    """The first link to a known kind of call, or else one that is labelled as the way to join."""
    calls = [address for address in addresses(text) if _CALL.match(address)]
    labelled = [
        address for line in text.splitlines() if _CALL_LABEL.match(line) for address in addresses(line)
    ]
    return next(iter(calls + labelled), None)


def without_links(text: str) -> str:
    """Takes addresses out. If nothing else is there, the address has to speak for itself."""
    words = re.sub(r"[<(\[]?(?:https?://|mailto:)[^\s<>\[\]()]+(?:[>\]]|\)(?= |$))?", _closing_bracket, text)
    if re.search(r"\w", words) or not (found := addresses(text)):
        return words
    path = unquote(re.split(r"[?#]", found[0].partition("://")[2])[0]).strip("/")
    slugs = [
        step for step in path.split("/")[1:] if re.fullmatch(r"[^\W\d_]{1,30}(?:[-_ ][^\W_]{1,20}){2,}", step)
    ]
    return re.sub(r"[-_]", " ", slugs[-1]) if slugs else found[0]


def _closing_bracket(address: re.Match[str]) -> str:
    """In "(see https://example.com)" the bracket belongs to the sentence."""
    return ")" if address[0].endswith(")") and not address[0].startswith("(") else ""
