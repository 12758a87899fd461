"""Opens the engine, or a client, for a command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from everken.cli.terminal import warn

if TYPE_CHECKING:
    from everken.client.clients import Client
    from everken.engine.core import Engine
    from everken.settings import Settings


def settings_in_use(stack: str | None = None) -> tuple["Settings", list[str]]:
    from everken.settings import read_settings

    settings, problems = read_settings()
    if stack is not None:
        from everken.bootstrap import settings_for_stack

        return settings_for_stack(stack, settings), []
    for problem in problems:
        warn(problem)
    return settings, problems


@contextmanager
def opened(stack: str | None = None) -> Iterator[tuple["Engine", "Settings", list[str]]]:
    from everken.bootstrap import build_engine

    settings, problems = settings_in_use(stack)
    engine = build_engine(settings)
    try:
        yield engine, settings, problems
    finally:
        engine.store.close()


def connected(user: str | None = None) -> "Client":
    """To the server at EVERKEN_URL, or else to the local store."""
    from everken.client.clients import Client

    if os.environ.get("EVERKEN_URL"):
        return Client(user=user)

    from everken.local import LocalTransport

    key = os.environ.get("EVERKEN_KEY", "").strip()
    return Client("http://localhost", key, user=user, transport=LocalTransport(key=key))
