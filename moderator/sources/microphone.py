"""Live sound: a microphone, mixed with the computer's own sound if that was asked for."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from moderator.audio import RATE, Samples, loudness, silence
from moderator.events import Notice
from moderator.sources.channel import BLOCK, Channel
from moderator.sources.echo import EchoCanceller
from moderator.sources.spool import Spool

# How long one channel's sound waits for the other's, or the clock for either, before silence stands in.
PATIENCE_SECONDS = 0.5
_BLOCK_SECONDS = BLOCK / RATE


class LiveSound:
    live = True
    paced = True
    overhears = True

    def __init__(self, microphone: Channel, speakers: Channel | None, spool_folder: Path) -> None:
        self._channels = [microphone, speakers] if speakers else [microphone]
        self._spool = Spool(spool_folder)
        self._echo = EchoCanceller()
        self._stopped = threading.Event()
        self.on_record = True
        self.heard = self._spool.recovered_seconds
        self.level = 0.0

    def start(self, tell: Callable[[Notice], None]) -> None:
        for channel in self._channels:
            threading.Thread(target=channel.watch, args=(tell, self._stopped), daemon=True).start()
        threading.Thread(target=self._mix, daemon=True).start()

    def read(self) -> Samples | None:
        return self._spool.get()

    def talkers(self, start: float, end: float) -> dict[str, float]:
        return {}

    def stop(self) -> None:
        self._stopped.set()

    def _mix(self) -> None:
        due = time.monotonic() + PATIENCE_SECONDS
        blocks_to_drop = 0
        failure = None
        try:
            while (
                any(waiting := [channel.blocks.qsize() for channel in self._channels])
                or not self._stopped.is_set()
            ):
                now = time.monotonic()
                if all(waiting):
                    due = now + PATIENCE_SECONDS
                elif now >= due or max(waiting) * _BLOCK_SECONDS > PATIENCE_SECONDS or self._stopped.is_set():
                    # After the computer has slept, the meeting goes on from where it was.
                    due = max(due, now - PATIENCE_SECONDS) + _BLOCK_SECONDS
                else:
                    time.sleep(_BLOCK_SECONDS / 2)
                    continue
                blocks = [
                    channel.blocks.get() if count else silence(BLOCK)
                    for channel, count in zip(self._channels, waiting, strict=True)
                ]
                # What is on its way when the record resumes was said before that.
                blocks_to_drop = max(0, blocks_to_drop - 1) if self.on_record else max(waiting) + 3
                self._take([silence(BLOCK)] if blocks_to_drop else blocks)
        except OSError as error:
            failure = error
        finally:
            self._spool.close(failure)

    def _take(self, blocks: list[Samples]) -> None:
        block = self._echo.clean(*blocks) + blocks[1] if len(blocks) == 2 else blocks[0]
        self.level = loudness(block)
        self._spool.put(block)
        self.heard += _BLOCK_SECONDS
