"""What the user is told about each state of a call."""

from moderator.calls.events import Presence
from moderator.calls.link import Platform

_SENTENCES: dict[Presence, str] = {
    "early": "Waiting for the meeting's start",
    "opening": "Opening the call",
    "no_host": "Waiting for the host to start the meeting",
    "lobby": "Waiting in the lobby for someone to admit the bot",
    "rejoining": "The connection dropped, so the bot is rejoining. What is said meanwhile is lost",
    "admitted": "The bot is in the call",
    "bots_blocked": "This meeting does not allow bots",
    "captcha": "The call demands a captcha, which the bot does not answer",
    "sign_in": "This meeting admits only people who are signed in",
    "browser_barred": "The organisation does not allow joining from a browser",
    "passcode": "The passcode is missing or wrong; give it with --passcode",
    "bad_link": "The platform says that the link is wrong or has expired",
    "denied": "Someone in the meeting turned the bot away",
    "unanswered": "Nobody admitted the bot",
    "refused": "The platform refused the bot and gave no reason; the host may have closed the call to guests",
    "unreachable": "The call could not be reached",
    "unrecognised": "The bot did not recognise the page; `moderator join --check LINK` shows what it finds",
    "removed": "The bot was removed from the meeting",
    "ended": "The meeting has ended",
    "alone": "The bot left, as nobody else seemed to be there",
    "left": "The bot has left the call",
    "lost": "The connection dropped and the bot could not rejoin, so the minutes stop there",
}
_HINTS: dict[tuple[Platform, Presence], str] = {
    ("teams", "lobby"): "Teams may list it under “Suspected threats”",
    ("meet", "lobby"): "Meet may list it in a second queue, whose default is to deny",
    ("teams", "unrecognised"): "a Teams policy that blocks bots may look like this too",
    ("zoom", "bad_link"): "Zoom can also say this before the host has started",
}


def sentence(platform: Platform, state: Presence, detail: str = "") -> str:
    aside = "; ".join(filter(None, [detail, _HINTS.get((platform, state))]))
    return f"{_SENTENCES[state]} ({aside})." if aside else f"{_SENTENCES[state]}."


def stopped(state: Presence | None) -> str:
    causes = {"lobby": ": nobody had admitted it from the lobby", "no_host": ": the host had not come"}
    return f"The bot was stopped before it got in{causes.get(state or '', '')}."


def way_round(platform: Platform) -> str:
    rtms = ", or use Zoom RTMS with `moderator serve`" if platform == "zoom" else ""
    return f"If people agree, join the call yourself and run `moderator listen --system-audio`{rtms}."
