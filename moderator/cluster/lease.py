"""State that a worker holds for the server, and may lose at any moment."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ray.exceptions import RayActorError, RayTaskError

from moderator.errors import UserError


@dataclass(eq=False)
class Placed:
    """A worker, as the server knows it."""

    actor: Any
    meetings: int = 0
    gone: bool = False

    async def ready(self) -> None:
        """Waits while Ray starts or restarts it."""
        try:
            await self.actor.ready.options(max_task_retries=-1).remote()
        except RayActorError:
            self.gone = True
            raise UserError(
                "A Ray worker could not start, or is gone for good; Ray's logs say why."
            ) from None


class Lease:
    def __init__(self, worker: Callable[[], Placed]) -> None:
        self._worker = worker
        self._key: str | None = None

    @property
    def held(self) -> bool:
        return self._key is not None

    async def open(self, method: str, *arguments: object) -> None:
        # A new key each time, since a call that failed may or may not have had its effect.
        self._key = uuid.uuid4().hex
        await self.call(method, *arguments)

    async def call(self, method: str, *arguments: object) -> Any:
        """None if the state is lost. By then the worker runs again, and the lease can be reopened."""
        if self._key is None:
            return None
        try:
            reply = await getattr(self._worker().actor, method).remote(self._key, *arguments)
        except RayActorError:
            await self._worker().ready()
            reply = None
        except RayTaskError as error:
            raise error.cause from None
        if reply is None:
            self.release()
        return reply

    def release(self) -> None:
        if self._key:
            self._worker().actor.forget.remote(self._key)
        self._key = None
