"""Slow work on a meeting that may be going on, such as an answer or an export."""

import asyncio
import copy
from collections.abc import Callable

from moderator.journal import Journal
from moderator.meeting import Meeting


async def off_the_loop[Result](journal: Journal, work: Callable[[Meeting], Result]) -> Result:
    while True:
        meeting = journal.meeting
        # Turns are frozen, so the snapshot can share them.
        snapshot = copy.deepcopy(meeting, {id(meeting.turns): dict(meeting.turns)})
        result = await asyncio.to_thread(work, snapshot)
        # Otherwise the result may hold words that were struck meanwhile.
        if snapshot.struck == journal.meeting.struck:
            return result
