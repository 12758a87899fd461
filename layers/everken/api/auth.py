"""From a request's headers to a `Call`, the same in every dialect."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal
from urllib.parse import unquote_to_bytes

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers

from everken.api.credentials import credential_in
from everken.api.threads import run_blocking
from everken.domain.errors import EverkenError, InvalidRequest
from everken.domain.tenancy import Caller, Scope
from everken.engine.access import authenticate, identify, is_key, key_to_stamp, stamp
from everken.engine.core import Call, Engine
from everken.engine.reach import require_scope, require_session

CALLER = "everken.caller"
"""The ASGI scope key under which a gateway's authorizer hands over the caller, or why it refused one."""


async def call_of(request: Request) -> Call:
    headers = request.headers
    users = {_decoded("X-User-ID", value) for value in headers.getlist("x-user-id")}
    others = [each.strip() for value in headers.getlist("x-also-from") for each in value.split(",")]
    caller = request.scope.get(CALLER) or await _caller(request.app.state.engine, headers)
    if isinstance(caller, EverkenError):
        raise caller
    if len(users) > 1:
        raise InvalidRequest("X-User-ID: sent twice, with different users")
    also_from = tuple(_decoded("X-Also-From", each) for each in others if each)
    return Call(caller, users.pop() if users else None, also_from, headers.get("idempotency-key"))


def about(call: Call, user_id: str | None) -> Call:
    """The call, for the user that its body, query or path names."""
    if user_id is None:
        return call
    if call.user_id not in (None, user_id):
        raise InvalidRequest("userId: differs from the user that this request already names")
    return replace(call, user_id=user_id)


@dataclass(frozen=True)
class Needs:
    """The engine checks this too. Here it comes before the body is validated, and marks the route."""

    right: Scope | Literal["session"]

    async def __call__(self, request: Request) -> Call:
        call = await call_of(request)
        if self.right == "session":
            require_session(call.caller)
        else:
            require_scope(call.caller, self.right)
        return call


async def _engine(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


TheEngine = Annotated[Engine, Depends(_engine)]
Reader = Annotated[Call, Depends(Needs("memories:read"))]
Writer = Annotated[Call, Depends(Needs("memories:write"))]


async def _caller(engine: Engine, headers: Headers) -> Caller:
    credential, organisation = credential_in(headers), headers.get("x-org-id")
    if credential and not is_key(credential):  # Checking a token may fetch its issuer's keys.
        return await run_in_threadpool(authenticate, engine, credential, organisation)
    caller = identify(engine, credential, organisation)
    if key := key_to_stamp(engine, caller):  # A write may wait, and the event loop must not.
        await run_blocking(stamp, engine, key)
    return caller


def _decoded(header: str, value: str) -> str:
    try:
        return unquote_to_bytes(value.encode("latin-1")).decode()
    except UnicodeError:
        raise InvalidRequest(f"{header}: must be percent-encoded UTF-8") from None
