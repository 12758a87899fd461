"""A space that is too large to load. Its memories stay in the store, and are fetched as calls need them.

Filters, counts, ids and keys are exact. A search by likeness takes the vector index's candidates and
whatever the index does not have yet, and hands them to the ranker as a small working set.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from everken.domain import lookup
from everken.domain.errors import InvalidRequest
from everken.domain.filters import Filter
from everken.domain.memory import Memory
from everken.domain.space import Head, Indexed, Record, Space
from everken.ports.vectors import FACT, Probe, Shelf
from everken.search.census import Census, is_decided, label_groups, probe_for
from everken.search.columns import ERASED
from everken.search.entry import direction, is_current, is_readable, passage_keys
from everken.search.index import Mask, Slots
from everken.search.keywords import keywords
from everken.search.namings import Namings
from everken.search.query import Query
from everken.search.tally import NOTHING, Tally, tally_of
from everken.search.working_set import WorkingSet, size_of

MOST_READ = 50_000
"""The most memories that one call fetches in order to count them."""
_CANDIDATES = 100
_NEAR_FACTS = 24
_MOST_CANDIDATES = 2_000
_WITH_NEIGHBOURS = 25
_READ_ALL = 200
"""If no more memories than this can match, all are ranked and the index is not asked."""
_CLAIM_HOLDERS = 256
_FETCHED_KEPT = 4_000
_FIRST_BATCH, _LARGEST_BATCH = 16, 1_600
_HELD = Filter(statuses=("active", "expired", "pending"))


class ShelvedSet(WorkingSet):
    """Its own index and columns stay empty."""

    def __init__(self, space: Space, model: str, shelf: Shelf) -> None:
        super().__init__(space, model)
        self._shelf, self._census = shelf, Census(shelf)
        self._known: dict[int, Indexed] = {}
        """By position: what came as changes, which is newer than the shelf."""
        self._fetched: dict[int, Indexed] = {}
        self._settled: dict[int, Memory] = {}
        self._unindexed: set[int] = set()
        self._positions: dict[str, int | None] = {}
        self._speakers: set[str] = set()

    @property
    def nbytes(self) -> int:
        records = (*self._known.values(), *self._fetched.values())
        return super().nbytes + self._shelf.nbytes + self._census.nbytes + size_of(records)

    @property
    def speakers(self) -> set[str]:
        return self._speakers

    def apply(self, head: Head, records: Sequence[Record]) -> None:
        self._census.update(head.positions)
        super().apply(head, records)

    def fetch_ahead(self, ids: Iterable[str]) -> None:
        wanted = [id for id in dict.fromkeys(ids) if id not in self._positions]
        # An id that was erased and then imported again has two positions, and the later one counts.
        for id, found in zip(wanted, self._shelf.holding(list(map(lookup.id_key, wanted))), strict=True):
            self._positions[id] = found[-1] if found else None
        self._records([at for id in wanted if (at := self._positions[id]) is not None])

    def memory(self, id: str) -> Memory | None:
        record = self.stored(id)
        return self._memory_of(record) if record else None

    def stored(self, id: str) -> Indexed | None:
        if id not in self._positions:
            self.fetch_ahead([id])
        position = self._positions[id]
        return None if position is None else next(iter(self._records([position])), None)

    def holders(self, key: str) -> Iterator[Memory]:
        """Last written first, and of a claim's holders only the latest."""
        (shelved,) = self._shelf.holding([key], _CLAIM_HOLDERS if key.startswith(lookup.CLAIM) else 0)
        known = (position for position, record in self._known.items() if key in record.keys)
        positions = np.array(sorted({*shelved, *known}, reverse=True), np.intp)
        for records in self._in_batches(positions):
            yield from (self._memory_of(record) for record in records if key in record.keys)

    def pool_for(self, query: Query, wanted: Filter, now: int, limit: int) -> WorkingSet:
        probe, allowed = probe_for(query, wanted, self.index.model), self._allowed(wanted, now)
        best = self._candidates(probe, allowed, wanted, now, max(_CANDIDATES, limit), limit)
        near = (at for position in best[:_WITH_NEIGHBOURS] for at in self._census.around(position, 2))
        return self._pool([*best, *near], allowed)

    def mentioning(self, names: Sequence[str], wanted: Filter, now: int, most: int) -> Iterator[Memory]:
        terms = dict.fromkeys(key for name in names for key in keywords(name).keys)
        probe = Probe(model=self.index.model, terms=list(terms), labels=label_groups(wanted))
        allowed = self._allowed(wanted, now)
        best = self._candidates(probe, allowed, wanted, now, _CANDIDATES, most)
        return self._pool(best, allowed).mentioning(names, wanted, now, most)

    def neighbours(self, entry: bytes, limit: int) -> list[tuple[Memory, float]]:
        if not is_readable(entry):
            return []
        probe = Probe(
            model=self.index.model,
            vector=direction(entry) if is_current(entry, self.index.model) else None,
            terms=list(dict.fromkeys(key for keys in passage_keys(entry) for key in keys)),
            labels=[[FACT]],
        )
        allowed = self._census.suspects(_HELD, 0) & ~self._census["is_record"]
        best = self._candidates(probe, allowed, _HELD, 0, _NEAR_FACTS, limit)
        return self._pool(best, allowed).neighbours(entry, limit)

    def newest(
        self, wanted: Filter, now: int, *, below: int | None = None, skip: int = 0
    ) -> Iterator[Memory]:
        positions = self._census.suspects(wanted, now)[:below].nonzero()[0][::-1]
        if is_decided(wanted):
            positions, skip = positions[skip:], 0
        return islice(self._matching_at(positions, wanted, now), skip, None)

    def oldest(self, wanted: Filter, now: int, *, start: int = 0) -> Iterator[Memory]:
        positions = self._census.suspects(wanted, now).nonzero()[0]
        return self._matching_at(positions[positions >= start], wanted, now)

    def every(self, wanted: Filter, now: int) -> Iterator[Memory]:
        positions = self._census.suspects(wanted, now).nonzero()[0]
        if len(positions) > MOST_READ:
            raise InvalidRequest(
                f"This call would read {len(positions):,} memories of a large space, and the limit is "
                f"{MOST_READ:,}. Narrow it by type, tier, time, entity, agent or session."
            )
        return self._matching_at(positions, wanted, now)

    def tally(self, wanted: Filter, now: int) -> Tally:
        if is_decided(wanted):
            return tally_of(self._census, self._census.suspects(wanted, now))
        total, memories = NOTHING, self.every(wanted, now)
        while batch := list(islice(memories, _LARGEST_BATCH)):
            total += Tally.of(batch)
        return total

    def entities(self, wanted: Filter, now: int, start: int, end: int) -> list[tuple[str, int]]:
        return Namings(self.every(wanted, now)).commonest(start, end)

    # Fetching.

    def _allowed(self, wanted: Filter, now: int) -> Mask:
        """The index filters by label itself, but not by labels among alternatives."""
        return self._census.suspects(wanted, now, by_label=bool(wanted.any_of))

    def _candidates(
        self, probe: Probe, allowed: Mask, wanted: Filter, now: int, count: int, enough: int
    ) -> list[int]:
        """Best first. The index knows no status or metadata, so it is asked for more if too few pass."""
        if np.count_nonzero(allowed) <= _READ_ALL:
            return list(allowed.nonzero()[0].tolist())
        while True:
            proposed, has_more = self._shelf.nearest(probe, count)
            suspects = self._records([at for at in proposed if allowed[at]])
            passed = self.matching(list(map(self._memory_of, suspects)), wanted, now)
            if len(passed) >= enough or not has_more or count >= _MOST_CANDIDATES:
                return [memory.position for memory in passed]
            count = min(count * 5, _MOST_CANDIDATES)

    def _pool(self, positions: list[int], allowed: Mask) -> WorkingSet:
        records = self._records([at for at in {*positions, *self._unindexed} if allowed[at]])
        pool = WorkingSet(self.space, self.index.model)
        pool.take([replace(record, memory=self._memory_of(record)) for record in records])
        return pool

    def _matching_at(self, positions: Slots, wanted: Filter, now: int) -> Iterator[Memory]:
        for records in self._in_batches(positions):
            yield from self.matching(list(map(self._memory_of, records)), wanted, now)

    def _in_batches(self, positions: Slots) -> Iterator[list[Indexed]]:
        """They grow, since most callers want only the first few."""
        start, size = 0, _FIRST_BATCH
        while start < len(positions):
            if len(self._positions) > len(self._known) + MOST_READ:
                self._positions = {record.id: at for at, record in self._known.items()}
            yield self._records(positions[start : start + size].tolist())
            start, size = start + size, min(size * 2, _LARGEST_BATCH)

    def _records(self, positions: Sequence[int]) -> list[Indexed]:
        """In that order, less those that were erased."""
        state = self._census["state"]
        positions = [at for at in positions if state[at] != ERASED]
        missing = [at for at in positions if at not in self._known and at not in self._fetched]
        if missing and len(self._fetched) > _FETCHED_KEPT:
            self._fetched = {at: self._fetched[at] for at in positions if at in self._fetched}
        for record in self._shelf.at(missing) if missing else ():
            self._fetched[record.memory.position] = record
            self._positions[record.id] = record.memory.position
        return [found for at in positions if (found := self._known.get(at) or self._fetched.get(at))]

    def _memory_of(self, record: Indexed) -> Memory:
        return self._settled.get(record.memory.position, record.memory)

    # Applying changes.

    def take(self, records: list[Indexed]) -> None:
        for record in records:
            position = self._positions[record.id] = record.memory.position
            if position in self._known or record.id not in self._shelf.indexed:
                self._unindexed.add(position)
            self._known[position] = record
            self._settled.pop(position, None)
        self._speakers.update(record.memory.speaker for record in records if record.memory.speaker)
        self._census.update(len(self._census), [record.memory for record in records])

    def _settle(self, memory: Memory) -> None:
        self._settled[memory.position] = memory
        self._census.update(len(self._census), [memory])

    def _erase(self, positions: list[int]) -> None:
        self._census.update(len(self._census), erased=positions)
        for position in positions:
            for kept in (self._known, self._fetched, self._settled):
                kept.pop(position, None)
