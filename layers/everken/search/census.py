"""A few columns for every memory of a large space, by which a filter narrows what has to be fetched."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from everken.domain import lookup
from everken.domain.filters import Filter
from everken.domain.memory import Memory
from everken.ports.vectors import CENSUS, SESSION, Probe, Shelf
from everken.search.columns import ERASED, Columns, labels_of, labels_wanted
from everken.search.index import Mask
from everken.search.query import Query
from everken.search.selection import select

_LABELS = frozenset({"domains", "entities", "agent_ids", "session_ids"})
"""The fields of a filter that name labels."""
_LASTING = _LABELS - {"domains"}
"""A memory never loses one of these, so a shelf's exact keys have the last word on them."""
_SESSION_REACH = 5_000


def census_columns(memories: Sequence[Memory]) -> dict[str, NDArray[Any]]:
    columns = Columns()
    columns.extend(memories)
    sessions = [
        crc32(each.session_id.encode()) or 1 if each.is_record and each.session_id else 0 for each in memories
    ]
    return {name: columns[name] for name in CENSUS} | {SESSION: np.array(sessions, np.uint32)}


def label_groups(wanted: Filter) -> list[list[str]]:
    """Exact keys. A memory that matches has one of each group."""
    return [[lookup.label_key(kind, name) for name in names] for kind, names in labels_wanted(wanted)]


def probe_for(query: Query, wanted: Filter, model: str) -> Probe:
    return Probe(model=model, vector=query.vector, terms=query.keys.tolist(), labels=label_groups(wanted))


def is_decided(wanted: Filter) -> bool:
    """Whether all of a filter's suspects match it, so that they can be counted unread."""
    return _loosened(wanted, _LASTING) == wanted


class Census(Columns):
    """Its rows are positions. It is the shelf's columns, and over them what has changed since."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf = shelf
        self._size = 0
        self._changed: dict[int, Memory] = {}
        self._erased: list[int] = []
        self._loaded: dict[str, NDArray[Any]] = {}

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._loaded:
            self._loaded[name] = self._shelf.column(name)
            self._overlay([name], list(self._changed.values()), self._erased)
        return self._loaded[name]

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self._loaded.values())

    def update(self, size: int, memories: Sequence[Memory] = (), erased: Sequence[int] = ()) -> None:
        self._size = size
        self._changed.update((memory.position, memory) for memory in memories)
        for position in erased:
            self._changed.pop(position, None)
        self._erased += erased
        self._overlay(list(self._loaded), memories, erased)

    def suspects(self, wanted: Filter, now: int, *, by_label: bool = True) -> Mask:
        """All that match, and maybe more. `by_label` narrows them further, at a query for each label."""
        return select(self, _loosened(wanted, _LABELS if by_label else ()), now)

    def labelled(self, kind: str, names: Iterable[str]) -> Mask:
        labels, mask = {(kind, name) for name in names}, np.zeros(len(self), np.bool_)
        for positions in self._shelf.holding([lookup.label_key(*label) for label in labels]):
            mask[positions] = True
        for position, memory in self._changed.items():
            mask[position] = not labels.isdisjoint(labels_of(memory))
        return mask

    def around(self, position: int, reach: int) -> list[int]:
        """The records that come just before and after this one in its session."""
        sessions, start = self[SESSION], max(0, position - _SESSION_REACH)
        if not sessions[position]:
            return []
        same = (sessions[start : position + _SESSION_REACH] == sessions[position]).nonzero()[0] + start
        at = int(same.searchsorted(position))
        return list(same[max(0, at - reach) : at + reach + 1].tolist())

    def _overlay(self, names: list[str], memories: Sequence[Memory], erased: Sequence[int]) -> None:
        values, positions = census_columns(memories), [memory.position for memory in memories]
        for name in names:
            column = self._loaded[name]
            if len(column) < self._size:
                column = self._loaded[name] = np.pad(column, (0, self._size - len(column)))
            column[positions] = values[name]
            column[list(erased)] = ERASED


def _loosened(wanted: Filter, labels: Collection[str]) -> Filter:
    """Without the conditions that these columns, and those fields' exact keys, cannot decide."""
    is_dated = wanted.as_of is not None or wanted.known_at is not None
    dropped: dict[str, Any] = {field: () for field in _LABELS if field not in labels}
    return replace(
        wanted,
        statuses=wanted.statuses or (("active", "expired", "superseded") if is_dated else ()),
        as_of=None,
        known_at=None,
        where=None,
        any_of=tuple(_loosened(each, labels) for each in wanted.any_of),
        none_of=tuple(each for each in wanted.none_of if _loosened(each, _LASTING & {*labels}) == each),
        **dropped,
    )
