"""A space's memories as columns, so that a filter is a few array operations."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from everken.domain.filters import Filter
from everken.domain.memory import Kind, Memory, MemoryType, Tier
from everken.domain.where import Comparison, field_of
from everken.search.growing import Growing
from everken.search.index import Mask
from everken.search.namings import Namings

NEVER = np.iinfo(np.int64).max
ERASED, ACTIVE, PENDING, SUPERSEDED, FORGOTTEN = range(5)
TYPES: tuple[MemoryType, ...] = get_args(MemoryType)
KINDS: tuple[Kind, ...] = get_args(Kind)
TIERS: tuple[Tier, ...] = get_args(Tier)

_STATES = {"active": ACTIVE, "pending": PENDING, "superseded": SUPERSEDED}
_FIELDS_KEPT = 16

Label = tuple[str, str]


def _or_never(time: int | None) -> int:
    return NEVER if time is None else time


_COLUMNS: dict[str, tuple[type, Callable[[Memory], int]]] = {
    "state": (np.int8, lambda memory: _STATES[memory.status] if memory.forgotten_at is None else FORGOTTEN),
    "type": (np.int8, lambda memory: TYPES.index(memory.type)),
    "kind": (np.int8, lambda memory: KINDS.index(memory.kind)),
    "tier": (np.int8, lambda memory: TIERS.index(memory.tier)),
    "is_record": (np.bool_, lambda memory: memory.is_record),
    "event": (np.int64, lambda memory: memory.event_time),
    "valid_from": (np.int64, lambda memory: memory.valid_from),
    "valid_to": (np.int64, lambda memory: _or_never(memory.valid_to)),
    "stated_valid_to": (np.int64, lambda memory: _or_never(memory.stated_valid_to)),
    "created": (np.int64, lambda memory: memory.created_at),
    "retired": (np.int64, lambda memory: _or_never(memory.retired_at)),
}


def labels_of(memory: Memory) -> Iterator[Label]:
    yield from (("domain", name.casefold()) for name in memory.domains)
    yield from (("entity", name.casefold()) for name in memory.entities)
    yield from (("agent", name) for name in (memory.agent_id, *memory.other_agents) if name)
    yield from (("session", name) for name in (memory.session_id, *memory.other_sessions) if name)


def labels_wanted(wanted: Filter) -> list[tuple[str, Sequence[str]]]:
    """Each kind of label that the filter asks for, with its names as `labels_of` spells them."""
    groups = (
        ("domain", [name.casefold() for name in wanted.domains]),
        ("entity", [name.casefold() for name in wanted.entities]),
        ("agent", wanted.agent_ids),
        ("session", wanted.session_ids),
    )
    return [(kind, names) for kind, names in groups if names]


class Columns:
    """Each column is built when it is first read, so a cold space pays only for what its caller asks."""

    def __init__(self) -> None:
        self.memories: list[Memory | None] = []
        """By row. None once erased."""
        self._positions = Growing(np.int64)
        self._columns: dict[str, Growing] = {}
        self._labels: defaultdict[Label, set[int]] | None = None
        self._fields: OrderedDict[tuple[str, bool], _Field] = OrderedDict()
        self._namings: Namings | None = None

    def __len__(self) -> int:
        return len(self.memories)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            dtype, read = _COLUMNS[name]
            self._columns[name] = column = Growing(dtype)
            column.grow(len(self))[:] = [read(memory) if memory else ERASED for memory in self.memories]
        return self._columns[name].values

    def extend(self, memories: Sequence[Memory]) -> None:
        first = len(self.memories)
        self.memories += memories
        self._positions.grow(len(memories))[:] = [memory.position for memory in memories]
        for name, column in self._columns.items():
            column.grow(len(memories))[:] = list(map(_COLUMNS[name][1], memories))
        for field in self._fields.values():
            field.codes.grow(len(memories))[:] = list(map(field.code, memories))
        for row, memory in enumerate(memories if self._labels is not None else (), first):
            self._label(row, memory)

    def put(self, row: int, memory: Memory | None) -> None:
        old, self.memories[row] = self.memories[row], memory
        for name, column in self._columns.items():
            column.values[row] = _COLUMNS[name][1](memory) if memory else ERASED
        for field in self._fields.values():
            field.codes.values[row] = field.code(memory)
        if memory and old and memory.entities != old.entities:
            self._namings = None
        if self._labels is not None:
            for label in labels_of(old) if old else ():
                self._labels[label].discard(row)
            self._label(row, memory)

    def first_row_from(self, position: int) -> int:
        return int(np.searchsorted(self._positions.values, position))

    def rows_at(self, positions: Sequence[int]) -> list[int]:
        rows = np.searchsorted(self._positions.values, positions).tolist()
        known = self._positions.values
        return [row for row, at in zip(rows, positions, strict=True) if row < len(known) and known[row] == at]

    def labelled(self, kind: str, names: Iterable[str]) -> Mask:
        if self._labels is None:
            self._labels = defaultdict(set)
            for row, memory in enumerate(self.memories):
                self._label(row, memory)
        mask = np.zeros(len(self), np.bool_)
        for name in names:
            mask[list(self._labels.get((kind, name), ()))] = True
        return mask

    def namings(self) -> Namings:
        """New rows are taken in here, so that a write does nothing for it."""
        self._namings = self._namings or Namings()
        self._namings.extend(self.memories[self._namings.rows_read :])
        return self._namings

    def satisfying(self, comparison: Comparison) -> Mask:
        """The comparison runs once for each distinct value of its field, not once for each memory."""
        key = (comparison.field, comparison.is_own)
        field = self._fields[key] = self._fields.get(key) or _Field(*key, self.memories)
        self._fields.move_to_end(key)
        if len(self._fields) > _FIELDS_KEPT:
            self._fields.popitem(last=False)
        verdicts = np.fromiter(map(comparison.tester(), field.values), np.bool_, len(field.values))
        mask: Mask = verdicts[field.codes.values]
        return mask

    def _label(self, row: int, memory: Memory | None) -> None:
        if memory and self._labels is not None:
            for label in labels_of(memory):
                self._labels[label].add(row)


class _Field:
    """One metadata field: its distinct values, and which of them each row has."""

    def __init__(self, name: str, is_own: bool, memories: Sequence[Memory | None]) -> None:
        self.name = name
        self._is_own = is_own
        self.values: list[Any] = []
        self._known: dict[Hashable, int] = {}
        self.codes = Growing(np.int32)
        self.codes.grow(len(memories))[:] = list(map(self.code, memories))

    def code(self, memory: Memory | None) -> int:
        if self._is_own and memory:
            value = getattr(memory, self.name)
        else:
            value = field_of(memory.metadata if memory else {}, self.name)
        identity = (type(value).__name__, repr(value) if isinstance(value, list | dict) else value)
        code = self._known.setdefault(identity, len(self.values))
        if code == len(self.values):
            self.values.append(value)
        return code
