"""Removes every copy of what was erased. Each step leaves enough behind to be run again after a crash."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice

from everken.domain import lookup
from everken.domain.errors import StorageFailure
from everken.domain.space import Space
from everken.storage import codec
from everken.storage.aws import keys, snapshots
from everken.storage.aws.copies import AwsCopies, memories_in
from everken.storage.aws.database import Database, key_of
from everken.storage.aws.jobs import AwsJobs
from everken.storage.aws.log import Log, Row, Top, Torn
from everken.storage.aws.service import Unmet, attempts, in_parallel
from everken.storage.aws.shelf import lookup_items
from everken.storage.aws.snapshots import Snapshot
from everken.storage.aws.vectors import vector_keys

_ROWS_AT_ONCE = 1_000


class Scrubber:
    def __init__(self, database: Database, log: Log, jobs: AwsJobs, copies: AwsCopies) -> None:
        self._table, self._log, self._jobs, self._copies = database.main, log, jobs, copies

    def scrub(self, space: Space, record_ids: Collection[str]) -> None:
        for _ in attempts():
            with suppress(Unmet, Torn):
                self._empty_rows(space, set(record_ids))
                # A worker that began before this line will now fail to finish, and clear up after itself.
                top = self._log.top(space.key)
                if top.head.sequence:
                    self._copies.save_state(space.key, top, top.state)
                break
        else:
            raise StorageFailure("Other workers keep changing the space that is being erased.")
        self._copies.leftovers.remove(space.key)
        self._log.drop_stray_blobs(space.key)
        self._jobs.drop_stray_blobs(space)

    def _empty_rows(self, space: Space, ids: set[str]) -> None:
        # After this, each erased record has one row that is not blank, and the snapshot says which.
        for failure in self._copies.reconcile([space.key], fully=True).values():
            raise failure
        snapshot = snapshots.load(self._log.blobs, space.key)
        top = self._log.top(space.key)
        if not top.head.sequence:
            return
        if snapshot.epoch != top.head.epoch:
            snapshot = Snapshot(top.head.epoch, top.began, version=snapshot.version)
        self._drop_earlier_epochs(space, top)
        self._drop_records(space, snapshot, ids)
        snapshots.save(self._log.blobs, space.key, snapshot)

    def _drop_records(self, space: Space, snapshot: Snapshot, ids: set[str]) -> None:
        rows, positions = [snapshot.rows[id] for id in ids if id in snapshot.rows], []
        if snapshot.is_large:
            shelf = self._copies.shelf(space.tenant_id, space.key, snapshot)
            positions = [at for found in shelf.holding(list(map(lookup.id_key, ids))) for at in found]
            rows += shelf.rows_at(positions)
        records, epoch = memories_in(rows)[1], snapshot.epoch
        # A worker may be making a space large that the snapshot shows as only nearly so.
        shelved = records if snapshot.is_large or snapshot.weight > self._copies.large_space // 2 else []
        self._copies.leftovers.note(
            space.tenant_id,
            space.key,
            vectors=[key for record in records for key in vector_keys(space.key, epoch, record)],
            lookups=[key for record in shelved for key in lookup_items(space.key, epoch, record)],
        )
        self._drop_homes(space, [(row, epoch) for row in rows])
        self._log.blank(space.key, {row.address: 0 for row in rows})
        snapshot.remove(ids, positions)

    def _drop_earlier_epochs(self, space: Space, top: Top) -> None:
        pk, last = keys.row(space.key, max(keys.address(top.began) - 1, 0))
        items, epochs = self._table.between(pk, keys.ROW, last), set[int]()
        while batch := list(islice(items, _ROWS_AT_ONCE)):
            epoch_at = {int(item["sk"].removeprefix(keys.ROW)): item["epoch"] for item in batch}
            rows = [(row, epoch_at[row.address]) for row in self._log.rows(batch)]
            vectors = {
                key
                for row, epoch in rows
                for record in memories_in([row])[1]
                for key in vector_keys(space.key, epoch, record)
            }
            fresh = set(epoch_at.values()) - epochs
            partitions = [pk for epoch in fresh for pk in keys.all_lookups(space.key, epoch)]
            self._copies.leftovers.note(
                space.tenant_id, space.key, vectors=list(vectors), partitions=partitions
            )
            self._drop_homes(space, rows)
            self._table.delete_all(map(key_of, batch))
            epochs |= fresh

    def _drop_homes(self, space: Space, rows: Sequence[tuple[Row, int]]) -> None:
        """One by one, since an import may have written the same id anew."""

        def drop(name: tuple[str, int]) -> None:
            key, mine = keys.home(space.tenant_id, name[0]), "#space = :space AND #epoch = :epoch"
            with suppress(Unmet):
                self._table.write(self._table.delete(key, mine, space=space.key, epoch=name[1]))

        in_parallel(drop, list({(row.id, epoch) for row, epoch in rows if row.kind in codec.LOCATED_KINDS}))
