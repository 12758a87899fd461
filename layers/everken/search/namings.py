"""Which entities a space's memories name, as arrays that are quick to count."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from everken.domain.memory import Memory
from everken.search.growing import Growing
from everken.search.index import Mask


class Namings:
    """Each time that a memory names an entity, in the order written."""

    def __init__(self, memories: Iterable[Memory] = ()) -> None:
        self.rows_read = 0
        self._rows, self._codes = Growing(np.int32), Growing(np.int32)
        self._spellings: list[str] = []
        self._known: dict[str, int] = {}
        self.extend(memories)

    def extend(self, memories: Iterable[Memory | None]) -> None:
        named = [memory.entities if memory else () for memory in memories]
        names, known = list(chain.from_iterable(named)), self._known
        rows = np.arange(self.rows_read, self.rows_read + len(named))
        self._rows.grow(len(names))[:] = rows.repeat(list(map(len, named)))
        self._codes.grow(len(names))[:] = [known.setdefault(name.casefold(), len(known)) for name in names]
        self._spellings += names
        self.rows_read += len(named)

    def commonest(self, start: int, end: int, mask: Mask | None = None) -> list[tuple[str, int]]:
        """A slice of the names in those rows, with counts: most named first, then first named.

        Each is under its first spelling.
        """
        size = len(self._spellings)
        places = np.arange(size) if mask is None else mask[self._rows.values].nonzero()[0]
        codes, firsts = self._codes.values[places], np.full(len(self._known), size)
        np.minimum.at(firsts, codes, places)
        counts = np.bincount(codes, minlength=len(firsts))
        ranks = (firsts - counts * size)[counts > 0]
        best = np.sort(np.partition(ranks, end)[:end] if end < len(ranks) else ranks)
        return [(self._spellings[rank % size], -(rank // size)) for rank in best[start:].tolist()]
