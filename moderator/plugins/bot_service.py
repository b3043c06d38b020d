"""What meeting bot services have in common: a REST API, and a WebSocket on which they send us the sound."""

import asyncio
import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any, Literal

import aiohttp
from pydantic import AfterValidator, Field, SecretStr

from moderator.calls.link import parse_link
from moderator.calls.settings import CallSettings
from moderator.errors import UserError
from moderator.plugins.carried import CarriedCall
from moderator.plugins.settings import Address, PluginSettings
from moderator.plugins.sockets import receiving

Json = dict[str, Any]
Stage = Literal["joining", "lobby", "in", "barred", "over", "failed"]

POLL_SECONDS = 2.0
# The services try their socket again for about as long.
OUTAGE_SECONDS = 90.0
DEAF_SECONDS = 60.0


def _socket_address(text: str) -> str:
    if not re.fullmatch(r"wss://[^/?#\s]+[^?#\s]*", text):
        raise ValueError("it must be an address that starts with wss:// and has no query")
    return text


class ServiceSettings(PluginSettings):
    key: SecretStr
    public_url: Annotated[str, AfterValidator(_socket_address)]
    """Where the service reaches `host` and `port`, through a TLS proxy."""
    api_url: Address
    host: str = "127.0.0.1"
    port: int = Field(ge=1, le=65535)


class UnreachableError(UserError):
    """The service failed in a way that may pass."""


class BotService(ABC):
    """A Carrier. `bot_path` is the bot's place in the API, once it has been sent."""

    name: str
    longest_message: int
    bot_path: str | None = None

    def __init__(self, link: str, settings: CallSettings, service: ServiceSettings) -> None:
        self.link = parse_link(link, settings.passcode)
        self.settings, self._service = settings, service
        self.call = CarriedCall(self, self.link.source, settings)
        self._sending: asyncio.Task[str] | None = None
        self._is_gone = self._is_admitted = self._has_sound = False

    @property
    def meeting_url(self) -> str:
        """The link as an invitation has it, where ours is the web client's."""
        url = re.sub(r"//(?:app\.)?([^/]+)/wc/(\d+)/join", r"//\1/j/\2", self.link.url)
        return url.removesuffix("?hl=en")

    @abstractmethod
    async def send_bot(self, socket_url: str) -> str:
        """Gives `bot_path`."""

    @abstractmethod
    async def poll(self) -> tuple[Stage, str]:
        """How the bot is getting on, and the service's own word for why."""

    @abstractmethod
    def receive(self, message: Json) -> None:
        """Takes a message from the socket."""

    @abstractmethod
    async def recall_bot(self) -> None: ...

    @abstractmethod
    async def post(self, text: str) -> None: ...

    async def request(self, method: str, path: str, body: Json | None = None, **query: str) -> Any:
        url = f"{self._service.api_url.rstrip('/')}/{path}"
        headers = {"Authorization": f"Token {self._service.key.get_secret_value()}"}
        timeout = aiohttp.ClientTimeout(total=10)
        try:
            async with (
                aiohttp.ClientSession(timeout=timeout, trust_env=url.startswith("https")) as session,
                session.request(
                    method, url, json=body, params=query, headers=headers, allow_redirects=False
                ) as response,
            ):
                if response.status in (401, 403):
                    raise UserError("it refused the API key")
                if response.status >= 300:
                    passing = response.status >= 500 or response.status == 429
                    raise (UnreachableError if passing else UserError)(f"it answered {response.status}")
                return json.loads(await response.read() or "null")
        except aiohttp.ClientError, TimeoutError, ValueError:
            raise UnreachableError("its API could not be reached") from None

    async def attend(self, call: CarriedCall) -> None:
        if (start := self.settings.start) and (early := start.timestamp() - time.time()) > 0:
            call.progress("early", f"Waiting until {start.astimezone():%H:%M} to join.")
            await asyncio.sleep(early)
        async with receiving(self._service.host, self._service.port, self._received) as path:
            # Shielded, so that a bot which is on its way can still be called back.
            self._sending = asyncio.create_task(
                self.send_bot(f"{self._service.public_url.rstrip('/')}{path}")
            )
            self.bot_path = await asyncio.shield(self._sending)
            since = time.monotonic()
            async for stage, why in self._stages():
                if stage in ("over", "failed"):
                    self._end(stage == "failed", why)
                    return
                if stage == "in" and not self._is_admitted:
                    self._is_admitted, since = True, time.monotonic()
                self._report(stage, time.monotonic() - since)

    async def leave(self) -> None:
        if self._sending and not self._is_gone:
            with suppress(UserError):
                self.bot_path = await self._sending
            if self.bot_path:
                await self.recall_bot()

    async def _stages(self) -> AsyncIterator[tuple[Stage, str]]:
        answered = time.monotonic()
        while True:
            try:
                yield await self.poll()
                answered = time.monotonic()
            except UnreachableError:
                if time.monotonic() - answered > OUTAGE_SECONDS:
                    raise
            await asyncio.sleep(POLL_SECONDS)

    def _report(self, stage: Stage, seconds: float) -> None:
        if not self._is_admitted and seconds > 60 * self.settings.wait_minutes:
            raise UserError(f"nobody let the bot in within {self.settings.wait_minutes:g} minutes")
        if stage == "barred":
            raise UserError("the host did not allow it to record")
        if stage == "lobby":
            self.call.progress("lobby", "Waiting in the lobby.")
        elif stage == "joining":
            self.call.progress(
                "opening", f"{self.name}'s bot is joining, or waiting to be allowed to record."
            )
        else:
            self.call.admitted()
            if not self._has_sound and seconds > DEAF_SECONDS:
                text = f"No sound has come from {self.name}. Check that it can reach public_url."
                self.call.notice("sound", text, warning=True)
            elif self._has_sound:
                self.call.notice("sound", f"Sound is coming from {self.name}.")

    def _end(self, failed: bool, why: str) -> None:
        self._is_gone = True
        why = re.sub(r"[\W_]+", " ", why)[:80]
        if failed or not self._is_admitted:
            raise UserError(why or "it gave no reason")
        self.call.progress("ended", f"The bot is out of the call: {why or 'it ended'}.")

    def _received(self, data: str | bytes) -> None:
        # One message of an unexpected shape must not end a meeting.
        with suppress(ValueError, TypeError, LookupError, AttributeError):
            self.receive(json.loads(data))
            self._has_sound = True
