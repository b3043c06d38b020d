"""The workers on a Ray cluster, and the runner that uses one. Ray places them and restarts them."""

import logging
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

import ray
from ray.exceptions import AuthenticationError
from yarl import URL

from moderator.cluster.lease import Lease, Placed
from moderator.cluster.speech import RemoteHearing
from moderator.cluster.worker import Worker
from moderator.errors import UserError
from moderator.events import Event, Notice
from moderator.journal import Journal
from moderator.pipeline import Build, PlacedStage
from moderator.runner import Hear, Runner
from moderator.scheduling import SPEECH
from moderator.server.limits import MEETINGS_A_CORE
from moderator.settings import Settings
from moderator.sources.source import Sound, Source

CORES_A_WORKER = 2
SECONDS_TO_CONNECT = 10


class Cluster:
    def __init__(self, address: str, settings: Settings) -> None:
        # Workers get no token, and outputs and passes run with the server.
        shared = {field.name: getattr(settings, field.name) for field in fields(Settings)}
        self._settings = replace(Settings(**shared), output=None, after=None)
        self._workers: list[Placed] = []
        # This refuses bad settings.
        self.runner(settings, hears=True)
        try:
            # Ray would go on trying for minutes, and given no port it might start a cluster of its own.
            place = URL.build(scheme="tcp", authority=address)
            socket.create_connection((place.host, place.port or 0), SECONDS_TO_CONNECT).close()
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except AuthenticationError:
            raise UserError(
                "The Ray cluster wants its token; set RAY_AUTH_MODE and RAY_AUTH_TOKEN."
            ) from None
        except OSError, ValueError:
            advice = "give its HOST:PORT, from a machine that is one of its nodes"
            raise UserError(f"No Ray cluster answers at {address}; {advice}.") from None

    def cores(self) -> int:
        """Those that can hold a worker."""
        nodes = [node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
        return sum(int(cores) // CORES_A_WORKER * CORES_A_WORKER for cores in nodes)

    def runner(self, settings: Settings, hears: bool) -> Runner:
        return _ClusterRunner(settings, hears, self)

    @contextmanager
    def place(self) -> Iterator[Placed]:
        """With the least busy worker, or with a new one if all are full."""
        self._workers = [worker for worker in self._workers if not worker.gone]
        if all(worker.meetings >= MEETINGS_A_CORE * CORES_A_WORKER for worker in self._workers):
            actor: Any = ray.remote(num_cpus=CORES_A_WORKER, max_restarts=-1)(Worker)
            self._workers.append(Placed(actor.remote(self._settings)))
        worker = min(self._workers, key=lambda worker: worker.meetings)
        worker.meetings += 1
        try:
            yield worker
        finally:
            worker.meetings -= 1
            # The last is kept, with its models loaded.
            if not worker.meetings and len(self._workers) > 1:
                self._workers = [other for other in self._workers if other is not worker]
                ray.kill(worker.actor)


class _ClusterRunner(Runner):
    _worker: Placed

    def __init__(self, settings: Settings, hears: bool, cluster: Cluster) -> None:
        super().__init__(settings, hears)
        self._cluster = cluster

    def hearing(self, journal: Journal) -> Hear:
        def remote(sound: Sound, origin: float) -> Source:
            return RemoteHearing(self._lease(), journal, self.settings.speech(), sound, origin)

        return Hear(self.settings, remote)

    async def run(self, journal: Journal, source: Source, resumed: bool = False) -> None:
        with self._cluster.place() as self._worker:
            await super().run(journal, source, resumed)

    def _place(self, build: Build, lane: ThreadPoolExecutor) -> PlacedStage:
        return _RemoteStage(self._lease(), build, urgent=lane is SPEECH)

    def _fetch_models(self, hears: bool) -> list[Notice]:
        """Each worker does, for its own machine."""
        return []

    def _lease(self) -> Lease:
        return Lease(lambda: self._worker)


class _RemoteStage:
    def __init__(self, lease: Lease, build: Build, urgent: bool) -> None:
        self._lease, self._build, self._urgent = lease, build, urgent

    async def feed(self, event: Event, history: list[Event]) -> list[Event]:
        while True:
            if not self._lease.held:
                await self._lease.open("open_stage", self._build, self._urgent, history)
            produced: list[Event] | None = await self._lease.call("feed", event)
            if produced is not None:
                return produced

    def discard(self) -> None:
        self._lease.release()
