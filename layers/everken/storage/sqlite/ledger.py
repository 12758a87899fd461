"""Usage. Events go straight into day totals; only their lists of reads wait to be folded."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import starmap

from everken.domain.plans import UsageEvent, UsageTotal
from everken.domain.times import day_of
from everken.storage import codec
from everken.storage.sqlite.database import Database

_FOLD_BATCH = 20_000


def put_events(connection: sqlite3.Connection, events: Sequence[UsageEvent]) -> None:
    connection.executemany(
        """INSERT INTO usage VALUES (?, ?, ?, ?, ?) ON CONFLICT (tenant, day, operation)
           DO UPDATE SET calls = calls + excluded.calls, micros = micros + excluded.micros""",
        [
            (each.tenant_id, day_of(each.at), each.operation, each.calls, each.amount_micros)
            for each in events
        ],
    )
    connection.executemany(
        "INSERT INTO reads VALUES (?)", [(codec.dump(each),) for each in events if each.reads]
    )


class SqliteLedger:
    """A read must not wait for the disk, so its event is held until the next `flush`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[UsageEvent] = []
        self._flushing = threading.Lock()
        self._moving = threading.Lock()
        """Held while events may be both in the table and waiting, and never while a flush waits its turn."""

    def record(self, event: UsageEvent) -> None:
        self._waiting.append(event)

    def flush(self) -> None:
        with self._flushing, ExitStack() as until_dropped:
            if events := self._waiting[:]:
                with self._database.writing() as connection:
                    put_events(connection, events)
                    until_dropped.enter_context(self._moving)
                del self._waiting[: len(events)]

    def totals(self, tenant_id: str, first_day: str, last_day: str) -> list[UsageTotal]:
        self.flush()
        rows = self._database.rows(
            """SELECT day, operation, calls, micros FROM usage
               WHERE tenant = ? AND day BETWEEN ? AND ? ORDER BY day, operation""",
            (tenant_id, first_day, last_day),
        )
        return list(starmap(UsageTotal, rows))

    def calls_in_month(self, tenant_id: str, month: str, *, fresh: bool = False) -> int:
        with self._moving:
            ((stored,),) = self._database.rows(
                "SELECT total(calls) FROM usage WHERE tenant = ? AND day BETWEEN ? AND ?",
                (tenant_id, f"{month}-01", f"{month}-31"),
            )
            return int(stored) + sum(each.calls for each in self._waiting if each.tenant_id == tenant_id)

    def fold(self) -> Iterator[list[UsageEvent]]:
        self.flush()
        while self._database.rows("SELECT 1 FROM reads LIMIT 1"):
            with self._database.writing() as connection:
                rows = connection.execute(
                    "SELECT rowid, body FROM reads ORDER BY rowid LIMIT ?", (_FOLD_BATCH,)
                ).fetchall()
                connection.execute("DELETE FROM reads WHERE rowid <= ?", (rows[-1][0] if rows else 0,))
            yield [codec.load(UsageEvent, body) for _, body in rows]
