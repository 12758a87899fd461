"""One space, held in memory and kept in step with the store."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from everken.domain.filters import Filter
from everken.domain.memory import Memory
from everken.domain.self_model import Competence
from everken.domain.space import ACCESS_BLOCK, Accesses, Head, Indexed, Record, Space, erased_by
from everken.domain.tension import Tension
from everken.search.columns import ACTIVE, NEVER, PENDING, Columns
from everken.search.index import Mask, SearchIndex
from everken.search.mentions import rows_with_terms
from everken.search.query import Query
from everken.search.selection import select
from everken.search.tally import Tally, tally_of

_MEMORY_OVERHEAD = 1_000
_SPACE_OVERHEAD = 20_000
_FEW_GAPS = 4


def size_of(records: Iterable[Indexed]) -> int:
    return sum(len(record.memory.content) + len(record.entry) + _MEMORY_OVERHEAD for record in records)


class WorkingSet:
    """Not thread-safe. Rows follow the order of writing, and any change may number them anew."""

    def __init__(self, space: Space, model: str) -> None:
        self.space = space
        self.head = Head()
        self.competences: dict[str, Competence] = {}
        self.accesses: dict[int, Accesses] = {}
        self._empty(model)

    def _empty(self, model: str) -> None:
        self.index = SearchIndex(model)
        self.columns = Columns()
        self.tensions: dict[str, Tension] = {}
        self._stored: list[Indexed | None] = []
        self._rows: dict[str, int] = {}
        self._holders: defaultdict[str, list[int]] | None = None
        self._tension_ids: defaultdict[str, list[str]] = defaultdict(list)
        self._active: list[Tension] = []
        self._active_from = self._active_until = 0
        self._text_bytes, self._index_bytes = _SPACE_OVERHEAD, 0

    @property
    def nbytes(self) -> int:
        return self._text_bytes + self._index_bytes

    @property
    def speakers(self) -> Collection[str]:
        return self.index.speakers

    def apply(self, head: Head, records: Sequence[Record]) -> None:
        touched: list[str] = []
        # Erasures go first, because a later import may have given an erased id to a new memory.
        if erased := erased_by(records):
            self._erase(sorted(erased))
            touched += self._drop_broken_tensions()
        memories = [it for it in records if isinstance(it, Indexed) and it.memory.position not in erased]
        self.take(memories)
        touched += [it.id for it in memories if it.id in self._tension_ids or it.memory.status == "pending"]
        for record in records:
            if isinstance(record, Tension) and self._is_whole(record):
                touched += self._note(record)
            elif isinstance(record, Competence):
                self.competences[record.id] = record
            elif isinstance(record, Accesses):
                self.accesses[record.block] = record
        self._review_pending(touched)
        if touched or any(isinstance(record, Tension) for record in records):
            self._active_until = 0
        if len(self._stored) > len(self._rows) * 3 // 2 + _FEW_GAPS:
            self._close_gaps()
        self.head = head

    # Exact lookups.

    def fetch_ahead(self, ids: Iterable[str]) -> None:
        """Says that these will be looked up, so that a large space can fetch them together."""

    def at(self, row: int) -> Memory:
        memory = self.columns.memories[row]
        assert memory is not None, "No mask selects an erased row."
        return memory

    def memory(self, id: str) -> Memory | None:
        row = self._rows.get(id)
        return None if row is None else self.columns.memories[row]

    def stored(self, id: str) -> Indexed | None:
        row = self._rows.get(id)
        return None if row is None else self._stored[row]

    def holders(self, key: str) -> Iterator[Memory]:
        """Every memory with that exact key, whatever its status, the last to gain it first."""
        if self._holders is None:
            self._holders = defaultdict(list)
            for row, record in enumerate(self._stored):
                self._hold(row, record.keys if record else ())
        memories = self.columns.memories
        return (memory for row in reversed(self._holders.get(key, ())) if (memory := memories[row]))

    def tensions_of(self, memory_id: str) -> list[Tension]:
        """As stored: see `standing`."""
        return [self.tensions[id] for id in self._tension_ids.get(memory_id, ())]

    def standing(self, tension: Tension, now: int) -> Tension | None:
        return tension.given([self.memory(id) for id in tension.memory_ids], now)

    def active_tensions_of(self, memory_id: str, now: int) -> list[Tension]:
        if memory_id not in self._tension_ids:
            return []
        standing = (self.standing(tension, now) for tension in self.tensions_of(memory_id))
        return [tension for tension in standing if tension and tension.status == "active"]

    def standing_tensions(self, now: int) -> list[Tension]:
        """Newest first."""
        standing = (self.standing(tension, now) for tension in self.tensions.values())
        return sorted(
            filter(None, standing), key=lambda tension: (tension.created_at, tension.id), reverse=True
        )

    def active_tensions(self, now: int) -> list[Tension]:
        """Weightiest first, then newest. Every prompt needs them, so they are kept until one changes."""
        if not self._active_from <= now < self._active_until:
            active = [tension for tension in self.standing_tensions(now) if tension.status == "active"]
            involved = filter(None, (self.memory(id) for tension in active for id in tension.memory_ids))
            ends = (memory.valid_to for memory in involved if memory.valid_to and memory.valid_to > now)
            self._active = sorted(active, key=lambda tension: tension.rank)
            self._active_from, self._active_until = now, min(ends, default=NEVER)
        return self._active

    def show(self, memory: Memory, now: int) -> Memory:
        """The memory with all that is derived: its expiry, tensions and reads."""
        block = self.accesses.get(memory.position // ACCESS_BLOCK)
        count, last = block.counts.get(memory.position, (0, None)) if block else (0, None)
        tension_ids = tuple([tension.id for tension in self.active_tensions_of(memory.id, now)])
        status = memory.status_at(now)
        if not count and not tension_ids and status == memory.status:
            return memory
        return replace(
            memory, status=status, tension_ids=tension_ids, access_count=count, last_accessed_at=last
        )

    # Reads by filter, and by likeness.

    def select(self, wanted: Filter, now: int) -> Mask:
        return select(self.columns, wanted, now)

    def pool_for(self, query: Query, wanted: Filter, now: int, limit: int) -> "WorkingSet":
        """The memories among which the ranker looks for the best `limit`: here, all of them."""
        return self

    def matching(self, memories: Sequence[Memory], wanted: Filter, now: int) -> list[Memory]:
        columns = Columns()
        columns.extend(memories)
        return list(compress(memories, select(columns, wanted, now)))

    def mentioning(self, names: Sequence[str], wanted: Filter, now: int, most: int) -> Iterator[Memory]:
        """For each name, the latest few matching memories that hold it whole."""
        mask = self.select(wanted, now)
        for name in names:
            whole = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
            suspects = map(self.at, rows_with_terms(self.index, name, mask)[::-1])
            yield from islice((memory for memory in suspects if whole.search(memory.content)), most)

    def newest(
        self, wanted: Filter, now: int, *, below: int | None = None, skip: int = 0
    ) -> Iterator[Memory]:
        """Matching memories, last written first, from below a position."""
        rows = self.select(wanted, now).nonzero()[0]
        if below is not None:
            rows = rows[: np.searchsorted(rows, self.columns.first_row_from(below))]
        return map(self.at, rows[::-1][skip:])

    def oldest(self, wanted: Filter, now: int, *, start: int = 0) -> Iterator[Memory]:
        """Matching memories, first written first, from a position."""
        first = self.columns.first_row_from(start)
        return (self.at(first + int(row)) for row in self.select(wanted, now)[first:].nonzero()[0])

    def every(self, wanted: Filter, now: int) -> Iterator[Memory]:
        """Like `oldest`, for a caller that reads to the end. A large space refuses if they are too many."""
        return self.oldest(wanted, now)

    def tally(self, wanted: Filter, now: int) -> Tally:
        return tally_of(self.columns, self.select(wanted, now))

    def entities(self, wanted: Filter, now: int, start: int, end: int) -> list[tuple[str, int]]:
        """See `Namings.commonest`."""
        return self.columns.namings().commonest(start, end, self.select(wanted, now))

    def neighbours(self, entry: bytes, limit: int) -> list[tuple[Memory, float]]:
        """Held facts that are close to a new one, with their cosines."""
        state = self.columns["state"]
        mask = ((state == ACTIVE) | (state == PENDING)) & ~self.columns["is_record"]
        return [(self.at(row), cosine) for row, cosine in self.index.neighbours(entry, mask, limit)]

    # Applying changes.

    def take(self, records: list[Indexed]) -> None:
        for record in records:
            if record.id in self._rows:
                self._rewrite(record)
        added = [record for record in records if record.id not in self._rows]
        self._append(sorted(added, key=lambda record: record.memory.position))
        self._index_bytes = self.index.nbytes

    def _append(self, records: list[Indexed]) -> None:
        first = len(self._stored)
        self.index.extend([(record.memory, record.entry) for record in records])
        self.columns.extend([record.memory for record in records])
        self._stored += records
        self._rows.update((record.memory.id, row) for row, record in enumerate(records, first))
        self._text_bytes += size_of(records)
        for row, record in enumerate(records if self._holders is not None else (), first):
            self._hold(row, record.keys)

    def _rewrite(self, record: Indexed) -> None:
        row = self._rows[record.id]
        old, self._stored[row] = self._stored[row], record
        assert old is not None
        if record.entry != old.entry:
            self.index.replace(row, record.memory, record.entry)
            self._text_bytes += len(record.entry) - len(old.entry)
        self.columns.put(row, record.memory)
        self._hold(row, set(record.keys) - set(old.keys))

    def _hold(self, row: int, keys: Iterable[str]) -> None:
        if self._holders is not None:
            for key in keys:
                self._holders[key].append(row)

    def _note(self, tension: Tension) -> tuple[str, ...]:
        if tension.id not in self.tensions:
            for id in tension.memory_ids:
                self._tension_ids[id].append(tension.id)
        self.tensions[tension.id] = tension
        return tension.memory_ids

    def _is_whole(self, tension: Tension) -> bool:
        """Whether none of its memories was erased. Its row outlives them until the erasure's job runs."""
        return all(map(self.stored, tension.memory_ids))

    def _drop_broken_tensions(self) -> list[str]:
        """Returns the ids that they named."""
        named: list[str] = []
        for tension in [each for each in self.tensions.values() if not self._is_whole(each)]:
            del self.tensions[tension.id]
            named += tension.memory_ids
            for id in tension.memory_ids:
                self._tension_ids[id].remove(tension.id)
                if not self._tension_ids[id]:
                    del self._tension_ids[id]
        return named

    def _erase(self, positions: list[int]) -> None:
        for row in self.columns.rows_at(positions):
            if record := self._stored[row]:
                self._stored[row] = None
                self.columns.put(row, None)
                self.index.remove(row)
                del self._rows[record.id]

    def _close_gaps(self) -> None:
        """Erased rows take room, so a space that is much erased is indexed again."""
        kept, tensions = list(filter(None, self._stored)), self.tensions.values()
        self._empty(self.index.model)
        self.take(kept)
        for tension in tensions:
            self._note(tension)
        self._review_pending([record.id for record in kept if record.memory.status == "pending"])

    def _review_pending(self, touched: list[str]) -> None:
        """A memory is pending only while a tension with an earlier memory holds it back."""
        involved = {id for each in touched for tension in self.tensions_of(each) for id in tension.memory_ids}
        for id in involved.union(touched):
            if (record := self.stored(id)) and record.memory.status == "pending":
                memory = record.memory
                rivals = (
                    self.memory(rival)
                    for tension in self.tensions_of(id)
                    if tension.status == "active"
                    for rival in tension.memory_ids
                )
                waits = any(rival and rival.is_held and rival.position < memory.position for rival in rivals)
                self._settle(memory if waits else replace(memory, status="active"))

    def _settle(self, memory: Memory) -> None:
        self.columns.put(self._rows[memory.id], memory)
