"""Finding microphones, and the computer's own sound, through the soundcard library."""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from moderator.errors import UserError


@dataclass(frozen=True)
class SoundDevice:
    id: str
    name: str
    loopback: bool
    handle: Any


def _soundcard() -> Any:
    try:
        import soundcard
    except (OSError, AssertionError) as error:  # On Linux, importing it connects to the sound server.
        raise UserError(
            "No sound system was found; on Linux, PulseAudio or PipeWire must be running."
        ) from error
    warnings.filterwarnings("ignore", "data discontinuity in recording")
    return soundcard


def _device(handle: Any) -> SoundDevice:
    return SoundDevice(str(handle.id), handle.name, bool(handle.isloopback), handle)


def sound_devices() -> list[SoundDevice]:
    return [*map(_device, _soundcard().all_microphones(include_loopback=sys.platform != "darwin"))]


def find_device(wanted: str) -> SoundDevice:
    """By id or name, or by a part of either that only one device has."""
    devices = sound_devices()
    found = [device for device in devices if wanted in (device.id, device.name)] or [
        device for device in devices if wanted.casefold() in f"{device.id} {device.name}".casefold()
    ]
    if not found:
        raise UserError(
            f'No sound device is called "{wanted}"; `moderator listen --list-devices` shows them.'
        )
    if len(found) > 1:
        raise UserError(f'"{wanted}" could be any of {", ".join(device.name for device in found)}.')
    return found[0]


def finder(wanted: str | None, default: Callable[[], SoundDevice]) -> Callable[[], SoundDevice]:
    return partial(find_device, wanted) if wanted else default


def default_microphone() -> SoundDevice:
    try:
        return _device(_soundcard().default_microphone())
    except (IndexError, RuntimeError, TypeError) as error:  # Each platform fails in its own way.
        raise UserError(
            "No microphone was found; `moderator listen --list-devices` shows the devices."
        ) from error


def default_loopback() -> SoundDevice:
    """What is being played on the default loudspeakers."""
    if sys.platform == "darwin":
        raise UserError(
            "macOS cannot record its own sound; install BlackHole and pass --system-device BlackHole."
        )
    try:
        speaker = str(_soundcard().default_speaker().id)
        # Windows gives a loopback the loudspeaker's id; PulseAudio adds a suffix.
        return next(d for d in sound_devices() if d.loopback and d.id in (speaker, f"{speaker}.monitor"))
    except (IndexError, RuntimeError, StopIteration) as error:
        raise UserError(
            "The computer's own sound cannot be recorded; name a device with --system-device."
        ) from error
