"""Running a job. Each is safe twice, late or out of order, and ends done or visibly failed."""

import logging
from collections.abc import Callable

from everken.domain.errors import EverkenError, ModelFailure, NotFound, describe_failure
from everken.domain.jobs import Job, JobKind
from everken.domain.space import Space
from everken.engine import deferred, upkeep
from everken.engine.core import Call, Engine
from everken.engine.operation import operation
from everken.engine.reach import own_space

log = logging.getLogger(__name__)

_HANDLERS: dict[JobKind, Callable[[Engine, Job], None]] = {
    "learn": deferred.learn_later,
    "extract": deferred.extract_later,
    "conflicts": deferred.judge_later,
    "embed": upkeep.embed_later,
    "erase": upkeep.remove_copies,
    "erase_tenant": upkeep.erase_tenant,
}


def run_job(engine: Engine, tenant_id: str, job_id: str) -> Job | None:
    """The job afterwards, or None if it was not due. A failure is recorded on it, not raised."""
    jobs, now = engine.store.jobs, engine.clock()
    job = jobs.update(tenant_id, job_id, lambda job: job.started(now) if job.is_due(now) else None)
    if job is None:
        return None
    try:
        _HANDLERS[job.kind](engine, job)
    except Exception as error:  # noqa: BLE001
        message = str(error) if isinstance(error, EverkenError) else "The job failed unexpectedly."
        log.warning("Job %s (%s) failed: %s", job.id, job.kind, describe_failure(error))
        wait = error.retry_after * 1000 if isinstance(error, ModelFailure) else 0
        return jobs.update(tenant_id, job_id, lambda it: it.after_failure(message, engine.clock(), wait))
    return jobs.get(tenant_id, job_id)


def run_due_jobs(engine: Engine) -> int:
    """Runs jobs until none is due, and says how many."""
    count = 0
    while due := engine.store.jobs.due(engine.clock(), 100):
        ran = [run_job(engine, tenant_id, job_id) for tenant_id, job_id in due]
        if not any(ran):
            break
        count += len(ran)
    return count


def get_job(engine: Engine, call: Call, job_id: str) -> Job:
    with operation(engine, call, "jobs", "memories:read"):
        return find_job(engine, call, job_id)


def find_job(engine: Engine, call: Call, job_id: str) -> Job:
    job = engine.store.jobs.get(call.caller.tenant.id, job_id)
    space = _named_space(call)
    if job is None or (space and job.space_key != space.key):
        raise NotFound("job", job_id)
    return job


def list_jobs(engine: Engine, call: Call) -> list[Job]:
    """Those that are queued, running or failed."""
    with operation(engine, call, "jobs", "memories:read"):
        space = _named_space(call)
        return engine.store.jobs.unfinished(call.caller.tenant.id, space.key if space else None)


def retry_job(engine: Engine, call: Call, job_id: str) -> Job:
    """Only a failed job changes."""
    with operation(engine, call, "jobs", "memories:write") as current:
        space = _named_space(call)

        def again(job: Job) -> Job | None:
            return None if space and job.space_key != space.key else job.retried(current.now)

        job = engine.store.jobs.update(call.caller.tenant.id, job_id, again)
        if job is None:
            raise NotFound("job", job_id)
        engine.job_queued.set()
        return job


def _named_space(call: Call) -> Space | None:
    return None if call.user_id is None and call.caller.bound_user is None else own_space(call)
