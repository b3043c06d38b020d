"""Telling a repeat from something new."""

import time
from collections import OrderedDict
from collections.abc import Hashable


class Recent:
    """Remembers each key for at least `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._seen: OrderedDict[Hashable, float] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._seen

    def is_new(self, key: Hashable) -> bool:
        """True the first time only."""
        if key in self._seen:
            return False
        self._seen[key] = now = time.monotonic()
        while next(iter(self._seen.values())) < now - self._seconds:
            self._seen.popitem(last=False)
        return True
