"""How many memories a tenant holds.

The stored count lacks what is not reconciled yet. A process adds its own writes to it, so that an import for
many users stops at the plan's capacity.
"""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field

from everken.domain.space import Space
from everken.storage.aws import keys
from everken.storage.aws.database import Table
from everken.storage.aws.log import Top

_RECOUNT_SECONDS = 5
_SPACES_RECOUNTED = 2_000
_TENANTS_KEPT = 1_000


@dataclass(slots=True)
class _Reckoning:
    """The stored count at one moment, and what it lacked of the spaces that this process writes to."""

    total: int
    read_at: float
    included: dict[str, int] = field(default_factory=dict)
    """By space key, how many of that space's memories `total` includes."""

    def see(self, space_key: str, held: int, counted: int = 0) -> None:
        self.total += held - self.included.get(space_key, counted)
        self.included[space_key] = held


class Holdings:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._reckonings: OrderedDict[str, _Reckoning] = OrderedDict()
        self._lock = threading.Lock()

    def held(self, tenant_id: str, exact_for: Space | None) -> int:
        count = keys.held(tenant_id)
        own = _top_keys(exact_for.key) if exact_for else []
        items = self._table.get_all([count, *own])
        stored = int(items.get(count, {}).get("held", 0))
        if exact_for is None:
            return stored
        top, reckoning = Top.of(*map(items.get, own)), self._reckoning(tenant_id, stored, exact_for.key)
        with self._lock:
            reckoning.see(exact_for.key, top.head.held, top.state.counted)
            # The stored count may have gained other processes' writes since the reckoning began.
            return max(reckoning.total, stored + top.head.held - top.state.counted)

    def committed(self, space: Space, held: int) -> None:
        with self._lock:
            if (known := self._reckonings.get(space.tenant_id)) and space.key in known.included:
                known.see(space.key, held)

    def _reckoning(self, tenant_id: str, stored: int, own_key: str) -> _Reckoning:
        """Spaces are read after the count, so one that is reconciled in between is never counted twice."""
        with self._lock:
            known, now = self._reckonings.get(tenant_id), time.monotonic()
            if known and now - known.read_at < _RECOUNT_SECONDS:
                return known
            others = [key for key in known.included if key != own_key][-_SPACES_RECOUNTED:] if known else []
        fresh = _Reckoning(stored, now)
        items = self._table.get_all(name for key in others for name in _top_keys(key))
        for key in others:
            top = Top.of(*map(items.get, _top_keys(key)))
            if top.head.held != top.state.counted:
                fresh.see(key, top.head.held, top.state.counted)
        with self._lock:
            self._reckonings[tenant_id] = fresh
            self._reckonings.move_to_end(tenant_id)
            if len(self._reckonings) > _TENANTS_KEPT:
                self._reckonings.popitem(last=False)
        return fresh


def _top_keys(space_key: str) -> list[keys.Key]:
    return [(keys.space(space_key), name) for name in (keys.HEAD, keys.STATE)]
