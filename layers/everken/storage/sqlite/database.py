"""Connections and transactions on the SQLite file."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from everken.domain.errors import StorageFailure
from everken.storage.sqlite.migrations import APPLICATION_ID, MIGRATIONS

BUSY_SECONDS = 30
_CHECKPOINT_MILLISECONDS = 100
_CHECKPOINT_PAUSE = 0.4


class Database:
    """One connection writes, in turn. Readers take a connection each from a pool, and never wait."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._write_lock = threading.Lock()
        self._truncations = 0
        self._idle: list[sqlite3.Connection] = []
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            self._writer = self._connect()
            self._migrate()
        except (OSError, sqlite3.Error) as error:
            raise StorageFailure(f"Cannot open {path}: {error}") from error

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Execute BEGIN on it to read several statements from one snapshot."""
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection)
        except sqlite3.Error as error:
            raise StorageFailure(f"The database failed: {error}") from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._write_lock:
            try:
                try:
                    self._writer.execute("BEGIN IMMEDIATE")
                    yield self._writer
                    self._writer.commit()
                finally:
                    self._writer.rollback()
            except sqlite3.Error as error:
                raise StorageFailure(f"The database failed: {error}") from error

    def truncate_log(self) -> None:
        """Deleted text stays in the write-ahead log until this empties it."""
        deadline, known = time.monotonic() + BUSY_SECONDS, self._truncations
        while not self._checkpoint(known):
            if time.monotonic() > deadline:
                raise StorageFailure("A long read keeps the write-ahead log from being emptied.")
            time.sleep(_CHECKPOINT_PAUSE)

    def close(self) -> None:
        with self._write_lock:
            while self._idle:
                self._idle.pop().close()
            self._writer.close()

    def _checkpoint(self, known: int) -> bool:
        """It holds up every writer while it waits for readers, such as a backup, so it waits only briefly."""
        with self._write_lock, self.reading() as connection:
            if self._truncations > known:  # Another thread's came after this one's deletions.
                return True
            connection.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_MILLISECONDS}")
            try:
                busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            finally:
                connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
            self._truncations += not busy
        return not busy

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        return connection

    def _migrate(self) -> None:
        if self._version() == len(MIGRATIONS):
            return
        self._enter_wal_mode()
        with self.writing() as connection:
            for statements in MIGRATIONS[self._version() :]:
                for statement in statements:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        version, application = self._writer.execute(
            "SELECT * FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if version and application != APPLICATION_ID:
            raise StorageFailure(f"{self.path} is not an Everken database.")
        if version > len(MIGRATIONS):
            raise StorageFailure(
                f"{self.path} has format {version}, and this release reads up to {len(MIGRATIONS)}. "
                "Upgrade Everken."
            )
        return int(version)

    def _enter_wal_mode(self) -> None:
        # SQLite does not apply its busy timeout to this switch, which two first starts can race for.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._writer.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
