"""Job rows."""

import sqlite3
from collections.abc import Callable

from everken.domain.jobs import Job
from everken.storage import codec
from everken.storage.sqlite.database import Database

_ONE = "SELECT body FROM jobs WHERE id = ? AND tenant = ?"


def put_job(connection: sqlite3.Connection, job: Job) -> None:
    connection.execute(
        """INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
           DO UPDATE SET status = excluded.status, due = excluded.due, body = excluded.body""",
        (job.id, job.tenant_id, job.space_key, job.status, job.due_at, codec.dump(job)),
    )


class SqliteJobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, job: Job) -> None:
        with self._database.writing() as connection:
            put_job(connection, job)

    def get(self, tenant_id: str, job_id: str) -> Job | None:
        rows = self._database.rows(_ONE, (job_id, tenant_id))
        return codec.load(Job, rows[0][0]) if rows else None

    def update(self, tenant_id: str, job_id: str, change: Callable[[Job], Job | None]) -> Job | None:
        with self._database.writing() as connection:
            row = connection.execute(_ONE, (job_id, tenant_id)).fetchone()
            changed = change(codec.load(Job, row[0])) if row else None
            if changed:
                put_job(connection, changed)
            return changed

    def due(self, now: int, limit: int) -> list[tuple[str, str]]:
        return self._database.rows(
            """SELECT tenant, id FROM jobs WHERE status IN ('queued', 'running') AND due <= ?
               ORDER BY due, rowid LIMIT ?""",
            (now, limit),
        )

    def unfinished(self, tenant_id: str, space_key: str | None = None) -> list[Job]:
        # Keys are hex digits or empty, so the second range is every space of the tenant.
        first, last = (space_key, space_key) if space_key else ("", "~")
        rows = self._database.rows(
            """SELECT body FROM jobs WHERE tenant = ? AND space BETWEEN ? AND ? AND status != 'done'
               ORDER BY rowid""",
            (tenant_id, first, last),
        )
        return [codec.load(Job, body) for (body,) in rows]
