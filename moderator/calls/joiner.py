"""The browser as a way into a call."""

from moderator.calls.attendance import Attendance, Call
from moderator.calls.browser import find_browser
from moderator.calls.link import parse_link
from moderator.calls.profile import load_profile
from moderator.calls.settings import DEFAULT_CALL, CallSettings
from moderator.journal import Journal
from moderator.runner import Hear
from moderator.sources.source import Source


class BrowserCall:
    """Making it checks the link, the profile and the browser, before any meeting is stored."""

    def __init__(self, link: str, settings: CallSettings = DEFAULT_CALL) -> None:
        parsed = parse_link(link, settings.passcode)
        profile = load_profile(parsed.platform, settings.profile)
        self.call = Call(parsed, settings, profile, find_browser(settings.browser))
        self.name = parsed.source

    def source(self, journal: Journal, hear: Hear) -> Source:
        return Attendance(self.call, journal, hear).relay
