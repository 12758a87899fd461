"""The functions that a timer calls."""

from itertools import islice

from aws_lambda_powertools.metrics import MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext
from botocore.config import Config

from everken.domain.errors import StorageFailure
from everken.domain.tenancy import Fact
from everken.engine.erase import purge_forgotten
from everken.engine.upkeep import every_space, fold_usage, is_purge_due
from everken.ports.store import put_entry
from everken.serverless import process, queues
from everken.serverless.gateway_keys import provide_keys
from everken.serverless.process import Process
from everken.serverless.telemetry import Event, Handler, log, measure, observed
from everken.storage.aws.stream import Work, work_of

OVERDUE = 120_000
"""A job that has been due for this long has probably lost its message."""
_MOST_REQUEUED = 500
_LAST_SWEPT = "swept"
_SWEPT_AT_ONCE = 100
_TIME_FOR_A_BATCH = 180_000


def stats() -> Handler:
    here = process.current()

    def tick(event: Event, context: LambdaContext) -> dict[str, int]:
        try:
            requeued, overdue_seconds = _requeue_overdue(here)
        finally:
            fold_usage(here.engine)
        measure("OverdueSeconds", overdue_seconds, MetricUnit.Seconds)
        if requeued:
            measure("JobsRequeued", requeued)
        return {"requeued": requeued}

    return observed(tick)


def daily_sweep() -> Handler:
    here = process.current()

    def tick(event: Event, context: LambdaContext) -> dict[str, int]:
        here.engine.store.spaces.expire(here.engine.clock())
        if refused := _sweep_spaces(here, context):
            raise StorageFailure(f"The reconcile queue refused {refused} messages.")
        return {}

    return observed(tick)


def key_upkeep() -> Handler:
    here = process.current()
    # An account may make only a few of these calls a second.
    gateway = here.aws.client("apigateway", config=Config(retries={"mode": "adaptive", "max_attempts": 10}))

    def tick(event: Event, context: LambdaContext) -> dict[str, int]:
        return {"made": provide_keys(here.engine, gateway, here.wiring.api, here.wiring.usage_plans)}

    return observed(tick)


def _sweep_spaces(here: Process, context: LambdaContext) -> int:
    """Goes on from where the last sweep ended or failed. Says how many of its messages were refused."""
    directory, refused = here.engine.store.directory, 0
    last = directory.get(Fact, _LAST_SWEPT)
    tenant_id, _, key = (last.value if last else "").rpartition(" ")
    spaces = every_space(here.engine, after=(tenant_id, key))
    try:
        while batch := list(islice(spaces, _SWEPT_AT_ONCE)):
            # No job records that a space changed, so this is what makes up for a lost message about one.
            refused += len(queues.send(here, [Work(queue="reconcile", space_key=at.key) for at, _ in batch]))
            for space, head in batch:
                tenant_id, key = space.tenant_id, space.key
                if is_purge_due(here.engine, head):
                    # Noted first, so that a space which kills the function is passed over by the next run.
                    put_entry(directory, Fact(_LAST_SWEPT, f"{tenant_id} {key}"))
                    purge_forgotten(here.engine, space)
            if context.get_remaining_time_in_millis() < _TIME_FOR_A_BATCH:
                log.warning("The sweep ran out of time. The next one goes on from here.")
                break
    finally:
        put_entry(directory, Fact(_LAST_SWEPT, f"{tenant_id} {key}"))
    return refused


def _requeue_overdue(here: Process) -> tuple[int, int]:
    """How many, and how late the latest is, in seconds."""
    store, now = here.engine.store.jobs, here.engine.clock()
    jobs = [job for name in store.due(now - OVERDUE, _MOST_REQUEUED) if (job := store.get(*name))]
    refused = queues.send(here, [work_of(job) for job in jobs])
    return len(jobs) - len(refused), max(((now - job.due_at) // 1000 for job in jobs), default=0)
