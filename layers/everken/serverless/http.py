"""An endpoint's function: a few routes behind Mangum, with the caller that the authorizer found."""

import time
from collections.abc import Sequence
from typing import Any

from mangum import Mangum
from mangum.adapter import DEFAULT_TEXT_MIME_TYPES
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from everken.api.app import create_app
from everken.api.auth import CALLER
from everken.api.dialect import Dialect
from everken.api.threads import INLINE
from everken.api.v1.table import dialect as v1
from everken.serverless import process
from everken.serverless.events import raw_headers
from everken.serverless.telemetry import Event, Handler, log, observed
from everken.serverless.verdict import read_verdict

_EXPOSED = ("X-Request-ID", "X-Next-Cursor", "Retry-After", "Idempotent-Replayed")
_PREFLIGHT_SECONDS = 7_200
_COMPRESSED_FROM = 1_000_000
"""Escaped inside Lambda's JSON, a long reply could pass the 6 MB that Lambda returns."""


def endpoint(*dialects: Dialect, problems: Sequence[str] = ()) -> Handler:
    """As on the local server, v1 reports errors on the paths that no dialect claims."""
    here = process.current()
    return serve(create_app(here.engine, [v1(()), *dialects], (*here.problems, *problems)))


def serve(app: ASGIApp) -> Handler:
    origins = process.current().wiring.allowed_origins.replace(",", " ").split()
    app = GZipMiddleware(_behind_gateway(app), _COMPRESSED_FROM, compresslevel=1)
    if origins:
        app = CORSMiddleware(app, origins, ["*"], ["*"], expose_headers=_EXPOSED, max_age=_PREFLIGHT_SECONDS)
    text_types = [*DEFAULT_TEXT_MIME_TYPES, "application/x-ndjson"]

    def answer(event: Event, context: Any) -> dict[str, Any]:
        started = time.perf_counter()
        reply = Mangum(app, lifespan="off", text_mime_types=text_types)(event, context)
        log.info(
            "Request",
            method=event["httpMethod"],
            route=event["resource"],  # The path itself may name a user or an entity.
            status=reply["statusCode"],
            tenant=_authorizer_context(event).get("principalId"),
            request_id=reply["headers"].get("x-request-id"),
            milliseconds=round((time.perf_counter() - started) * 1000, 1),
        )
        return reply

    return observed(answer)


def _behind_gateway(app: ASGIApp) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        event = scope["aws.event"]
        scope["headers"] = raw_headers(event)
        scope[CALLER] = read_verdict(_authorizer_context(event))
        # `Request.base_url` reads this. A custom domain's paths have no stage.
        stage = f"/{event['requestContext']['stage']}/"
        scope["app_root_path"] = stage if event["requestContext"].get("path", "").startswith(stage) else ""
        INLINE.set(True)
        await app(scope, receive, send)

    return call


def _authorizer_context(event: Event) -> dict[str, str]:
    return event["requestContext"].get("authorizer") or {}
