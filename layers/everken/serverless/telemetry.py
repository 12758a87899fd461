"""Logs, metrics and traces. None of them gets an event, a reply or an unknown error's message."""

import logging
import os
from collections.abc import Callable, Mapping
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.logging.utils import copy_config_to_registered_loggers
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext

from everken.domain.errors import describe_failure

NAMESPACE = "Everken"

Event = dict[str, Any]
Handler = Callable[[Event, LambdaContext], Mapping[str, Any]]

log = Logger()

# Mangum logs paths and errors' messages, either of which may quote a memory.
logging.getLogger("mangum").setLevel(logging.CRITICAL)


class FunctionFailed(Exception):
    """Stands in for an error whose own message Lambda and X-Ray would record."""


def take_over_logging() -> None:
    """The engine's own messages become structured too."""
    copy_config_to_registered_loggers(log, include={logging.getLogger("everken").name})


def observed(handle: Handler) -> Handler:
    def handler(event: Event, context: LambdaContext) -> Mapping[str, Any]:
        try:
            return handle(event, context)
        except Exception as error:  # noqa: BLE001
            failure = describe_failure(error)
        measure("FunctionFailures")
        raise FunctionFailed(failure)

    logged: Handler = log.inject_lambda_context(_traced(handler), log_event=False)
    return logged


def measure(name: str, value: float = 1, unit: MetricUnit = MetricUnit.Count) -> None:
    """Its one dimension is the stack: each further one would be billed as a metric of its own."""
    metrics = EphemeralMetrics(namespace=NAMESPACE, service=log.service)
    metrics.add_metric(name, unit, value)
    metrics.flush_metrics()


def _traced(handler: Handler) -> Handler:
    """Even a disabled tracer would load the X-Ray SDK, on every cold start."""
    if os.environ.get("EVERKEN_TRACING") != "true":
        return handler
    from aws_lambda_powertools import Tracer

    tracer = Tracer(patch_modules=["botocore"])
    traced: Handler = tracer.capture_lambda_handler(handler, capture_response=False, capture_error=False)
    return traced
