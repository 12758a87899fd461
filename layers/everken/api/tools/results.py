"""From a tool's name and arguments to its result. A failure is a result too, which says what to change."""

import logging
import re
from collections.abc import Mapping
from typing import Any

import msgspec
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from everken.api.dialect import Malformed
from everken.api.tools.arguments import Arguments
from everken.api.tools.catalogue import TOOLS
from everken.domain.errors import (
    EverkenError,
    InvalidRequest,
    NotFound,
    StorageFailure,
    Throttled,
    describe_failure,
)
from everken.engine.core import Call, Engine

log = logging.getLogger(__name__)

Result = dict[str, Any]
"""MCP's `CallToolResult`, as on the wire."""

_FIELD = re.compile(r"^(?:items\.0\.)?([\w-]+)")
_OUR_NAMES = {"entities": "relatedEntities", "Idempotency-Key": "idempotencyKey", "resolvedBy": "reason"}
_FINDERS = {"memory": "memory_recall", "tension": "memory_review"}


def run_tool(engine: Engine, call: Call, name: str, arguments: Mapping[str, Any]) -> Result:
    tool = TOOLS[name]
    try:
        reply = tool.function(engine, call, _read(tool.arguments, arguments))
    except Exception as error:  # noqa: BLE001
        if isinstance(error, EverkenError) and not isinstance(error, StorageFailure):
            return failure(_advice(error))
        log.error("Tool %s failed: %s", name, describe_failure(error))
        return failure("Everken failed, through no fault of this call. Try again.")
    text = msgspec.json.encode(reply).decode()
    return {"content": [{"type": "text", "text": text}], "structuredContent": reply, "isError": False}


def failure(message: str) -> Result:
    return {"content": [{"type": "text", "text": message}], "isError": True}


def _read(kind: type[Arguments], arguments: Mapping[str, Any]) -> Arguments:
    try:
        return kind.model_validate(arguments)
    except ValidationError as error:
        faults = [{**fault, "loc": ("arguments", *fault["loc"])} for fault in error.errors()]
        raise Malformed.of(RequestValidationError(faults)) from None


def _advice(error: EverkenError) -> str:
    if isinstance(error, InvalidRequest) and not isinstance(error, Malformed):
        return "; ".join(_FIELD.sub(lambda at: _OUR_NAMES.get(at[1], at[1]), each) for each in error.issues)
    if isinstance(error, NotFound) and error.resource in _FINDERS:
        finder = _FINDERS[error.resource]
        return f"{error} Use an id from {finder}. One from a space that is only read cannot be changed here."
    if isinstance(error, Throttled):
        return f"{error} Try again in {error.retry_after:,} s."
    return str(error)
