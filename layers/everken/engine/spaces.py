"""This process's working sets: a cache that one read of the store makes safe to use."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from everken.domain.space import EVERY_USER, Head, Space
from everken.ports.store import Commit, SpaceStore
from everken.search.panorama import TYPICAL_BYTES, Panorama
from everken.search.shelved_set import ShelvedSet
from everken.search.working_set import WorkingSet

_PAGE = 500
_COMMITS_HELD = 64
"""Once a large space's shelf has taken this many more, a process lets go of them and loads it anew."""


@dataclass
class _Slot:
    lock: threading.RLock = field(default_factory=threading.RLock)
    view: WorkingSet | None = None
    panorama: Panorama | None = None
    loaded_at: int = 0
    users: int = 0
    nbytes: int = 0


class Spaces:
    """Least recently used spaces are dropped once all of them pass `budget` bytes."""

    def __init__(self, store: SpaceStore, model: str, budget: int) -> None:
        self._store = store
        self._model = model
        self._budget = budget
        self._slots: OrderedDict[Space, _Slot] = OrderedDict()
        self._nbytes = 0
        self._lock = threading.Lock()

    @contextmanager
    def open(self, space: Space) -> Iterator[WorkingSet]:
        """The space as it stands in the store, for this thread alone until the block ends."""
        slot = self._claim(space)
        try:
            with slot.lock:
                yield self._refreshed(space, slot)
        finally:
            self._release(slot)

    @contextmanager
    def open_panorama(self, tenant_id: str, heads: Mapping[Space, Head]) -> Iterator[Panorama | None]:
        """Of the tenant's spaces, as `heads` lists them. None if it would take over half of the budget."""
        if sum(head.positions for head in heads.values()) * TYPICAL_BYTES > self._budget // 2:
            yield None
            return
        slot = self._claim(Space(tenant_id, EVERY_USER))
        try:
            with slot.lock:
                # Rows that were dropped still take room. If following fails, the next call starts afresh.
                kept, slot.panorama = slot.panorama, None
                panorama = kept if kept and kept.nbytes < self._budget else Panorama(self._model)
                panorama.follow(heads, self._store.changes)
                slot.panorama = panorama
                yield panorama
        finally:
            self._release(slot)

    @contextmanager
    def open_all(self, spaces: Sequence[Space]) -> Iterator[list[WorkingSet]]:
        """In the order given. They are locked in sorted order, so that two readers cannot deadlock."""
        with ExitStack() as stack:
            views = {space: stack.enter_context(self.open(space)) for space in sorted(spaces)}
            yield [views[space] for space in spaces]

    def commit(self, commit: Commit) -> None:
        """Call it while the space is open. The working set follows, with no further read."""
        self._store.commit(commit)
        slot = self._slots[commit.space]
        view, slot.view = slot.view, None
        if view and not commit.erases_space:
            view.apply(commit.head, commit.records)
            slot.view = view

    def of_tenant(self, tenant_id: str, after: str = "") -> Iterator[tuple[Space, Head]]:
        while page := self._store.spaces(tenant_id, after, _PAGE):
            yield from page
            after = page[-1][0].key

    def _claim(self, space: Space) -> _Slot:
        with self._lock:
            slot = self._slots.get(space) or self._slots.setdefault(space, _Slot())
            self._slots.move_to_end(space)
            slot.users += 1
        return slot

    def _refreshed(self, space: Space, slot: _Slot) -> WorkingSet:
        view = slot.view
        changes = self._store.changes(space, view.head if view else None)
        if changes.shelved > slot.loaded_at + _COMMITS_HELD and not changes.whole:
            changes = self._store.changes(space, None)
        if changes.whole or not view:
            shelf, slot.loaded_at = changes.shelf, changes.head.sequence
            view = ShelvedSet(space, self._model, shelf) if shelf else WorkingSet(space, self._model)
        if changes.head != view.head:
            slot.view = None  # If applying fails halfway, the next call loads afresh.
            view.apply(changes.head, changes.records)
        slot.view = view
        return view

    def _release(self, slot: _Slot) -> None:
        with self._lock:
            slot.users -= 1
            if slot.users == 0:
                nbytes = held.nbytes if (held := slot.view or slot.panorama) else 0
                self._nbytes += nbytes - slot.nbytes
                slot.nbytes = nbytes
            while self._nbytes > self._budget:
                idle = (space for space, each in self._slots.items() if not each.users and each is not slot)
                if (oldest := next(idle, None)) is None:
                    break
                self._nbytes -= self._slots.pop(oldest).nbytes
