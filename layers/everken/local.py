"""The engine in the caller's own process, behind the v1 routes: what `Client.local()` talks to."""

import asyncio
import logging
import os
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
from starlette.types import Message

from everken.api.app import create_app
from everken.api.auth import CALLER
from everken.api.threads import INLINE
from everken.api.v1.errors import report
from everken.api.v1.table import dialect
from everken.bootstrap import build_engine
from everken.client.errors import ServerError
from everken.domain.errors import EverkenError, Unauthorized
from everken.domain.tenancy import DEFAULT_TENANT, Caller
from everken.engine.access import authenticate, caller_for
from everken.engine.core import Engine
from everken.engine.jobs import run_due_jobs
from everken.engine.tenants import add_default_tenant, find_tenant
from everken.engine.upkeep import fold_usage, require_same_embedder
from everken.engine.worker import working
from everken.settings import Settings, read_settings

log = logging.getLogger(__name__)


class LocalTransport(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """Calls the routes on the caller's thread, with no socket and no event loop."""

    def __init__(self, home: str | os.PathLike[str] | None = None, key: str = "") -> None:
        """`key` selects its own tenant, in place of `default`."""
        settings, problems = read_settings()
        for problem in problems:
            log.warning("%s", problem)
        if home is not None:
            settings = settings.model_copy(update={"home": Path(home)})
        stack = ExitStack()
        try:
            self._engine = stack.enter_context(running(settings))
        except EverkenError as error:
            raise ServerError(str(error)) from error
        # A client that is never closed still finishes its jobs and its usage, when the program ends.
        self._finish = weakref.finalize(self, stack.close)
        self._app = create_app(self._engine, [dialect()], problems)
        self._key = key

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            caller = local_caller(self._engine, self._key)
        except EverkenError as error:
            refusal = report(error)
            return httpx.Response(refusal.status_code, content=bytes(refusal.body))
        scope = {
            "type": "http",
            "method": request.method,
            "path": request.url.path,
            "query_string": request.url.query,
            "headers": [(name.lower(), value) for name, value in request.headers.raw],
            CALLER: caller,
        }
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": request.read()}

        async def send(message: Message) -> None:
            sent.append(message)

        inline = INLINE.set(True)
        try:
            # Inline, nothing in a v1 route waits for a loop, so the first step runs it to its end.
            for _ in self._app(scope, receive, send).__await__():
                raise RuntimeError("A route that waits for an event loop cannot run in process.")
        finally:
            INLINE.reset(inline)
        start, *parts = sent
        body = b"".join(part.get("body", b"") for part in parts)
        return httpx.Response(start["status"], headers=start["headers"], content=body)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        return await asyncio.to_thread(self.handle_request, request)

    def close(self) -> None:
        self._finish()

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)


def local_caller(engine: Engine, key: str) -> Caller:
    """The key's holder, or with no key the owner of the tenant `default`."""
    if not key:
        return caller_for(engine, find_tenant(engine, DEFAULT_TENANT))
    try:
        return authenticate(engine, key)
    except Unauthorized as error:
        raise Unauthorized(f"{error} The local store was asked, since EVERKEN_URL is not set.") from error


@contextmanager
def running(settings: Settings) -> Iterator[Engine]:
    """The engine with its workers and its default tenant. Jobs and usage are finished on the way out."""
    engine = build_engine(settings)
    try:
        require_same_embedder(engine)
        add_default_tenant(engine)
        with working(engine):
            yield engine
        run_due_jobs(engine)
        fold_usage(engine)
    finally:
        engine.store.close()
