"""A queue of sound that overflows to disk, so that speech outruns neither the models nor memory."""

import threading
from collections import deque
from pathlib import Path

from moderator.audio import RATE, Samples, from_pcm, to_pcm

SECONDS_IN_MEMORY = 3
SECONDS_A_FILE = 5


class Spool:
    """First in, first out. Files that a crash left in `folder` come out first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._memory: deque[Samples] = deque()
        self._files = deque(sorted(folder.glob("*.pcm")))
        self._count = int(self._files[-1].stem) if self._files else 0
        self._changed = threading.Condition()
        self._closed = False
        self._failure: OSError | None = None
        self.recovered_seconds = sum(file.stat().st_size for file in self._files) / 2 / RATE

    def put(self, block: Samples) -> None:
        with self._changed:
            if self._files or sum(map(len, self._memory)) >= SECONDS_IN_MEMORY * RATE:
                self._write(block)
            else:
                self._memory.append(block)
            self._changed.notify()

    def get(self) -> Samples | None:
        with self._changed:
            self._changed.wait_for(lambda: self._memory or self._files or self._closed)
            if self._memory:
                return self._memory.popleft()
            if not self._files:
                if self._failure:
                    raise self._failure
                return None
            file = self._files.popleft()
            sound = from_pcm(file.read_bytes())
            file.unlink()
            return sound

    def close(self, failure: OSError | None = None) -> None:
        """`get` raises `failure` once it has given all that came before."""
        with self._changed:
            self._closed, self._failure = True, failure
            self._changed.notify_all()

    def _write(self, block: Samples) -> None:
        if not self._files or self._files[-1].stat().st_size >= 2 * RATE * SECONDS_A_FILE:
            self._count += 1
            self._folder.mkdir(mode=0o700, exist_ok=True)
            path = self._folder / f"{self._count:08}.pcm"
            path.touch(mode=0o600)
            self._files.append(path)
        with self._files[-1].open("ab") as file:
            file.write(to_pcm(block))
