"""Where an endpoint's work runs, since it may block."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

INLINE = ContextVar("inline", default=False)
"""Set by a caller whose thread serves no other request, so that endpoints run on it and not in the pool."""

# Starlette's own pool takes several turns of the event loop for each call.
_POOL = ThreadPoolExecutor(40)
_AT_ONCE = 3
_TURN_SECONDS = 0.04


async def run_blocking(work: Callable[..., T], *arguments: object) -> T:
    """Calls take turns, a few at once. One that outlasts its turn goes on, and lets the next begin.

    Many busy threads only fight for the interpreter. A writer then holds the database far longer than
    its commit takes, and the jobs that finish erasures never catch up.
    """
    if INLINE.get():
        return work(*arguments)
    loop = asyncio.get_running_loop()
    await (turns := _turns_on(loop)).acquire()
    with ExitStack() as turn:
        turn.callback(turns.release)
        turn.callback(loop.call_later(_TURN_SECONDS, turn.close).cancel)
        return await loop.run_in_executor(_POOL, work, *arguments)


@lru_cache(maxsize=8)
def _turns_on(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(_AT_ONCE)
