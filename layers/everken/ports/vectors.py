"""What a store offers when it keeps a vector index: search without loading whole spaces.

The index lags the store and may outlive an erasure for a moment, so it only ever proposes.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from everken.domain.lookup import label_key
from everken.domain.space import Indexed, Space
from everken.ports.models import Vectors

CENSUS = ("state", "type", "kind", "tier", "is_record", "valid_to", "event")
"""The columns of `search.columns` that a shelf keeps for every memory."""
SESSION = "session"
"""One more column: a number that the records of one session share, and 0 for other memories."""
FACT = label_key("is", "fact")
"""In the index, a label of every memory that is not a record of an event."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    """Given both a vector and terms, the index fuses the two rankings."""

    model: str
    vector: Vectors | None = None
    terms: Sequence[int] = ()
    """Keyword keys."""
    labels: Sequence[Collection[str]] = ()
    """Keys from `lookup.label_key`. Memories that lack all of one group's are mostly left out."""


class Shelf(Protocol):
    """The memories of a large space, left in the store, as they stood at its last snapshot."""

    indexed: Collection[str]
    """Of the memories that came with it, the ids of those that the index has."""

    @property
    def nbytes(self) -> int: ...

    def column(self, name: str) -> NDArray[Any]:
        """A new array, by position. Its state is erased where there is no memory."""

    def at(self, positions: Sequence[int]) -> list[Indexed]:
        """In that order, less any that were scrubbed."""

    def holding(self, keys: Sequence[str], latest: int = 0) -> list[list[int]]:
        """For each exact key, the positions that have or once had it, ascending: all, or the `latest`."""

    def nearest(self, probe: Probe, count: int) -> tuple[list[int], bool]:
        """The positions of the best `count` passages, best first, and whether there may be more."""


class Copies(Protocol):
    """Snapshots and vectors, which are derived from the store."""

    def reconcile(self, space_keys: Collection[str]) -> dict[str, Exception]:
        """Brings these spaces' copies up to date. Returns those that failed, which are safe to repeat."""

    def drop_indexes(self, tenant_id: str) -> None:
        """Of a tenant that is deleted. Safe to repeat."""

    def nearest_spaces(self, tenant_id: str, probe: Probe, count: int) -> list[Space]:
        """The spaces that hold the tenant's best `count` passages, best first."""
