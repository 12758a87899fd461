"""Notes of the vectors and lookup items that erased memories had, by which they are deleted twice.

Neither can be written on a condition, so a worker that read a memory just before its erasure may put
them back just after. That worker deletes them again when it notices. In case it dies first, the
sweep does so too, once no such worker can still be running.
"""

import time
from collections.abc import Sequence

import msgspec

from everken.domain.memory import new_id
from everken.storage import codec
from everken.storage.aws import keys
from everken.storage.aws.database import Item, Table, key_of
from everken.storage.aws.service import batches
from everken.storage.aws.vectors import S3Vectors

_WORKER_LIFE = 20 * 60_000
"""Longer than Lambda lets a function run."""
_KEYS_IN_NOTE = 2_000


class _Note(msgspec.Struct):
    tenant_id: str
    vectors: Sequence[str] = ()
    lookups: Sequence[keys.Key] = ()
    partitions: Sequence[str] = ()


class Leftovers:
    def __init__(self, table: Table, vectors: S3Vectors) -> None:
        self._table = table
        self._vectors = vectors

    def note(
        self,
        tenant_id: str,
        space_key: str,
        *,
        vectors: Sequence[str] = (),
        lookups: Sequence[keys.Key] = (),
        partitions: Sequence[str] = (),
    ) -> None:
        notes = [
            *(_Note(tenant_id, vectors=batch) for batch in batches(vectors, _KEYS_IN_NOTE)),
            *(_Note(tenant_id, lookups=batch) for batch in batches(lookups, _KEYS_IN_NOTE)),
            *([_Note(tenant_id, partitions=partitions)] if partitions else []),
        ]
        self._table.put_all(
            {(keys.LEFTOVERS, f"{space_key}#{new_id()}"): {"body": codec.dump(note)} for note in notes}
        )

    def remove(self, space_key: str, *, again: bool = False) -> None:
        """With `again`, also what was removed before."""
        for item in self._table.under(keys.LEFTOVERS, f"{space_key}#"):
            if again:
                self._remove(item)
            elif "removed" not in item:
                self._remove(item)
                self._table.put_all({key_of(item): item | {"removed": time.time_ns() // 1_000_000}})

    def expire(self, now: int) -> None:
        for item in self._table.between(keys.LEFTOVERS):
            if item.get("removed", now) < now - _WORKER_LIFE:
                self._remove(item)
                self._table.delete_all([key_of(item)])

    def _remove(self, item: Item) -> None:
        note = codec.load(_Note, item["body"])
        self._vectors.delete(note.tenant_id, note.vectors)
        self._table.delete_all(note.lookups)
        for pk in note.partitions:
            self._table.delete_all(map(key_of, self._table.between(pk)))
