"""Tenants, keys, plans and accounts: an item each, and a second that lists it under its owner."""

from collections.abc import Callable

from everken.domain.errors import StorageFailure
from everken.domain.memory import new_id
from everken.ports.store import Entry
from everken.storage import codec
from everken.storage.aws import keys
from everken.storage.aws.database import Database
from everken.storage.aws.service import RACES, Unmet, attempts


class AwsDirectory:
    """Each write leaves a random stamp, by which its retry knows it from another writer's."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._table = database.main

    def get(self, kind: type[Entry], id: str) -> Entry | None:
        item = self._table.get(_key(kind, id))
        return codec.load(kind, item["body"]) if item else None

    def add(self, entry: Entry) -> bool:
        kind, stamp = type(entry), new_id()
        item = {"body": codec.dump(entry), "stamp": stamp}
        unless_taken = "attribute_not_exists(pk) OR #stamp = :stamp"
        try:
            self._database.transact(
                [
                    self._table.put(_key(kind, entry.id), item, unless_taken, stamp=stamp),
                    self._table.put((_listing(kind, entry.owner), keys.part(entry.id)), {"id": entry.id}),
                ]
            )
        except Unmet:
            return False
        return True

    def update(self, kind: type[Entry], id: str, change: Callable[[Entry], Entry]) -> Entry | None:
        key = _key(kind, id)
        for _ in attempts(RACES):
            if (item := self._table.get(key)) is None:
                return None
            changed, stamp = change(codec.load(kind, item["body"])), new_id()
            after = {"body": codec.dump(changed), "stamp": stamp}
            try:
                self._table.write(
                    self._table.put(key, after, "#stamp IN (:old, :new)", old=item["stamp"], new=stamp)
                )
            except Unmet:
                continue
            return changed
        raise StorageFailure(f"Too many writers are changing one {kind.__name__} at once.")

    def remove(self, kind: type[Entry], id: str) -> None:
        if entry := self.get(kind, id):
            listed = (_listing(kind, entry.owner), keys.part(id))
            self._database.transact([self._table.delete(_key(kind, id)), self._table.delete(listed)])

    def entries(self, kind: type[Entry], owner: str = "") -> list[Entry]:
        ids = [item["id"] for item in self._table.between(_listing(kind, owner))]
        items = self._table.get_all(_key(kind, id) for id in ids).values()
        return sorted((codec.load(kind, item["body"]) for item in items), key=lambda entry: entry.id)


def _key(kind: type, id: str) -> keys.Key:
    return f"entry#{kind.__name__}#{keys.part(id)}", "-"


def _listing(kind: type, owner: str) -> str:
    return f"entries#{kind.__name__}#{keys.tenant_part(owner)}"
