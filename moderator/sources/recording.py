"""The sound of an audio or video file, decoded a little at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import av
import numpy as np

from moderator.audio import RATE, Samples, silence
from moderator.clock import timestamp
from moderator.documents.files import naming
from moderator.errors import UserError

# These formats state no length. FFmpeg guesses one from the bit rate, so ending early proves nothing.
_LENGTH_GUESSED = {"mp3", "aac", "ac3", "eac3", "amr", "mpeg", "mpegts"}
# A gap in these is damage. In others it may be silence that a call recorder left out.
_GAPLESS = {"flac"}
_LONGEST_GAP_SECONDS = 3600
# A file of a few kilobytes can claim weeks of silence, or a rate that makes one frame last for hours.
MOST_HOURS = 24
LOWEST_RATE = 4000


class Recording:
    """Iterate over it once, or `close` it. Afterwards `damage` says what, if anything, was wrong with it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damage: str | None = None
        self.cut_short = False
        self._decoded = 0
        self._bad_packets = 0
        with ExitStack() as opened:
            with naming(path):
                file = opened.enter_context(path.open("rb"))
            try:
                # Given an open file and no protocol, FFmpeg cannot follow a playlist to files or addresses.
                options = {"protocol_whitelist": "none"}
                self._container = av.open(file, "r", options=options)
            except (av.FFmpegError, OSError) as error:
                raise UserError(f"{path} is not a recording or a transcript, or it is damaged.") from error
            opened.callback(self._container.close)
            if not self._container.streams.audio:
                raise UserError(f"{path} has no sound in it.")
            self._stream = self._container.streams.audio[0]
            self._chunks = self._decode()
            first = next(self._chunks, None)
            if first is None:
                raise UserError(f"{path} has no sound that can be decoded; it may be cut short or damaged.")
            self._first = first
            self.close = opened.pop_all().close

    def __iter__(self) -> Iterator[Samples]:
        with closing(self):
            yield self._first
            yield from self._chunks

    def _decode(self) -> Iterator[Samples]:
        name = self.path.name
        for chunk in self._resampled():
            if self._decoded >= MOST_HOURS * 3600 * RATE:
                self.cut_short, self.damage = (
                    True,
                    f"{name} is read only up to the limit of {MOST_HOURS} hours",
                )
                return
            self._decoded += len(chunk)
            yield chunk
        heard, stated = self._decoded / RATE, self._stated_seconds()
        self.cut_short = heard < stated - max(2.0, 0.02 * stated)
        if self.cut_short:
            self.damage = f"{name} is cut short, at {timestamp(heard)} of {timestamp(stated)}"
        elif self._bad_packets:
            self.damage = f"{name} is damaged or cut short, and some of its sound is missing"

    def _stated_seconds(self) -> float:
        if self._container.format.name == "wav":
            # FFmpeg corrects a WAV's length to what is there, so ask the header. A WAV written to a pipe
            # states 2 or 4 GB, meaning "unknown".
            with self.path.open("rb") as file:
                size = int.from_bytes(file.read(8)[4:], "little")
            return 0 if size > 0x7FF00000 else self._decoded / RATE * size / self.path.stat().st_size
        if self._container.format.name in _LENGTH_GUESSED:
            return 0
        of_sound = float((self._stream.duration or 0) * (self._stream.time_base or 0))
        # A film's length says nothing sure about its sound's.
        return of_sound or (
            0 if self._container.streams.video else (self._container.duration or 0) / av.time_base
        )

    def _resampled(self) -> Iterator[Samples]:
        resampler, shape, origin = None, None, None
        for frame in self._frames():
            # Joined files and call recorders change rate or channels part-way through.
            if shape != (frame.rate, frame.format.name, frame.layout.name):
                shape = (frame.rate, frame.format.name, frame.layout.name)
                yield from self._convert(resampler, None)
                resampler = av.AudioResampler("flt", "mono", RATE)
            if frame.time is not None:
                origin = frame.time if origin is None else origin
                # Sound that was lost, or left out as silent, keeps its place on the clock.
                gap = frame.time - origin - self._decoded / RATE
                if gap > _LONGEST_GAP_SECONDS:
                    origin += gap
                elif gap > 0.25:
                    self._bad_packets += self._container.format.name in _GAPLESS
                    yield from (silence(RATE // 10) for _ in range(round(gap * 10)))
            yield from self._convert(resampler, frame)
        yield from self._convert(resampler, None)

    def _frames(self) -> Iterator[av.AudioFrame]:
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from (frame for frame in packet.decode() if frame.rate >= LOWEST_RATE)
                except av.FFmpegError:
                    self._bad_packets += 1
        except av.FFmpegError, OSError:
            self._bad_packets += 1

    def _convert(self, resampler: av.AudioResampler | None, frame: av.AudioFrame | None) -> Iterator[Samples]:
        try:
            for converted in resampler.resample(frame) if resampler else ():
                sound = converted.to_ndarray()[0]
                yield np.where(np.isfinite(sound), sound, 0).astype(np.float32)
        except av.FFmpegError:
            self._bad_packets += 1
