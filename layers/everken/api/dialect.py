"""What a dialect gives the app: its routes, and its way of reporting an error."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, get_type_hints

import msgspec
from fastapi import APIRouter, Response
from fastapi.exceptions import RequestValidationError
from starlette.convertors import PathConvertor, register_url_convertor

from everken.api.shortcut import ShortcutRoute
from everken.api.threads import run_blocking
from everken.domain.errors import EverkenError, InvalidRequest, Throttled, Unauthorized

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])

_MOST_ISSUES = 20


class _AnyText(PathConvertor):
    """`{name:text}` in a route. Starlette's `path` stops at a line break, which a user id may hold."""

    regex = "(?s:.*)"


register_url_convertor("text", _AnyText())


class NoSuchRoute(EverkenError):
    pass


class WrongMethod(EverkenError):
    def __init__(self, allowed: str) -> None:
        super().__init__(f"This path takes {allowed}.")
        self.allowed = allowed


class Malformed(InvalidRequest):
    """A request that does not fit its route's schema."""

    @classmethod
    def of(cls, error: RequestValidationError) -> "Malformed":
        faults = error.errors()[:_MOST_ISSUES]
        malformed = cls(*map(_issue, faults))
        malformed.faults = [{name: fault[name] for name in ("type", "loc", "msg")} for fault in faults]
        return malformed

    faults: Sequence[Mapping[str, Any]] = ()


def _issue(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"body: not valid JSON ({fault['ctx']['error']}, at character {fault['loc'][-1]})"
    path = ".".join(str(step)[:100] for step in fault["loc"][1:]) or fault["loc"][0]
    reason = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"]
    return f"{path}: {reason.removeprefix('Value error, ')}"


@dataclass(frozen=True)
class Dialect:
    prefixes: tuple[str, ...]
    """Errors under these paths are this dialect's to report. The longest prefix wins."""
    routers: Sequence[APIRouter]
    report: Callable[[EverkenError], Response]
    closes_paths: bool = False
    """Its routes end in a slash, which a request may leave out."""


def error_response(error: EverkenError, status: int, body: Mapping[str, object]) -> Response:
    """With the headers that every dialect owes for that error."""
    headers = {}
    if isinstance(error, Unauthorized):
        headers["WWW-Authenticate"] = "Bearer"
    elif isinstance(error, Throttled):
        headers["Retry-After"] = str(error.retry_after)
    elif isinstance(error, WrongMethod):
        headers["Allow"] = error.allowed
    # The standard encoder escapes a lone surrogate, which a message about bad input may quote.
    return Response(json.dumps(body), status, headers, "application/json")


def json_response(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, media_type="application/json")


def route(
    router: APIRouter, method: str, path: str, status: int = 200, **options: Any
) -> Callable[[Endpoint], Endpoint]:
    """Adds an endpoint. Its return type documents the reply, and mypy, not a second validation, checks it."""

    def add(function: Endpoint) -> Endpoint:
        def answer(arguments: dict[str, object]) -> Response:
            reply = function(**arguments)
            return reply if isinstance(reply, Response) else json_response(reply, status)

        @wraps(function)
        async def endpoint(**arguments: object) -> Response:
            return await run_blocking(answer, arguments)

        returned = get_type_hints(function)["return"]
        options.setdefault("response_model", None if returned is Response else returned)
        router.add_api_route(
            path,
            endpoint,
            methods=[method],
            status_code=status,
            route_class_override=ShortcutRoute,
            **options,
        )
        return function

    return add
