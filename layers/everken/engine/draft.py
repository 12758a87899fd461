"""The changes that one commit will make, readable as if they were already made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from everken.domain import lookup
from everken.domain.jobs import Job, JobKind
from everken.domain.memory import Memory, new_id
from everken.domain.outcome import Outcome
from everken.domain.space import ACCESS_BLOCK, Accesses, Head, Indexed, Record
from everken.domain.tension import Tension
from everken.search.entry import similarity
from everken.search.working_set import WorkingSet


@dataclass(slots=True)
class Draft:
    view: WorkingSet
    now: int
    head: Head
    earlier_ids: tuple[str, ...] = ()
    """What this write's earlier commits stored or folded into."""
    earlier_outcome: Outcome = field(default_factory=Outcome)
    """All that those commits did. A job keeps only their ids."""
    outcome: Outcome = field(default_factory=Outcome)
    records: dict[str, Record] = field(default_factory=dict)
    jobs: dict[str, Job] = field(default_factory=dict)

    def copy(self) -> "Draft":
        return replace(self, records=dict(self.records), jobs=dict(self.jobs))

    def __len__(self) -> int:
        return len(self.records) + len(self.jobs)

    def stored(self, id: str) -> Indexed | None:
        record = self.records.get(id)
        return record if isinstance(record, Indexed) else self.view.stored(id)

    def memory(self, id: str) -> Memory | None:
        record = self.records.get(id)
        return record.memory if isinstance(record, Indexed) else self.view.memory(id)

    def holders(self, key: str) -> Iterator[Memory]:
        """Memories with that exact key, whatever their status, newest first."""
        drafted = [record.memory for record in reversed(self._indexed()) if key in record.keys]
        return chain(drafted, (memory for memory in self.view.holders(key) if memory.id not in self.records))

    def neighbours(self, entry: bytes, limit: int) -> list[tuple[Memory, float]]:
        found = [pair for pair in self.view.neighbours(entry, limit) if pair[0].id not in self.records]
        return found + [
            (record.memory, similarity(record.entry, entry))
            for record in self._indexed()
            if record.memory.is_held and not record.memory.is_record
        ]

    def active_tensions_of(self, memory_id: str) -> list[Tension]:
        known = {tension.id: tension for tension in self.view.tensions_of(memory_id)}
        for record in self.records.values():
            if isinstance(record, Tension) and memory_id in record.memory_ids:
                known[record.id] = record
        standing = (
            each.given([self.memory(id) for id in each.memory_ids], self.now) for each in known.values()
        )
        return [tension for tension in standing if tension and tension.status == "active"]

    def add(self, record: Indexed) -> Memory:
        """Gives a new memory the next position."""
        memory = replace(record.memory, position=self.head.positions)
        self.records[memory.id] = Indexed(memory, record.keys, record.entry)
        self._count(None, memory)
        return memory

    def put(self, memory: Memory) -> Memory:
        """Changes a memory, in anything but its text."""
        record, old = self.stored(memory.id), self.memory(memory.id)
        assert record is not None
        if memory != old:
            topic = (lookup.topic_key(memory.topic_key),) if memory.topic_key else ()
            self.records[memory.id] = Indexed(memory, tuple(dict.fromkeys(record.keys + topic)), record.entry)
            self._count(old, memory)
        return memory

    def keep(self, record: Record) -> None:
        self.records[record.id] = record

    def count_reads(self, position: int, count: int, at: int) -> None:
        block = position // ACCESS_BLOCK
        known = self.records.get(Accesses(block, {}).id) or self.view.accesses.get(block)
        counts = known.counts if isinstance(known, Accesses) else {}
        before, last = counts.get(position, (0, at))
        self.keep(Accesses(block, counts | {position: (before + count, max(last, at))}))

    def queue(self, kind: JobKind, record_ids: tuple[str, ...] = ()) -> Job:
        """One commit has one job of a kind, which gathers the records of all its steps."""
        space = self.view.space
        same = (job for job in self.jobs.values() if job.kind == kind and job.created_at == self.now)
        job = next((job for job in same if job.status == "queued" and job.turn is None), None) or Job(
            id=new_id(),
            kind=kind,
            tenant_id=space.tenant_id,
            space_key=space.key,
            user_id=space.user_id,
            epoch=self.head.epoch,
            created_at=self.now,
            due_at=self.now,
        )
        self.jobs[job.id] = job = replace(job, record_ids=job.record_ids + record_ids)
        return job

    def shown_outcome(self) -> Outcome:
        """Each memory as the whole commit leaves it, which a later step may have changed."""
        return self.outcome.mapped(lambda memory: self._show(self.memory(memory.id) or memory))

    def _show(self, memory: Memory) -> Memory:
        shown = self.view.show(memory, self.now)
        tension_ids = tuple(tension.id for tension in self.active_tensions_of(memory.id))
        return shown if tension_ids == shown.tension_ids else replace(shown, tension_ids=tension_ids)

    def _indexed(self) -> list[Indexed]:
        return [record for record in self.records.values() if isinstance(record, Indexed)]

    def _count(self, old: Memory | None, new: Memory) -> None:
        head = self.head
        times = [time for time in (head.forgotten_since, new.forgotten_at) if time is not None]
        held = head.held + new.is_held - (old is not None and old.is_held)
        self.head = Head(
            head.sequence, head.epoch, head.positions + (old is None), held, min(times, default=None)
        )


Step = Callable[[Draft], Outcome]
"""One atomic part of a write. It may run several times, so it changes nothing but the draft."""
