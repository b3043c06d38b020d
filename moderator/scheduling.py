"""Shares the cores between the models of every meeting in this process.

A meeting has one job at a time in each stage, so first come, first served is fair between meetings.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _give_way() -> None:
    # Elsewhere this would slow the whole process, not just the thread.
    if sys.platform == "linux":
        os.nice(10)


SPEECH = ThreadPoolExecutor(CORES + 1, "speech")
PROVISIONAL = ThreadPoolExecutor(max(1, CORES // 2), "provisional")
NOTES = ThreadPoolExecutor(CORES, "notes", _give_way)


async def in_turn[**P, T](
    lane: ThreadPoolExecutor, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs
) -> T:
    return await asyncio.get_running_loop().run_in_executor(lane, partial(work, *args, **kwargs))
