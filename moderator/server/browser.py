"""Shows a link in the user's browser."""

import asyncio
import webbrowser
from contextlib import suppress


async def open_in_browser(link: str) -> None:
    with suppress(webbrowser.Error):
        # Without a desktop, Python would start a text browser over whatever the terminal is showing.
        if type(browser := webbrowser.get()) not in (webbrowser.GenericBrowser, webbrowser.Elinks):
            await asyncio.to_thread(browser.open, link)
