"""Starts the user's Chrome, Edge or Chromium, with a blank profile. Nothing hides that it is automated."""

import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Browser, Error, async_playwright

from moderator.errors import UserError

_PROGRAMS = ("google-chrome", "google-chrome-stable", "microsoft-edge", "chromium", "chromium-browser")
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_PROGRAMS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_FLAGS = [
    # The page is given neither the real microphone nor the real camera, and the made-up microphone is silent.
    "--use-fake-device-for-media-stream",
    f"--use-file-for-fake-audio-capture={os.devnull}",
    "--autoplay-policy=no-user-gesture-required",
    # The call is not played aloud, and no sound card is needed.
    "--disable-audio-output",
]


def find_browser(given: Path | None) -> str:
    if given:
        if found := shutil.which(str(given)) or shutil.which(str(given.absolute())):
            return found
        raise UserError(f"{given} is not a program; give the path of Chrome, Edge or Chromium.")
    places = [
        *_PROGRAMS,
        *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS),
        *(f"{os.environ.get(folder)}/{file}" for file in _WINDOWS_PROGRAMS for folder in _WINDOWS_FOLDERS),
    ]
    if found := next(filter(None, map(shutil.which, places)), None):
        return found
    raise UserError("Joining a call needs Chrome, Edge or Chromium; install one, or name it with --browser.")


@asynccontextmanager
async def open_browser(program: str, shown: bool = False) -> AsyncIterator[Browser]:
    """Stopping Playwright ends the browser, and it stops by itself if this process is killed."""
    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=program,
                headless=not shown,
                args=_FLAGS,
                # Chromium will not start its sandbox as root.
                chromium_sandbox=sys.platform != "linux" or os.geteuid() != 0,
                # Ctrl-C is ours to handle: the bot says goodbye and hangs up first.
                handle_sigint=False,
                handle_sigterm=False,
            )
        except Error as error:
            raise UserError(f"{program} did not start: {error.message.splitlines()[0]}") from None
        yield browser
