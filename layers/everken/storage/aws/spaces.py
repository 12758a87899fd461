"""Spaces: one query reads what changed, and one transaction commits."""

from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from everken.domain.errors import StorageFailure
from everken.domain.outcome import Receipt
from everken.domain.space import Head, Space
from everken.ports.store import Changes, Commit, StaleSpace
from everken.storage import codec
from everken.storage.aws import keys, snapshots
from everken.storage.aws.copies import AwsCopies
from everken.storage.aws.database import Action, Database
from everken.storage.aws.holdings import Holdings
from everken.storage.aws.jobs import AwsJobs
from everken.storage.aws.ledger import AwsLedger
from everken.storage.aws.log import Log, Torn
from everken.storage.aws.scrubbing import Scrubber
from everken.storage.aws.service import Unmet, attempts
from everken.storage.aws.snapshots import Snapshot

_FAR_BEHIND = 64
"""A reader of a large space that is this many commits behind its snapshot starts again from it."""
_MOST_FROM_ROWS = 50_000


class AwsSpaces:
    def __init__(
        self, database: Database, log: Log, jobs: AwsJobs, ledger: AwsLedger, copies: AwsCopies
    ) -> None:
        self._database, self._table, self._log = database, database.main, log
        self._jobs, self._ledger, self._copies = jobs, ledger, copies
        self._scrubber = Scrubber(database, log, jobs, copies)
        self._holdings = Holdings(database.main)

    def changes(self, space: Space, since: Head | None) -> Changes:
        for _ in attempts():
            with suppress(Torn):
                return (since and self._since(space, since)) or self._whole(space)
        raise StorageFailure("The space's latest commits could not be read whole.")

    def commit(self, commit: Commit) -> None:
        rows, written, blobs = self._log.stage(commit)
        jobs = [self._jobs.stage(job, commit.head.sequence) for job in commit.jobs]
        outdated = self._jobs.blobs_of(commit.jobs)
        home = {"space": commit.space.key, "epoch": commit.head.epoch}
        actions = [
            *rows,
            *(
                self._table.put(keys.home(commit.space.tenant_id, row.id), home)
                for row in written
                if row.kind in codec.LOCATED_KINDS
            ),
            *(action for job in jobs for action in job.actions),
            *self._receipt(commit),
            *([self._ledger.put(commit.usage)] if commit.usage else []),
        ]
        try:
            self._land(commit, actions)
        except StaleSpace:
            self._log.blobs.delete(blobs + [job.blob for job in jobs if job.blob])
            raise
        self._holdings.committed(commit.space, commit.head.held)
        if commit.usage:
            self._ledger.count(commit.usage)
        with suppress(StorageFailure):  # The commit stands, and scrubbing finds what this leaves.
            self._log.blobs.delete(outdated)

    def receipts(self, space: Space, key: str, now: int) -> list[Receipt]:
        items = self._database.passing.between(_receipts(space, key))
        receipts = (codec.load(Receipt, item["body"]) for item in items)
        return [receipt for receipt in receipts if receipt.expires_at > now]

    def locate(self, tenant_id: str, record_ids: Collection[str]) -> dict[str, Space]:
        names = {id: keys.home(tenant_id, id) for id in record_ids}
        homes = self._table.get_all(names.values())
        tops = self._log.tops(home["space"] for home in homes.values())
        return {
            id: space
            for id, name in names.items()
            if (home := homes.get(name))
            and (top := tops[home["space"]]).head.epoch == home["epoch"]
            and (space := top.space)
        }

    def spaces(self, tenant_id: str, after: str, limit: int) -> list[tuple[Space, Head]]:
        # What is not the start of a key comes from a forged cursor, and is not sent to DynamoDB.
        first = after + "!" if after.isascii() and after.isalnum() and len(after) <= 64 else "!"
        items = self._table.between(keys.listing(tenant_id), first, page=limit)
        found: list[tuple[Space, Head]] = []
        while batch := [item["sk"] for item in islice(items, limit - len(found))]:
            tops = self._log.tops(key for key in batch if key > after).values()
            found += [(top.space, top.head) for top in tops if top.space]
        return found

    def held(self, tenant_id: str, exact_for: Space | None = None) -> int:
        return self._holdings.held(tenant_id, exact_for)

    def scrub(self, space: Space, record_ids: Collection[str]) -> None:
        self._scrubber.scrub(space, record_ids)

    def expire(self, now: int) -> None:
        """Receipts and old jobs go by their TTL."""
        self._copies.leftovers.expire(now)

    def _since(self, space: Space, since: Head) -> Changes | None:
        top, items = self._log.since(space.key, since.sequence)
        is_far_behind = top.state.is_large and top.state.snapshot > since.sequence + _FAR_BEHIND
        if top.head.epoch != since.epoch or top.head.sequence < since.sequence or is_far_behind:
            return None
        latest = {row.id: row for row in self._log.whole(items, since.sequence, top.head.sequence, top)}
        shelved = top.state.snapshot if top.state.is_large else 0
        return Changes(top.head, [row.record() for row in latest.values()], whole=False, shelved=shelved)

    def _whole(self, space: Space) -> Changes:
        """The snapshot comes first, since it says where the query may start."""
        snapshot = snapshots.load(self._log.blobs, space.key)
        top, items = self._log.since(space.key, snapshot.sequence)
        if snapshot.sequence > top.head.sequence:
            raise StorageFailure("A snapshot is newer than its table. Empty the bucket's snapshots.")
        if snapshot.epoch != top.head.epoch:
            snapshot = Snapshot(top.head.epoch, top.began)
        if top.state.is_large and not snapshot.is_large and top.head.positions > _MOST_FROM_ROWS:
            raise StorageFailure(
                f"Space {space.key} is too large to read without its snapshot, which the next sweep rebuilds."
            )
        snapshot.add(self._log.whole(items, snapshot.sequence, top.head.sequence, top))
        shelf = self._copies.shelf(space.tenant_id, space.key, snapshot) if snapshot.is_large else None
        return Changes(top.head, [row.record() for row in snapshot.rows.values()], whole=True, shelf=shelf)

    def _land(self, commit: Commit, actions: list[Action]) -> None:
        """Only an epoch's first commit must list the space. That is guessed, and a condition checks it."""
        may_have_landed = False

        def landed() -> bool:
            nonlocal may_have_landed
            may_have_landed = True
            return self._winner(commit) == commit.id

        is_first = commit.erases_space or commit.head.positions <= len(commit.records)
        for lists in (True,) if is_first else (False, True):
            with suppress(Unmet):
                return self._database.transact(self._head(commit, lists) + actions, landed=landed)
            if not lists and self._log.top(commit.space.key).head.sequence >= commit.head.sequence:
                break
        if not may_have_landed:
            raise StaleSpace
        for _ in attempts():  # The winner's row can show a moment after its head.
            if winner := self._winner(commit):
                if winner == commit.id:
                    return None
                raise StaleSpace
        raise StorageFailure("It is not known whether the write was stored.")

    def _winner(self, commit: Commit) -> str | None:
        item = self._table.get(keys.row(commit.space.key, keys.address(commit.head.sequence)))
        return item["commit"] if item else None

    def _head(self, commit: Commit, lists: bool) -> list[Action]:
        space, head, table = commit.space, commit.head, self._table
        values = {
            "body": codec.dump(head),
            "sequence": head.sequence,
            "tenant": space.tenant_id,
            "format": codec.FORMAT_VERSION,
        } | ({"began": head.sequence} if commit.erases_space else {"user": space.user_id})
        change = "SET " + ", ".join(f"#{name} = :{name}" for name in values)
        when = "#sequence = :before" if head.sequence > 1 else "attribute_not_exists(pk)"
        update = table.update(
            (keys.space(space.key), keys.HEAD),
            f"{change} REMOVE #user" if commit.erases_space else change,
            when if lists else f"{when} AND attribute_exists(#user)",
            before=head.sequence - 1 or None,
            **values,
        )
        listed = (keys.listing(space.tenant_id), space.key)
        listing = table.delete(listed) if commit.erases_space else table.put(listed, {})
        return [update, listing] if lists else [update]

    def _receipt(self, commit: Commit) -> list[Action]:
        if (receipt := commit.receipt) is None:
            return []
        key = (_receipts(commit.receipt_space or commit.space, receipt.key), f"{receipt.steps_done:010}")
        item = {"body": codec.dump(receipt), "expires": receipt.expires_at // 1000 + 1}
        return [self._database.passing.put(key, item)]


def _receipts(space: Space, key: str) -> str:
    return f"receipt#{space.key}#{keys.part(key)}"
