"""The two clients. They differ only in how they wait."""

import asyncio
import copy
import os
import time
from collections.abc import AsyncIterator, Iterator
from importlib import import_module
from itertools import count
from typing import Any, Generic, Self, TypeVar

import httpx

from everken.client.calls import Calls
from everken.client.errors import ClientError, InvalidRequest, Unauthorized
from everken.client.tenant_calls import TenantCalls
from everken.client.wire import Page, Request, pause_after, unreachable

T = TypeVar("T")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)

DEFAULT_URL = "http://127.0.0.1:8787"


class _Connected(Calls, TenantCalls, Generic[Http]):
    _http_class: type[Http]
    _http: Http

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        user: str | None = None,
        organization: str | None = None,
        timeout: float = 60,
        retries: int = 3,
        transport: httpx.BaseTransport | httpx.AsyncBaseTransport | None = None,
    ) -> None:
        """`url` and `key` default to EVERKEN_URL and EVERKEN_KEY. `user` is whom calls are about."""
        key = (os.environ.get("EVERKEN_KEY", "") if key is None else key).strip()
        if not (key.isascii() and key.isprintable()):
            raise Unauthorized("The key holds characters that no key has. Copy it again.")
        headers = {"Authorization": key and f"Bearer {key}", "X-Org-ID": organization}
        settings: dict[str, Any] = {
            "base_url": base_url(url or os.environ.get("EVERKEN_URL") or DEFAULT_URL),
            "headers": {name: value for name, value in headers.items() if value},
            "timeout": httpx.Timeout(timeout, connect=min(timeout, 10)),
            "transport": transport,
        }
        self.user = user
        self._retries = retries
        self._http = self._http_class(**settings)
        self._owns_http = True

    @classmethod
    def local(cls, home: str | os.PathLike[str] | None = None, *, user: str | None = None) -> Self:
        """Runs the engine in this process, as the tenant `default` of `home` or else EVERKEN_HOME."""
        transport = import_module("everken.local").LocalTransport(home)
        return cls("http://localhost", "", user=user, retries=0, transport=transport)

    def for_user(self, user: str) -> Self:
        """A client about that user, on this one's connections. Closing it closes nothing."""
        if not user:  # A missing id would put everyone in one space.
            raise InvalidRequest("for_user needs a user id.")
        scoped = copy.copy(self)
        scoped.user, scoped._owns_http = user, False
        return scoped

    def _pause(self, error: ClientError, attempt: int) -> float:
        pause = pause_after(error, attempt) if attempt < self._retries else None
        if pause is None:
            raise error
        return pause


class Client(_Connected[httpx.Client]):
    """Safe to share between threads."""

    _http_class = httpx.Client

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Request[T]) -> T:
        built, attempts = request.build(self._http, self.user, may_repeat=self._retries > 0), count()
        while True:
            try:
                return request.result(self._http.send(built))
            except httpx.RequestError as error:
                time.sleep(self._pause(unreachable(built, error), next(attempts)))
            except ClientError as error:
                time.sleep(self._pause(error, next(attempts)))

    def _walk(self, request: Request[Page[T]]) -> Iterator[T]:
        while True:
            items, cursor = self._send(request)
            yield from items
            if cursor is None:
                return
            request = request.with_fields(cursor=cursor)


class AsyncClient(_Connected[httpx.AsyncClient]):
    _http_class = httpx.AsyncClient

    async def aclose(self) -> None:
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, request: Request[T]) -> T:
        built, attempts = request.build(self._http, self.user, may_repeat=self._retries > 0), count()
        while True:
            try:
                return request.result(await self._http.send(built))
            except httpx.RequestError as error:
                await asyncio.sleep(self._pause(unreachable(built, error), next(attempts)))
            except ClientError as error:
                await asyncio.sleep(self._pause(error, next(attempts)))

    async def _walk(self, request: Request[Page[T]]) -> AsyncIterator[T]:
        while True:
            items, cursor = await self._send(request)
            for item in items:
                yield item
            if cursor is None:
                return
            request = request.with_fields(cursor=cursor)


def base_url(text: str) -> httpx.URL:
    """People paste the API's own prefix too, which each request adds."""
    try:
        url = httpx.URL(text.strip().rstrip("/").removesuffix("/v1"))
    except httpx.InvalidURL as error:
        raise InvalidRequest(f"The server's URL is unusable: {error}") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise InvalidRequest(f"The server's URL must start with http:// or https://, as {DEFAULT_URL} does.")
    return url
