"""What the server takes from one client. docs/server.md states each of these."""

import time

MEETINGS_A_CORE = 3
# No meeting is let in while a live one is this many seconds behind.
LAG_THAT_FILLS = 10.0
# Uploads stand still while a live meeting is this far behind.
LAG_THAT_HOLDS_UPLOADS = 1.5

MESSAGE_BYTES = 1024**2
STALLED_UPLOAD_SECONDS = 60
REQUESTS_A_SECOND = 50
MESSAGES_A_SECOND = 1000
BURST_SECONDS = 10
SOCKETS_OF_A_KIND = 250
TRACKS = 100
# Pushed audio may catch up on this much, and run a little fast.
AUDIO_AHEAD_SECONDS = 60
AUDIO_PACE = 1.1


class Allowance:
    """A token bucket."""

    def __init__(self, a_second: float) -> None:
        self._rate = a_second
        self._most = self._left = a_second * BURST_SECONDS
        self._counted = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._most, self._left + (now - self._counted) * self._rate)
        self._counted = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
