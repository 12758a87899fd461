"""One request as data, its spelling on the wire, and the reading of its reply. Nothing here waits."""

import json
import random
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Generic, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from everken.client.errors import ClientError, InvalidRequest, RateLimited, Unreachable, error_class

T = TypeVar("T")

LONGEST_WAIT = 30
"""Seconds. A longer Retry-After is left to the caller."""
_FIRST_WAIT = 0.25
_LASTING = ("ModelFailure", "BootstrapDisabled")
_SPELLINGS = {"queue": "async"}


@dataclass(frozen=True)
class Request(Generic[T]):
    method: str
    path: str
    fields: Mapping[str, Any]
    """In snake case. `user` and `idempotency_key` travel as headers."""
    read: Callable[[httpx.Response], T]
    writes: bool = False
    content: bytes | None = None

    def with_fields(self, **fields: object) -> "Request[T]":
        return replace(self, fields={**self.fields, **fields})

    def build(
        self, http: httpx.Client | httpx.AsyncClient, user: str | None, *, may_repeat: bool
    ) -> httpx.Request:
        fields, headers = dict(self.fields), {}
        named, key = fields.pop("user", None), fields.pop("idempotency_key", None)
        if (user := user if named is None else named) is not None:
            headers["X-User-ID"] = _escaped(user)
        if key is not None or (self.writes and may_repeat):
            headers["Idempotency-Key"] = uuid.uuid4().hex if key is None else _escaped(key)
        url = f"/v1{self.path}"
        if self.content is not None or self.method in ("GET", "DELETE"):
            params = {name: _parameter(name, it) for name, it in spelled(fields).items() if it is not None}
            return http.build_request(self.method, url, params=params, headers=headers, content=self.content)
        headers["Content-Type"] = "application/json"
        # A lone surrogate becomes its JSON escape, and the server names the field that holds it.
        body = _as_json(spelled(fields)).encode(errors="backslashreplace")
        return http.build_request(self.method, url, headers=headers, content=body)

    def result(self, response: httpx.Response) -> T:
        if not response.is_success:
            raise _error_in(response)
        try:
            return self.read(response)
        except (msgspec.DecodeError, KeyError) as error:
            raise ClientError(
                f"{response.url.host} did not answer as Everken does: {error}", status=response.status_code
            ) from error


Page = tuple[Sequence[T], str | None]
"""Some items, and the cursor of those that follow."""


def reply(kind: type[T], member: str | None = None) -> Callable[[httpx.Response], T]:
    """Reads the body, or one member of it."""

    def read(response: httpx.Response) -> T:
        body = response.content if member is None else _members(response)[member]
        return msgspec.json.decode(body, type=kind)

    return read


def page(kind: type[list[T]], member: str) -> Callable[[httpx.Response], Page[T]]:
    def read(response: httpx.Response) -> Page[T]:
        members = _members(response)
        return msgspec.json.decode(members[member], type=kind), msgspec.json.decode(members["nextCursor"])

    return read


def spelled(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Only the names at the top change. What is inside `metadata` and `where` is the caller's."""
    return {
        _SPELLINGS.get(name) or _camel(name): _time(value) if isinstance(value, date) else value
        for name, value in fields.items()
    }


def segment(text: str) -> str:
    """Text as one step of a path. Dots are escaped too, or ".." would climb out of it."""
    if not text:
        raise InvalidRequest("An id or a name must not be empty.")
    return _escaped(text).replace(".", "%2E")


def unreachable(request: httpx.Request, error: httpx.RequestError) -> Unreachable:
    origin = f"{request.url.scheme}://{request.url.netloc.decode()}"
    failure = Unreachable(f"Cannot reach Everken at {origin}: {str(error) or type(error).__name__}")
    failure.__cause__ = error
    return failure


def pause_after(error: ClientError, attempt: int) -> float | None:
    """Seconds until another attempt, or None when one would not help."""
    passing = isinstance(error, Unreachable | RateLimited) or (
        error.status in (500, 502, 503, 504) and error.code not in _LASTING
    )
    if not passing or (error.retry_after or 0) > LONGEST_WAIT:
        return None
    backoff: float = min(LONGEST_WAIT, _FIRST_WAIT * 2 ** min(attempt, 10))
    return max(error.retry_after or 0, random.uniform(backoff / 2, backoff))


def _error_in(response: httpx.Response) -> ClientError:
    try:
        body = msgspec.json.decode(response.content, type=dict[str, Any])
    except msgspec.DecodeError:
        body = {}
    wait = response.headers.get("retry-after", "")
    message = body.get("message")
    if response.status_code == 401 and "authorization" not in response.request.headers:
        message = "No key was given. Set EVERKEN_KEY to a key of this server."
    return error_class(response.status_code, body.get("error"))(
        message or f"{response.url.host} answered {response.status_code} {response.reason_phrase}.",
        status=response.status_code,
        body=body,
        request_id=response.headers.get("x-request-id"),
        retry_after=int(wait) if wait.isdecimal() else None,
    )


def _members(response: httpx.Response) -> dict[str, msgspec.Raw]:
    return msgspec.json.decode(response.content, type=dict[str, msgspec.Raw])


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


def _time(value: date) -> int | str:
    return round(value.timestamp() * 1000) if isinstance(value, datetime) else value.isoformat()


def _escaped(text: str) -> str:
    return quote(text, safe="", errors="surrogatepass")


def _parameter(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple) and not value:  # A query string would lose it, and so the filter.
        raise InvalidRequest(f"{name}: is an empty list; name a value, or leave the filter out")
    return _as_json(value) if isinstance(value, Mapping) else value


def _as_json(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)
    except (TypeError, ValueError) as error:
        raise InvalidRequest(f"The request cannot be sent as JSON: {error}") from error


def _plain(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else msgspec.to_builtins(value)
