"""A meeting's sound, heard by a worker. It is held here until its words are stored, to be sent again."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from moderator import kept_audio
from moderator.audio import RATE, Samples, silence
from moderator.cluster.lease import Lease
from moderator.cluster.messages import SLOTS_A_SECOND, Opening, Parcel, Report, Talkers, slots_in
from moderator.events import Control, End, Strike, Tick, Turn
from moderator.journal import Journal
from moderator.scheduling import in_turn
from moderator.sources.source import Emit, Sound
from moderator.sources.steering import start_sound, steer_sound
from moderator.speech.settings import SpeechSettings
from moderator.store import VOICE_PRINTS

SECONDS_BETWEEN_PARCELS = 0.2
# Sound beyond this stays in its source, which spools it.
SECONDS_AHEAD = 20
# No turn that is still to come began longer ago than this.
SECONDS_BEHIND = 30
# A platform may say who spoke this long afterwards.
SECONDS_FOR_NAMES = 5


class RemoteHearing:
    def __init__(
        self, lease: Lease, journal: Journal, settings: SpeechSettings, sound: Sound, origin: float
    ) -> None:
        self._lease, self._journal, self._settings, self._sound = lease, journal, settings, sound
        self._origin = self._settled_to = self._named_to = origin
        self._held: deque[tuple[int, Samples]] = deque()
        self._held_from = self._sent_to = self._read_to = round(origin * RATE)
        self._caught_up_to = 0.0
        self._spent = False
        self._talkers: Talkers = {}
        self._controls: list[Control] = []
        self._strikes: list[Strike] = []
        sound.on_record = journal.meeting.on_record

    @property
    def lag(self) -> float:
        return self._sound.heard - self._caught_up_to if self._sound.live else 0.0

    async def run(self, emit: Emit) -> None:
        start_sound(self._sound, self._journal)
        reader = ThreadPoolExecutor(1, "sound")
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._read(reader))
                while not (report := await self._exchange()).done:
                    await self._publish(report, emit)
                    await asyncio.sleep(SECONDS_BETWEEN_PARCELS)
        finally:
            self._sound.stop()
            self._lease.release()
            reader.shutdown(wait=False)

    def obey(self, control: Control) -> None:
        steer_sound(self._sound, control)
        # The worker learns of the end from the last parcel, so that it hears all that came before.
        if not isinstance(control, End):
            self._controls.append(control)
        if isinstance(control, Strike):
            self._strikes.append(control)

    async def _read(self, reader: ThreadPoolExecutor) -> None:
        while (block := await in_turn(reader, self._sound.read)) is not None:
            if self._settings.keep_audio:
                self._keep(block)
            self._held.append((self._read_to, block))
            self._read_to += len(block)
            while self._read_to / RATE > self._settled_to + SECONDS_AHEAD:  # noqa: ASYNC110 (reports are polled)
                await asyncio.sleep(SECONDS_BETWEEN_PARCELS)
        self._spent = True

    def _keep(self, block: Samples) -> None:
        folder, begins = self._journal.store.folder, self._read_to / RATE
        kept_audio.keep(folder, self._read_to, block)
        # The chair may have struck this while it waited.
        kept_audio.erase(folder, [(s.start or 0.0, s.end) for s in self._strikes if s.end and s.end > begins])

    async def _exchange(self) -> Report:
        while True:
            if not self._lease.held:
                self._sent_to = self._held_from
                await self._lease.open("open_ear", self._opening())
            parcel = self._parcel()
            report: Report | None = await self._lease.call("hear", parcel)
            if report:
                self._caught_up_to = parcel.heard_to - self._origin - report.lag
                return report

    def _opening(self) -> Opening:
        sound = self._sound
        return Opening(
            self._journal.meeting,
            replace(self._settings, keep_audio=False),
            self._held_from / RATE,
            sound.live,
            sound.paced,
            sound.overhears,
            self._strikes,
            {file.name: file.read_bytes() for file in self._journal.store.folder.glob(VOICE_PRINTS)},
        )

    def _parcel(self) -> Parcel:
        unsent = [block[max(0, self._sent_to - start) :] for start, block in self._held]
        self._sent_to = self._read_to
        controls, self._controls = self._controls, []
        self._ask_who_spoke()
        return Parcel(
            np.concatenate([silence(0), *filter(len, unsent)]),
            self._spent,
            self._origin + self._sound.heard,
            self._sound.level,
            self._talkers,
            controls,
            self._journal.meeting if controls else None,
        )

    def _ask_who_spoke(self) -> None:
        for slot in slots_in(max(self._origin, self._named_to - SECONDS_FOR_NAMES), self._read_to / RATE):
            start = slot / SLOTS_A_SECOND - self._origin
            self._talkers[slot] = self._sound.talkers(start, start + 0.9 / SLOTS_A_SECOND)
        self._named_to = self._read_to / RATE
        oldest = int(self._held_from / RATE * SLOTS_A_SECOND)
        self._talkers = {slot: shares for slot, shares in self._talkers.items() if shares and slot >= oldest}

    async def _publish(self, report: Report, emit: Emit) -> None:
        for name, content in report.prints.items():
            file = self._journal.store.folder / name
            file.touch(mode=0o600)
            file.write_bytes(content)
        for event in report.events:
            if isinstance(event, Turn):
                self._let_go(event.end)
            elif isinstance(event, Tick):
                self._settled_to = max(self._settled_to, event.at)
                self._let_go(event.at - SECONDS_BEHIND)
            if isinstance(event, Control):
                self._journal.control(event)
            elif not (isinstance(event, Turn) and self._struck_on_its_way(event)):
                # A worker that takes over goes back a little, and the meeting's clock must not.
                await emit(event.model_copy(update={"at": max(event.at, self._journal.meeting.now)}))

    def _struck_on_its_way(self, turn: Turn) -> bool:
        return any(s.end and turn.start < s.end and turn.end > (s.start or 0.0) for s in self._strikes)

    def _let_go(self, until: float) -> None:
        self._held_from = min(self._read_to, max(self._held_from, round(until * RATE)))
        while self._held and self._held[0][0] + len(self._held[0][1]) <= self._held_from:
            self._held.popleft()
