"""The functions that a queue calls. A message only names work, so it may come twice, late or out of order."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from everken.domain.errors import describe_failure
from everken.domain.jobs import ATTEMPTS
from everken.engine.core import Engine
from everken.engine.jobs import run_job
from everken.engine.reconciling import reconcile
from everken.serverless import process, queues
from everken.serverless.process import Process
from everken.serverless.telemetry import Event, Handler, log, measure, observed
from everken.storage.aws.keys import Queue
from everken.storage.aws.stream import Work

_TIME_FOR_A_JOB = 120_000
"""With less left of the call, the job waits for the next."""
MOST_STARTS = 3 * ATTEMPTS
"""A job that kills its process records no failure, and would be started for ever."""
_CUT_OFF = "The job ran out of time or memory each time it was started."


class _Later(Exception):
    def __init__(self, seconds: int) -> None:
        self.seconds = seconds


def worker(queue: Queue) -> Handler:
    here = process.current()

    def work(event: Event, context: LambdaContext) -> Mapping[str, Any]:
        spaces = _spaces_named(event)
        behind = reconcile(here.engine, spaces) if spaces else set()
        if reconciled := len(spaces - behind):
            measure("SpacesReconciled", reconciled)
        processor = BatchProcessor(EventType.SQS, raise_on_entire_batch_failure=False)
        return process_partial_response(event, partial(_take, here, queue, behind, context), processor)

    return observed(work)


def _take(
    here: Process, queue: Queue, behind: Collection[str], call: LambdaContext, record: SQSRecord
) -> None:
    """Raises if the message is to come again, which left alone it would do only after half an hour."""
    pause = 2 ** int(record.attributes.approximate_receive_count)
    try:
        work = _read(record.body)
        if "space_key" not in work:
            _run(here.engine, work["tenant_id"], work["job_id"], call.get_remaining_time_in_millis())
        elif work["space_key"] in behind:
            raise _Later(pause)
    except Exception as error:
        if isinstance(error, _Later):
            pause = error.seconds
        else:
            log.error("Message %s failed: %s", record.message_id, describe_failure(error))
        queues.postpone(here, queue, record.receipt_handle, pause)
        raise


def _run(engine: Engine, tenant_id: str, job_id: str, time_left: int) -> None:
    """A job that fails is queued again on the table, which sends a message of its own."""
    jobs, now = engine.store.jobs, engine.clock()
    job = jobs.get(tenant_id, job_id)
    if job is None or not job.is_due(now):
        if job and job.status == "queued":
            raise _Later(math.ceil((job.due_at - now) / 1000))
        return  # It has ended, or another worker has it. If that one dies, `stats` requeues it.
    if time_left < _TIME_FOR_A_JOB:
        raise _Later(0)
    if job.attempts >= MOST_STARTS:
        job = jobs.update(tenant_id, job_id, lambda stuck: stuck.after_failure(_CUT_OFF, now))
    else:
        job = run_job(engine, tenant_id, job_id)
    if job and job.status in ("done", "failed"):
        measure("JobsDone" if job.status == "done" else "JobsFailed")


def _spaces_named(event: Event) -> set[str]:
    spaces = set()
    for record in event["Records"]:
        with suppress(msgspec.DecodeError, KeyError):  # `_take` reports a message that names nothing.
            spaces.add(_read(record["body"])["space_key"])
    return spaces


def _read(body: str) -> Work:
    return msgspec.json.decode(body, type=Work)
