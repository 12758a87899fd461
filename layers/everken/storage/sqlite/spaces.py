"""Spaces and their records. Each row carries the sequence of its last change, so rows are the log."""

import json
from collections.abc import Collection
from itertools import starmap

from everken.domain.limits import DAY
from everken.domain.outcome import Receipt
from everken.domain.space import Head, Space
from everken.ports.store import Changes, Commit, StaleSpace
from everken.storage import codec
from everken.storage.sqlite.database import Database
from everken.storage.sqlite.jobs import put_job
from everken.storage.sqlite.ledger import put_events

_COUNTERS = "sequence, epoch, positions, held, forgotten_since"
_HEAD = f"SELECT number, {_COUNTERS} FROM spaces WHERE key = ?"
_SCRUB_BATCH = 2_000


class SqliteSpaces:
    def __init__(self, database: Database) -> None:
        self._database = database

    def changes(self, space: Space, since: Head | None) -> Changes:
        with self._database.reading() as connection:
            connection.execute("BEGIN")
            number, *counters = connection.execute(_HEAD, (space.key,)).fetchone() or (None,)
            head = Head(*counters)
            if head == since:
                return Changes(head, (), whole=False)
            after = since.sequence if since and since.epoch == head.epoch else None
            rows = connection.execute(
                "SELECT kind, body, entry FROM records WHERE space = ? AND epoch = ? AND sequence > ?",
                (number, head.epoch, after or 0),
            )
            return Changes(head, list(starmap(codec.load_record, rows)), whole=after is None)

    def commit(self, commit: Commit) -> None:
        space, head = commit.space, commit.head
        rows = [(record.id, *codec.dump_record(record)) for record in commit.records]
        with self._database.writing() as connection:
            number, sequence, *_ = connection.execute(_HEAD, (space.key,)).fetchone() or (None, 0)
            if sequence != head.sequence - 1:
                raise StaleSpace
            if number is None:
                number = connection.execute(
                    "INSERT INTO spaces VALUES (NULL, ?, ?, NULL, 0, 0, 0, 0, NULL)",
                    (space.key, space.tenant_id),
                ).lastrowid
            user = None if commit.erases_space else space.user_id
            connection.execute(
                f"UPDATE spaces SET (user, {_COUNTERS}) = (?, ?, ?, ?, ?, ?) WHERE number = ?",
                (user, head.sequence, head.epoch, head.positions, head.held, head.forgotten_since, number),
            )
            connection.executemany(
                "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(id, number, head.epoch, head.sequence, *rest) for id, *rest in rows],
            )
            for job in commit.jobs:
                put_job(connection, job)
            if receipt := commit.receipt:
                under = commit.receipt_space or space
                connection.execute(
                    "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?, ?)",
                    (under.key, receipt.key, receipt.steps_done, receipt.expires_at, codec.dump(receipt)),
                )
            if commit.usage:
                put_events(connection, [commit.usage])

    def receipts(self, space: Space, key: str, now: int) -> list[Receipt]:
        rows = self._database.rows(
            "SELECT body FROM receipts WHERE space = ? AND key = ? AND expires > ? ORDER BY steps",
            (space.key, key, now),
        )
        return [codec.load(Receipt, body) for (body,) in rows]

    def locate(self, tenant_id: str, record_ids: Collection[str]) -> dict[str, Space]:
        rows = self._database.rows(
            """SELECT records.id, user FROM json_each(?) AS wanted
               CROSS JOIN records ON records.id = wanted.value
               CROSS JOIN spaces ON number = space AND spaces.epoch = records.epoch
               WHERE tenant = ? AND kind IN (?, ?) ORDER BY records.rowid""",
            (json.dumps(list(record_ids)), tenant_id, *codec.LOCATED_KINDS),
        )
        return {id: Space(tenant_id, user) for id, user in rows}

    def spaces(self, tenant_id: str, after: str, limit: int) -> list[tuple[Space, Head]]:
        rows = self._database.rows(
            f"""SELECT user, {_COUNTERS} FROM spaces
               WHERE tenant = ? AND key > ? AND user IS NOT NULL ORDER BY key LIMIT ?""",
            (tenant_id, after, limit),
        )
        return [(Space(tenant_id, user), Head(*counters)) for user, *counters in rows]

    def held(self, tenant_id: str, exact_for: Space | None = None) -> int:
        return int(
            self._database.rows("SELECT total(held) FROM holdings WHERE tenant = ?", (tenant_id,))[0][0]
        )

    def scrub(self, space: Space, record_ids: Collection[str]) -> None:
        for number, _, epoch, *_ in self._database.rows(_HEAD, (space.key,)):
            ids = list(record_ids)
            for start in range(0, len(ids), _SCRUB_BATCH):
                with self._database.writing() as connection:
                    connection.executemany(
                        "DELETE FROM records WHERE id = ? AND space = ?",
                        [(id, number) for id in ids[start : start + _SCRUB_BATCH]],
                    )
            while epoch and self._drop_earlier_epochs(number, epoch):
                pass
        self._database.truncate_log()

    def expire(self, now: int) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM receipts WHERE expires <= ?", (now,))
            connection.execute("DELETE FROM jobs WHERE status = 'done' AND due < ?", (now - 7 * DAY,))

    def _drop_earlier_epochs(self, number: int, epoch: int) -> int:
        """A batch at a time, so that other writers get their turn."""
        with self._database.writing() as connection:
            return connection.execute(
                """DELETE FROM records WHERE rowid IN
                   (SELECT rowid FROM records WHERE space = ? AND epoch < ? LIMIT ?)""",
                (number, epoch, _SCRUB_BATCH),
            ).rowcount
