"""`everken jobs`."""

from typing import TYPE_CHECKING, Annotated

import typer

from everken.cli.failures import FAILED
from everken.cli.opening import opened
from everken.cli.options import AsJson, Stack
from everken.cli.terminal import day, print_json, print_table
from everken.domain.errors import EverkenError, InvalidRequest, NotFound

if TYPE_CHECKING:
    from everken.domain.jobs import Job
    from everken.engine.core import Engine

app = typer.Typer(help="See and retry background work.", no_args_is_help=True)

OnlyTenant = Annotated[str | None, typer.Option(metavar="ID", help="Only this tenant's.")]


@app.command("list")
def list_(
    tenant: OnlyTenant = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only those that gave up.")] = False,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """List the jobs that are queued, running or failed."""
    with opened(stack) as (engine, _, _):
        jobs = _unfinished(engine, tenant)
    _show([job for job in jobs if job.status == "failed" or not failed], as_json)


@app.command()
def retry(
    id: Annotated[str | None, typer.Argument(help="The job's id.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every failed job.")] = False,
    tenant: OnlyTenant = None,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """Run a job again. A deployed stack's workers run it there."""
    from everken.engine.jobs import run_job

    if every == (id is not None):
        raise InvalidRequest("Give a job's id, or --all.")
    with opened(stack) as (engine, _, _):
        found = _unfinished(engine, tenant)
        wanted = [
            job for job in found if (job.status == "failed" if every else id in (job.id, f"job_{job.id}"))
        ]
        if id is not None and not wanted:
            raise NotFound("unfinished job", id)
        after = []
        for job in wanted:
            queued = engine.store.jobs.update(job.tenant_id, job.id, lambda it: it.retried(engine.clock()))
            after.append((None if stack else run_job(engine, job.tenant_id, job.id)) or queued or job)
    _show(after, as_json)
    if not stack and any(job.error for job in after):
        raise typer.Exit(FAILED)


def run_now(engine: "Engine", job: "Job") -> "Job":
    """Runs a job in this process, unless a worker took it first."""
    from everken.engine.jobs import run_job

    after = run_job(engine, job.tenant_id, job.id) or engine.store.jobs.get(job.tenant_id, job.id) or job
    if after.error:
        raise EverkenError(f"{after.error} To finish the work, run `everken jobs retry job_{job.id}`.")
    return after


def _unfinished(engine: "Engine", tenant_id: str | None) -> list["Job"]:
    """Deleted tenants count, since their erasure is a job."""
    from everken.domain.tenancy import Tenant

    ids = [each.id for each in engine.store.directory.entries(Tenant) if tenant_id in (None, each.id)]
    if tenant_id is not None and not ids:
        raise NotFound("tenant", tenant_id)
    return sorted(
        (job for id in ids for job in engine.store.jobs.unfinished(id)), key=lambda it: it.created_at
    )


def _show(jobs: list["Job"], as_json: bool) -> None:
    def facts(job: "Job") -> tuple[object, ...]:
        return f"job_{job.id}", job.tenant_id, job.kind, job.status, job.attempts, job.error

    if as_json:
        names = ("id", "tenantId", "kind", "status", "attempts", "error", "createdAt")
        print_json([dict(zip(names, (*facts(job), job.created_at), strict=True)) for job in jobs])
    else:
        headings = ("Id", "Tenant", "Kind", "Status", "Attempts", "Error", "Created")
        rows = ((*facts(job), day(job.created_at)) for job in jobs)
        print_table(headings, rows, empty="No jobs are waiting or failed.")
