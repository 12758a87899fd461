"""All of a tenant's memories in one index, which says where a search of every user should look."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from everken.domain.filters import Filter
from everken.domain.space import Head, Indexed, Space, erased_by
from everken.ports.store import Changes
from everken.search.columns import Columns
from everken.search.index import SearchIndex
from everken.search.query import Query
from everken.search.ranking import rank
from everken.search.selection import select
from everken.search.working_set import size_of

TYPICAL_BYTES = 2_500
"""What a short memory costs here."""


class Panorama:
    """Not thread-safe. It only proposes spaces: each is then opened, and has the last word."""

    def __init__(self, model: str) -> None:
        self._index, self._columns = SearchIndex(model), Columns()
        self._heads: dict[Space, Head] = {}
        self._rows: dict[Space, dict[int, int]] = {}
        """For each space, the row of each position."""
        self._owners: list[Space] = []
        self._text_bytes = 0

    @property
    def nbytes(self) -> int:
        return self._text_bytes + self._index.nbytes

    def follow(self, heads: Mapping[Space, Head], changes: Callable[[Space, Head | None], Changes]) -> None:
        """Catches up with the spaces that moved, and drops those that are gone."""
        added: list[Indexed] = []
        for space in self._heads.keys() - heads.keys():
            self._drop(space)
        for space, head in heads.items():
            if (known := self._heads.get(space)) != head:
                added += self._apply(space, changes(space, known))
        self._index.extend([(each.memory, each.entry) for each in added])
        self._columns.extend([each.memory for each in added])
        self._text_bytes += size_of(added)

    def nearest_spaces(self, query: Query, wanted: Filter, now: int, count: int) -> list[Space]:
        """Those that hold the best `count` memories, best first."""
        hits = rank(query, [(self._index, select(self._columns, wanted, now))], count, floor=False)
        return list(dict.fromkeys(self._owners[hit.row] for hit in hits))

    def _apply(self, space: Space, changes: Changes) -> list[Indexed]:
        """Returns the memories to append, which already have their rows. A changed one gets a new row."""
        if changes.whole:
            self._drop(space)
        self._heads[space] = changes.head
        rows = self._rows.setdefault(space, {})
        erased = erased_by(changes.records)
        written = {each.memory.position: each for each in changes.records if isinstance(each, Indexed)}
        for position in (erased | written.keys()) & rows.keys():
            self._remove(rows.pop(position))
        kept = sorted(written.keys() - erased)
        rows.update((position, row) for row, position in enumerate(kept, len(self._owners)))
        self._owners += [space] * len(kept)
        return [_released(written[position]) for position in kept]

    def _drop(self, space: Space) -> None:
        self._heads.pop(space, None)
        for row in self._rows.pop(space, {}).values():
            self._remove(row)

    def _remove(self, row: int) -> None:
        self._index.remove(row)
        self._columns.put(row, None)


def _released(record: Indexed) -> Indexed:
    """Only its space knows whether a pending memory still waits."""
    is_pending = record.memory.status == "pending"
    return replace(record, memory=replace(record.memory, status="active")) if is_pending else record
