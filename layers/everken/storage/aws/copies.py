"""Reconciling: a space's vectors, its snapshot and its share of the tenant's count follow its rows.

Any number of workers may do it at once. Each ends by writing the space's state on condition that it
is as the worker found it, and one that finds it changed takes back whatever was erased meanwhile.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from everken.domain import lookup
from everken.domain.errors import StorageFailure
from everken.domain.memory import new_id
from everken.domain.space import Indexed, Space
from everken.ports.vectors import Probe
from everken.storage import codec
from everken.storage.aws import keys, snapshots
from everken.storage.aws.blobs import SPILL_BYTES
from everken.storage.aws.database import Database
from everken.storage.aws.leftovers import Leftovers
from everken.storage.aws.log import Log, Row, State, Top, Torn
from everken.storage.aws.service import Unmet, attempts
from everken.storage.aws.shelf import AwsShelf, lookup_items
from everken.storage.aws.snapshots import Snapshot
from everken.storage.aws.vectors import S3Vectors

_COMMITS_AT_ONCE = 250
_SHORTEST_TAIL = 16
_LONGEST_TAIL = 128
_TAIL_SHARE = 100
"""A snapshot is rewritten once the rows after it are a hundredth of the space, within those bounds."""


@dataclass(frozen=True, slots=True)
class _Step:
    space_key: str
    top: Top
    last: int
    rows: list[Row]
    fully: bool


class AwsCopies:
    def __init__(self, database: Database, log: Log, vectors: S3Vectors, large_space: int) -> None:
        self.large_space = large_space
        self.leftovers = Leftovers(database.main, vectors)
        self._database, self._log, self._vectors = database, log, vectors

    def reconcile(self, space_keys: Collection[str], *, fully: bool = False) -> dict[str, Exception]:
        """With `fully`, the snapshot is brought up to date however short its tail."""
        failures: dict[str, Exception] = {}
        waiting = set(space_keys)
        for _ in attempts():
            lost: set[str] = set()
            while waiting:
                waiting = self._advance(waiting, fully, lost, failures)
            if not (waiting := lost):
                break
        return failures | dict.fromkeys(waiting, StorageFailure("Other workers keep changing this space."))

    def drop_indexes(self, tenant_id: str) -> None:
        self._vectors.drop_indexes(tenant_id)

    def nearest_spaces(self, tenant_id: str, probe: Probe, count: int) -> list[Space]:
        places = self._vectors.nearest(tenant_id, probe, count)
        tops = self._log.tops(key for key, *_ in places)
        current = (tops[key].space for key, epoch, _ in places if tops[key].head.epoch == epoch)
        return [space for space in dict.fromkeys(current) if space and space.tenant_id == tenant_id]

    def shelf(self, tenant_id: str, space_key: str, snapshot: Snapshot) -> AwsShelf:
        return AwsShelf(self._database.main, self._log, self._vectors, tenant_id, space_key, snapshot)

    def save_state(self, space_key: str, top: Top, state: State) -> None:
        """Raises `Unmet` if it is no longer `top.state`."""
        table, old = self._database.main, top.state
        item = {"stamp": (stamp := new_id()), "body": codec.dump(replace(state, stamp=stamp))}
        unchanged = "attribute_not_exists(pk) OR #stamp = :old"
        actions = [table.put((keys.space(space_key), keys.STATE), item, unchanged, old=old.stamp)]
        if more := state.counted - old.counted:
            actions.append(table.update(keys.held(top.tenant_id), "ADD #held :more", more=more))
        self._database.transact(actions)

    def _advance(
        self, space_keys: set[str], fully: bool, lost: set[str], failures: dict[str, Exception]
    ) -> set[str]:
        """Takes each space one step. Returns those that have further to go."""

        @contextmanager
        def noting(*names: str) -> Iterator[None]:
            try:
                yield
            except (Unmet, Torn):
                lost.update(names)
            except Exception as error:  # noqa: BLE001
                failures.update(dict.fromkeys(names, error))

        by_tenant: defaultdict[str, list[_Step]] = defaultdict(list)
        for key in sorted(space_keys):
            with noting(key):
                if step := self._read(key, fully):
                    by_tenant[step.top.tenant_id].append(step)
        behind = set()
        for tenant_id, steps in by_tenant.items():
            with noting(*(step.space_key for step in steps)):
                self._vectors.put(tenant_id, (each for step in steps for each in _embedded(step)))
                for step in steps:
                    with noting(step.space_key):
                        self._finish(step)
                        behind |= {step.space_key} if step.last < step.top.head.sequence else set()
        for key in space_keys & (lost | failures.keys()):
            with noting(key):
                self.leftovers.remove(key, again=True)
        return behind

    def _read(self, space_key: str, fully: bool) -> _Step | None:
        top = self._log.top(space_key)
        is_current = top.state.indexed >= top.head.sequence
        if is_current and top.state.is_large and not fully:
            # Without its snapshot such a space may take no write, so nothing else would rebuild it.
            fully = snapshots.load(self._log.blobs, space_key).sequence < top.state.snapshot
        if is_current and not (fully and top.head.sequence):
            return None
        after = max(top.state.indexed, top.began)
        last = min(top.head.sequence, after + _COMMITS_AT_ONCE)
        rows = self._log.between(space_key, after, last, top) if last > after else []
        return _Step(space_key, top, last, rows, fully)

    def _finish(self, step: _Step) -> None:
        top, state = step.top, step.top.state
        if state.indexed < top.began:
            state = State(snapshot=top.began)
        tail = state.tail + max(len(step.rows), step.last - max(state.indexed, top.began))
        tail += _SHORTEST_TAIL * any(row.size > SPILL_BYTES for row in step.rows)
        state = replace(state, indexed=step.last, tail=tail, counted=top.head.held)
        if step.fully or tail >= min(_LONGEST_TAIL, max(_SHORTEST_TAIL, top.head.positions // _TAIL_SHARE)):
            snapshot = self._catch_up(step.space_key, top, step.last)
            state = replace(state, snapshot=snapshot.sequence, tail=0, is_large=snapshot.is_large)
        self.save_state(step.space_key, top, state)

    def _catch_up(self, space_key: str, top: Top, last: int) -> Snapshot:
        """The snapshot is read before its new rows, so scrubbing either changes it or has blanked them."""
        snapshot = snapshots.load(self._log.blobs, space_key)
        if snapshot.epoch > top.head.epoch:
            raise Torn
        if snapshot.epoch < top.head.epoch:
            snapshot = Snapshot(top.head.epoch, top.began, version=snapshot.version)
        while snapshot.sequence < last:
            end = min(last, snapshot.sequence + _COMMITS_AT_ONCE)
            rows = self._log.between(space_key, snapshot.sequence, end, top)
            replaced = snapshot.add(rows)
            if snapshot.is_large:
                self._bring_disputed(top.tenant_id, space_key, snapshot, rows)
                replaced |= self._shelve(space_key, snapshot, rows)
            elif snapshot.weight > self.large_space:
                self._shelve(space_key, snapshot, list(snapshot.rows.values()))
            self._log.blank(space_key, replaced)
            snapshot.sequence = end
            snapshots.save(self._log.blobs, space_key, snapshot)
            if replaced and any(row.size > SPILL_BYTES for row in rows):
                self._log.drop_stray_blobs(space_key)
        return snapshot

    def _bring_disputed(self, tenant_id: str, space_key: str, snapshot: Snapshot, rows: list[Row]) -> None:
        """Every prompt reads the memories of tensions, so a snapshot takes those back from its shelf."""
        shelf = self.shelf(tenant_id, space_key, snapshot)
        if missing := snapshots.disputed_in(rows) - snapshot.rows.keys():
            holders = shelf.holding(list(map(lookup.id_key, missing)))
            snapshot.add(shelf.rows_at([found[-1] for found in holders if found]))

    def _shelve(self, space_key: str, snapshot: Snapshot, rows: Sequence[Row]) -> dict[int, int]:
        latest, records = memories_in(rows)
        items = (key for record in records for key in lookup_items(space_key, snapshot.epoch, record))
        self._database.main.put_all({key: {} for key in items})
        return snapshot.shelve(latest, records)


def memories_in(rows: Sequence[Row]) -> tuple[list[Row], list[Indexed]]:
    """The last row of each memory among these, and its record."""
    latest = list({row.id: row for row in rows if row.kind == "memory"}.values())
    return latest, [record for row in latest if isinstance(record := row.record(), Indexed)]


def _embedded(step: _Step) -> Iterator[tuple[str, int, Indexed]]:
    return ((step.space_key, step.top.head.epoch, record) for record in memories_in(step.rows)[1])
