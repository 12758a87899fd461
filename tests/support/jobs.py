"""Jobs in states that take long to reach."""

from everken.domain.jobs import ATTEMPTS


def failed_job(api, message):
    """Queues a turn, and uses up its job's attempts."""
    engine = api.backend.engine
    id = api.queue_turn(message)

    def fail(job):
        return job.started(engine.clock()).after_failure("The model did not answer.", engine.clock())

    for _ in range(ATTEMPTS):
        engine.store.jobs.update(api.tenant_id, id.removeprefix("job_"), fail)
    return id
