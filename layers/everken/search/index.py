"""One space's memories as the arrays that ranking reads."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from everken.domain.memory import Memory
from everken.ports.models import Vectors
from everken.search.cues import MEMORY_CUES, ROLES
from everken.search.entry import Entries, direction, encode, is_current, is_readable, unpack
from everken.search.growing import Growing
from everken.search.keywords import KIND, WORD
from everken.search.meaning import PassageVectors
from everken.search.postings import Postings, keys_of, posting
from everken.search.senses import PassageSenses

Mask = NDArray[np.bool_]
Slots = NDArray[np.intp]

_BATCH = 2048
"""A load goes in batches, so that its temporary copies stay small."""
_RARE_TERM_ROWS = 20
_LABEL_BYTES = 150


class SearchIndex:
    """Not thread-safe. Rows are numbered from 0 in the order added.

    Inside, row r is slot r + 1. Slot 0 stands for "nothing": the neighbour of a record that has none,
    and the owner of discarded passages. It is never visible, so lookups need no special case.
    """

    def __init__(self, model: str) -> None:
        self.model = model
        self.speaker_codes: dict[str, int] = {}
        self.role_codes: dict[str, int] = {}
        """Those of the speakers that are roles, such as "user"."""
        self._session_codes: dict[str, int] = {}
        self._session_ends: dict[int, int] = {}
        self._slot_columns: list[Growing] = []

        self.present = self._column(np.bool_)
        self.embedded = self._column(np.bool_)
        self.is_record = self._column(np.bool_)
        self.speaker = self._column(np.intp)
        self.session = self._column(np.intp)
        """0 unless it is a record in a session."""
        self.turn = self._column(np.int32)
        """How many records of its session came before it."""
        self.before = self._column(np.intp)
        self.after = self._column(np.intp)
        self.observed = self._column(np.int64)
        self.event_start = self._column(np.int64)
        self.event_end = self._column(np.int64)
        self.length = self._column(np.float32)
        self.first_passage = self._column(np.intp)
        self.passage_count = self._column(np.intp)
        self.cues = self._column(np.uint8, len(MEMORY_CUES))

        # For each passage. Passage 0 belongs to slot 0.
        self.owner = Growing(np.intp, 1)
        self.passage_length = Growing(np.float32, 1)
        self.vectors = PassageVectors(1)
        self.senses = PassageSenses(1)
        self.postings = Postings()

    def __len__(self) -> int:
        return len(self.present.values) - 1

    @property
    def speakers(self) -> Collection[str]:
        return self.speaker_codes.keys()

    @property
    def session_count(self) -> int:
        return len(self._session_codes)

    @property
    def nbytes(self) -> int:
        arrays = (*self._slot_columns, self.owner, self.passage_length)
        labels = len(self.speaker_codes) + len(self._session_codes)
        columns = sum(array.nbytes for array in arrays) + self.senses.nbytes
        return columns + self.vectors.nbytes + self.postings.nbytes + labels * _LABEL_BYTES

    def extend(self, items: Sequence[tuple[Memory, bytes]]) -> None:
        if not items:
            return
        first = len(self) + 1
        for column in self._slot_columns:
            column.grow(len(items))
        postings = []
        for start in range(0, len(items), _BATCH):
            batch = items[start : start + _BATCH]
            slots = slice(first + start, first + start + len(batch))
            memories = [memory for memory, _ in batch]
            self._describe(slots, memories)
            self._link(slots, memories)
            postings.append(self._store(slots, self._unpack(batch), len(items) - start - len(batch)))
        self.postings.add(postings)

    def replace(self, row: int, memory: Memory, entry: bytes) -> None:
        """Indexes the row anew. It keeps its place in its session."""
        entries = self._unpack([(memory, entry)])
        self.remove(row)
        self._describe(slice(row + 1, row + 2), [memory])
        self.postings.add([self._store(slice(row + 1, row + 2), entries, 0)])

    def remove(self, row: int) -> None:
        """The row keeps its number, and no longer counts for anything."""
        slot = row + 1
        first = self.first_passage.values[slot]
        passages = slice(first, first + self.passage_count.values[slot])
        self.owner.values[passages] = 0
        self.vectors.discard(passages)
        self.senses.discard(passages)
        self.present.values[slot] = False

    def visible(self, mask: Mask) -> Mask:
        """A mask over rows as one over slots."""
        visible: Mask = self.present.values.copy()
        visible[1:] &= mask
        return visible

    def best_of_passages(self, values: Vectors) -> Vectors:
        """For each slot, the highest of its passages' values."""
        if len(values) == len(self.present.values):
            return values
        best = np.full(len(self.present.values), -1, values.dtype)
        np.maximum.at(best, self.owner.values, values)
        return best

    def neighbours(self, entry: bytes, mask: Mask, limit: int) -> list[tuple[int, float]]:
        """(row, cosine) of what a new memory may restate or contradict, nearest first.

        These are the `limit` nearest rows, and up to `limit` more that share its rare terms.
        """
        visible = self.visible(mask)
        if not visible.any() or not is_readable(entry):
            return []
        cosines = np.zeros(len(visible), np.float32)
        slots: set[int] = set()
        if is_current(entry, self.model):
            cosines = self.best_of_passages(self.vectors.cosines(direction(entry)))
            slots.update(highest(cosines, visible & self.embedded.values, limit).tolist())
        shared = self._shared_rarity(entry, visible)
        slots.update(highest(shared, shared > 0, limit).tolist())
        found = [(slot - 1, min(1.0, float(cosines[slot]))) for slot in slots]
        return sorted(found, key=lambda pair: (-pair[1], -pair[0]))

    def _shared_rarity(self, entry: bytes, visible: Mask) -> Vectors:
        keys = keys_of(unpack([entry], self.model, 0).postings)
        places, passages, _ = self.postings.find(keys[keys & KIND == WORD])
        slots = self.owner.values[passages]
        seen = visible[slots]
        places, slots = places[seen], slots[seen]
        holders = np.bincount(places)[places]
        rarity = (holders <= _RARE_TERM_ROWS) / holders
        return np.bincount(slots, rarity, len(visible)).astype(np.float32)

    def _column(self, dtype: type, *shape: int) -> Growing:
        self._slot_columns.append(Growing(dtype, 1, shape))
        return self._slot_columns[-1]

    def _unpack(self, items: Sequence[tuple[Memory, bytes]]) -> Entries:
        entries = [entry if is_readable(entry) else encode(memory, None) for memory, entry in items]
        return unpack(entries, self.model, self.vectors.width)

    def _describe(self, slots: slice, memories: list[Memory]) -> None:
        codes = self.speaker_codes
        self.present.values[slots] = True
        self.is_record.values[slots] = [memory.is_record for memory in memories]
        self.speaker.values[slots] = [
            codes.setdefault(memory.speaker, len(codes) + 1) if memory.speaker else 0 for memory in memories
        ]
        spoke = {memory.speaker for memory in memories}
        self.role_codes |= {name: codes[name] for name in spoke if name and name.lower() in ROLES}
        self.observed.values[slots] = [memory.observed_at for memory in memories]
        self.event_start.values[slots] = starts = [memory.event_time for memory in memories]
        self.event_end.values[slots] = [
            memory.occurred_at_end or start + 1 for memory, start in zip(memories, starts, strict=True)
        ]

    def _link(self, slots: slice, memories: list[Memory]) -> None:
        """Chains each record to the one before it in its session."""
        codes, ends = self._session_codes, self._session_ends
        self.session.values[slots] = sessions = [
            codes.setdefault(memory.session_id, len(codes) + 1)
            if memory.is_record and memory.session_id
            else 0
            for memory in memories
        ]
        turn, before, after = self.turn.values.data, self.before.values.data, self.after.values.data
        for slot, session in enumerate(sessions, slots.start):
            if session:
                if previous := ends.get(session):
                    before[slot], after[previous], turn[slot] = previous, slot, turn[previous] + 1
                ends[session] = slot

    def _store(self, slots: slice, entries: Entries, to_come: int) -> NDArray[np.uint64]:
        """Returns the postings, which are sorted faster all at once."""
        first, counts = len(self.owner.values), entries.passage_counts
        starts = counts.cumsum() - counts
        self.embedded.values[slots] = entries.embedded
        self.cues.values[slots] = entries.cues
        self.length.values[slots] = np.add.reduceat(entries.lengths, starts)
        self.first_passage.values[slots] = first + starts
        self.passage_count.values[slots] = counts

        added, width = entries.codes.shape
        if width != self.vectors.width:  # The first vectors set the width.
            self.vectors = PassageVectors(first, width)
        self.vectors.add(entries.codes, entries.scales, to_come)
        self.senses.add(entries.sources, entries.sense_spans)
        self.owner.grow(added)[:] = np.arange(slots.start, slots.stop).repeat(counts)
        self.passage_length.grow(added)[:] = entries.lengths
        return entries.postings + np.uint64(posting(0, first, 0))


def highest(values: NDArray[Any], allowed: Mask, count: int) -> Slots:
    """The places of the `count` highest allowed values, in the order of places. Later places win ties."""
    places: Slots = allowed.nonzero()[0]
    if len(places) <= count or count <= 0:
        return places[: max(count, 0)]
    values = values[places]
    least = np.partition(values, -count)[-count]
    chosen = values > least
    chosen[(values == least).nonzero()[0][np.count_nonzero(chosen) - count :]] = True
    return places.compress(chosen)
