"""Posting JSON until it is taken. The address is a secret, so no message names it."""

import asyncio
from collections.abc import Callable

import aiohttp
from yarl import URL

from moderator.errors import UserError

RETRY_SECONDS = (1.0, 2.0, 4.0)
TIMEOUT_SECONDS = 5.0
LONGEST_RETRY_AFTER = 10.0


def deliver(url: str, body: bytes, headers: Callable[[], dict[str, str]] = dict) -> None:
    """`headers` is asked again for each attempt."""
    asyncio.run(_deliver(URL(url, encoded=True), body, headers))


async def _deliver(url: URL, body: bytes, headers: Callable[[], dict[str, str]]) -> None:
    async with aiohttp.ClientSession(
        headers={"Content-Type": "application/json"},
        timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
        # A proxy could read what is not encrypted.
        trust_env=url.scheme == "https",
    ) as session:
        for wait in (*RETRY_SECONDS, None):
            asked = 0.0
            try:
                async with session.post(url, data=body, headers=headers(), allow_redirects=False) as response:
                    if response.status < 300:
                        return
                    failure = f"{url.host} answered {response.status}"
                    if response.status < 500 and response.status not in (408, 429):
                        break
                    if (seconds := response.headers.get("Retry-After", "")).isdecimal():
                        asked = min(float(seconds), LONGEST_RETRY_AFTER)
            except aiohttp.ClientError, TimeoutError:
                failure = f"{url.host} could not be reached"
            if wait is not None:
                await asyncio.sleep(max(wait, asked))
    raise UserError(failure)
