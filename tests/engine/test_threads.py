"""Calls take turns on the server's threads."""

import asyncio
import threading

import pytest

from everken.api.threads import run_blocking


def test_calls_that_wait_do_not_keep_others_from_starting():
    everyone = threading.Barrier(8, timeout=60)

    async def meet():
        return await asyncio.gather(*(run_blocking(everyone.wait) for _ in range(8)))

    assert sorted(asyncio.run(meet())) == list(range(8))


def test_a_call_that_fails_gives_up_its_turn():
    async def fail_often():
        for _ in range(10):
            with pytest.raises(ValueError, match="crate"):
                await run_blocking(int, "crate")
        return await asyncio.wait_for(run_blocking(int, "7"), 60)

    assert asyncio.run(fail_often()) == 7
