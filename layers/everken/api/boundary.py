"""The edge of every request: its id, its size limit, and the one place where a failure becomes a reply."""

import logging
import secrets
from collections.abc import Sequence

from fastapi import Response
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from everken.api.dialect import Dialect
from everken.api.shortcut import Shortcuts
from everken.domain import limits
from everken.domain.errors import EverkenError, StorageFailure, TooLarge, describe_failure

log = logging.getLogger(__name__)

_HEADERS = [(b"x-content-type-options", b"nosniff")]
_TOO_LARGE = f"The body is larger than the limit of {limits.BODY_BYTES // 1_000_000} MB."


class Boundary:
    def __init__(self, app: ASGIApp, dialects: Sequence[Dialect]) -> None:
        self._app = app
        self._dialects = dialects
        self._shortcuts = Shortcuts(router for each in dialects for router in each.routers)
        self._closed = tuple(
            f"{prefix}/" for each in dialects if each.closes_paths for prefix in each.prefixes
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request_id, started = secrets.token_hex(12), False
        if scope["path"].startswith("/api/v1/"):
            scope["path"] = scope["path"].removeprefix("/api")
        elif scope["path"].startswith(self._closed) and not scope["path"].endswith("/"):
            scope["path"] += "/"

        async def send_with_id(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message["headers"] = [
                    *message.get("headers", ()),
                    (b"x-request-id", request_id.encode()),
                    *_HEADERS,
                ]
            await send(message)

        try:
            body = await _whole_body(scope, receive)
            answer = await self._shortcuts.answer(scope, body) or self._app
            await answer(scope, _replaying(body, receive), send_with_id)
        except ClientDisconnect:
            return
        except Exception as error:
            if started:
                raise
            await self._report(scope["path"], error, request_id)(scope, receive, send_with_id)

    def _report(self, path: str, error: Exception, request_id: str) -> Response:
        if isinstance(error, StorageFailure) or not isinstance(error, EverkenError):
            log.error("Request %s failed: %s", request_id, describe_failure(error))
            stored = isinstance(error, StorageFailure)
            error = (
                StorageFailure("The database failed. Try again.")
                if stored
                else EverkenError("Internal error.")
            )

        def claim(dialect: Dialect) -> int:
            return max((len(prefix) for prefix in dialect.prefixes if path.startswith(prefix)), default=0)

        return max(self._dialects, key=claim).report(error)


async def _whole_body(scope: Scope, receive: Receive) -> bytes:
    """Reads the body up to the limit. It is JSON whatever its label says, as `curl -d` mislabels it."""
    headers = dict(scope["headers"])
    if (length := headers.get(b"content-length", b"")).isdigit() and int(length) > limits.BODY_BYTES:
        raise TooLarge(_TOO_LARGE)
    if not headers.get(b"content-type", b"").startswith(b"application/json"):
        others = (pair for pair in scope["headers"] if pair[0] != b"content-type")
        scope["headers"] = [*others, (b"content-type", b"application/json")]
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > limits.BODY_BYTES:
            raise TooLarge(_TOO_LARGE)
        if not message.get("more_body"):
            return bytes(body)
    raise ClientDisconnect


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
