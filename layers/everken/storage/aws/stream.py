"""Reads the main table's stream: from an item's keys alone, the work that its change calls for."""

from typing import NotRequired, TypedDict, cast
from urllib.parse import unquote

from everken.domain.jobs import Job
from everken.storage.aws import keys
from everken.storage.aws.keys import Queue


class Work(TypedDict):
    """Either `tenant_id` and `job_id`, for `run_job`, or `space_key`, for `reconcile`.

    The reconcile queue gets both sorts, since erasure jobs go there.
    """

    queue: Queue
    tenant_id: NotRequired[str]
    job_id: NotRequired[str]
    space_key: NotRequired[str]


def work_of(job: Job) -> Work:
    return Work(queue=keys.QUEUES[job.kind], tenant_id=job.tenant_id, job_id=job.id)


def work_for(pk: str, sk: str, event_name: str) -> Work | None:
    """A job is announced whenever it is queued, which after a failure is before it is due."""
    kind, _, name = pk.partition("#")
    if event_name == "REMOVE":
        return None
    if kind == keys.SPACE and sk == keys.HEAD:
        return Work(queue="reconcile", space_key=name)
    if kind == keys.OPEN_JOBS:
        tenant, _, queue, job_id = sk.split("#")
        return Work(queue=cast(Queue, queue), tenant_id=unquote(tenant), job_id=job_id)
    return None
