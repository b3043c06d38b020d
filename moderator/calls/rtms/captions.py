"""Text shown in a Zoom meeting as a caption, since RTMS can send nothing into the call."""

import asyncio
from contextlib import suppress

import aiohttp
from yarl import URL

from moderator.errors import UserError

LONGEST = 500
RETRY_SECONDS = (0.0, 0.5, 2.0)


def caption_address(text: str) -> URL:
    """Only Zoom's own, so that a caller of the API cannot have the server post anywhere else."""
    with suppress(ValueError):
        # Encoded as it came, because the query is signed.
        url = URL(text.strip(), encoded=True)
        labels = (url.raw_host or "").split(".")
        plain = text.strip().isprintable() and all(label.replace("-", "").isalnum() for label in labels)
        at_zoom = labels[-2:] == ["zoom", "us"] and url.raw_authority == url.raw_host
        if plain and at_zoom and (url.scheme, url.path) == ("https", "/closedcaption") and url.query:
            return url
    raise UserError(
        "That is not a caption address; copy the API token under Set up manual captioner in Zoom."
    )


class Captions:
    def __init__(self, url: URL) -> None:
        self.has_shown = False
        self._url = url
        self._sequence: int | None = None

    async def show(self, text: str) -> bool:
        timeout = aiohttp.ClientTimeout(total=5)
        async with aiohttp.ClientSession(timeout=timeout, trust_env=self._url.scheme == "https") as session:
            if self._sequence is None:
                self._sequence = await self._last_sequence(session)
            self._sequence += 1
            url = URL(f"{self._url}&seq={self._sequence}&lang=en-US", encoded=True)
            for wait in RETRY_SECONDS:
                await asyncio.sleep(wait)
                with suppress(aiohttp.ClientError, TimeoutError):
                    async with session.post(url, data=text, allow_redirects=False) as response:
                        if response.status < 500:
                            self.has_shown |= response.status == 200
                            return response.status == 200
        return False

    async def _last_sequence(self, session: aiohttp.ClientSession) -> int:
        """Another captioner, or this server before a restart, may have used the address already."""
        url = self._url.with_path("/closedcaption/seq", keep_query=True)
        with suppress(aiohttp.ClientError, TimeoutError, ValueError):
            async with session.get(url, allow_redirects=False) as response:
                return int(await response.text())
        return 0
