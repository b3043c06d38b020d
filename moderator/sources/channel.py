"""One sound device, watched, and opened again whenever it fails."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from moderator.audio import RATE, Samples
from moderator.events import Notice
from moderator.sources.sound_devices import SoundDevice

BLOCK = RATE // 20
CHECK_SECONDS = 1.0
STALLED_SECONDS = 3.0
DEAD_SECONDS = 8.0
RATE_SECONDS = 6.0
# 44.1 kHz taken for 48 kHz is 8 % out.
RATE_TOLERANCE = 0.06


@dataclass
class _Capture:
    """One opening of a device. A read can hang for good, so a failed capture is abandoned, not joined."""

    device: SoundDevice
    abandoned: bool = False
    failed: bool = False
    last_block: float = field(default_factory=time.monotonic)
    last_sound: float = field(default_factory=time.monotonic)
    sounded: bool = False
    counted_since: float | None = None
    counted: int = 0
    rate: float = RATE


class Channel:
    """`find` is asked again every second, so a change of default device is followed."""

    def __init__(self, label: str, find: Callable[[], SoundDevice], silence_is_a_fault: bool) -> None:
        self.label = label
        self.device = find()
        self.blocks: queue.SimpleQueue[Samples] = queue.SimpleQueue()
        self._find = find
        self._silence_is_a_fault = silence_is_a_fault

    def sample(self, seconds: float) -> list[Samples]:
        """Whatever the device gives in that time."""
        capture = self._open(self.device)
        time.sleep(seconds)
        capture.abandoned = True
        return [self.blocks.get() for _ in range(self.blocks.qsize())]

    def watch(self, tell: Callable[[Notice], None], stopped: threading.Event) -> None:
        capture: _Capture | None = self._open(self.device)
        told = None
        while not stopped.wait(CHECK_SECONDS):
            try:
                device = self._find()
            except Exception:  # Devices that are coming or going fail in each platform's own ways.
                device = None
            fault = self._fault(capture, device)
            if fault:
                if fault != told:
                    tell(Notice(subject=self.label, level="warning", text=f"The {self.label} {fault}."))
                told = fault
                if capture:
                    capture.abandoned = True
                capture = self._open(device) if device else None
            elif told and capture and capture.sounded:
                told = None
                tell(
                    Notice(
                        subject=self.label, text=f"The {self.label} is working again ({capture.device.name})."
                    )
                )
        if capture:
            capture.abandoned = True

    def _fault(self, capture: _Capture | None, device: SoundDevice | None) -> str | None:
        now = time.monotonic()
        if not capture or not device:
            return "has disappeared"
        if device.id != capture.device.id:
            return f"has changed to {device.name}"
        if capture.failed or now - capture.last_block > STALLED_SECONDS:
            return "has stopped sending sound"
        if abs(capture.rate / RATE - 1) > RATE_TOLERANCE:
            return "has changed its sample rate"
        if self._silence_is_a_fault and now - capture.last_sound > DEAD_SECONDS:
            return "is silent; it may be muted, or this program may lack permission to use it"
        return None

    def _open(self, device: SoundDevice) -> _Capture:
        capture = _Capture(device)
        threading.Thread(target=self._record, args=(capture,), daemon=True).start()
        return capture

    def _record(self, capture: _Capture) -> None:
        try:
            # The system converts from whatever rate the device runs at.
            with capture.device.handle.recorder(samplerate=RATE, blocksize=BLOCK) as recorder:
                while not capture.abandoned:
                    block = recorder.record(BLOCK).mean(axis=1, dtype="float32")
                    if not capture.abandoned:
                        _count(capture, block)
                        self.blocks.put(block)
        except Exception:  # As in `watch`.
            capture.failed = True


def _count(capture: _Capture, block: Samples) -> None:
    capture.last_block = now = time.monotonic()
    if block.any():
        capture.last_sound, capture.sounded = now, True
    capture.counted += len(block)
    if capture.counted_since is None or now - capture.counted_since >= RATE_SECONDS:
        if capture.counted_since is not None:
            capture.rate = capture.counted / (now - capture.counted_since)
        capture.counted_since, capture.counted = now, 0
