"""Durable storage, shaped so that one SQLite or DynamoDB transaction can keep each promise.

Every method raises `StorageFailure` when the database fails, and is safe to call from several
threads and processes. Tests in `tests/storage/` hold each back end to what is written here.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from everken.domain.jobs import Job
from everken.domain.memory import new_id
from everken.domain.outcome import Receipt
from everken.domain.plans import Plan, UsageEvent, UsageTotal
from everken.domain.space import Head, Record, Space
from everken.domain.tenancy import Account, Fact, Key, Tenant
from everken.ports.vectors import Copies, Shelf

COMMIT_ITEMS = 22
"""Records and jobs in one commit. DynamoDB takes 100 actions, and a memory needs up to four."""


class StaleSpace(Exception):
    """Another commit came first. Nothing was written."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Commit:
    space: Space
    head: Head
    """The head afterwards. The commit lands only if the space is at the sequence before it."""
    records: tuple[Record, ...] = ()
    """Each replaces the record with its id, if there is one."""
    jobs: tuple[Job, ...] = ()
    receipt: Receipt | None = None
    receipt_space: Space | None = None
    """The space under which `receipts` finds it, if not the commit's own."""
    usage: UsageEvent | None = None
    erases_space: bool = False
    """Begins a new epoch, with no records. The space is unlisted until its next commit."""
    id: str = field(default_factory=new_id)

    def __post_init__(self) -> None:
        if len(self.records) + len(self.jobs) > COMMIT_ITEMS:
            raise ValueError(f"A commit holds at most {COMMIT_ITEMS} records and jobs.")


@dataclass(frozen=True, slots=True)
class Changes:
    head: Head
    records: Sequence[Record]
    """The latest version of each record that changed, in any order."""
    whole: bool
    """These are all of the space's records: drop what was read before."""
    shelf: Shelf | None = None
    """Comes with a whole space that is too large to load, and has the memories that `records` lacks."""
    shelved: int = 0
    """For such a space, the sequence up to which a new shelf would reach."""


class SpaceStore(Protocol):
    def changes(self, space: Space, since: Head | None) -> Changes:
        """Strongly consistent, and only whole commits. Whole when `since` is None or of another epoch."""

    def commit(self, commit: Commit) -> None:
        """All or nothing, and durable on return. Raises `StaleSpace` only if it did not land."""

    def receipts(self, space: Space, key: str, now: int) -> list[Receipt]:
        """The unexpired receipts under a key, by `steps_done`. They outlive an erasure."""

    def locate(self, tenant_id: str, record_ids: Collection[str]) -> dict[str, Space]:
        """Where in the tenant these memories and tensions were last written. Strongly consistent."""

    def spaces(self, tenant_id: str, after: str, limit: int) -> list[tuple[Space, Head]]:
        """The tenant's spaces whose `Space.key` is past `after`, in that order."""

    def held(self, tenant_id: str, exact_for: Space | None = None) -> int:
        """The sum of `Head.held` over the tenant's spaces. It may lag for all but `exact_for`."""

    def scrub(self, space: Space, record_ids: Collection[str]) -> None:
        """Remove every copy of these erased records and of all earlier epochs. Safe to repeat."""

    def expire(self, now: int) -> None:
        """Drop expired receipts, and jobs that were done more than a week ago. They may linger some days."""


class JobStore(Protocol):
    def add(self, job: Job) -> None:
        """Queue a job that no commit needs."""

    def get(self, tenant_id: str, job_id: str) -> Job | None:
        """Strongly consistent."""

    def update(self, tenant_id: str, job_id: str, change: Callable[[Job], Job | None]) -> Job | None:
        """Atomically store and return `change(job)`. None, from either, means that nothing changed."""

    def due(self, now: int, limit: int) -> list[tuple[str, str]]:
        """The tenant and id of jobs for which `Job.is_due`, longest due first. It may lag."""

    def unfinished(self, tenant_id: str, space_key: str | None = None) -> list[Job]:
        """Queued, running and failed jobs, oldest first. Strongly consistent."""


Entry = TypeVar("Entry", Tenant, Key, Plan, Account, Fact)


class Directory(Protocol):
    """Small documents, named by their class and id. Reads are strongly consistent."""

    def get(self, kind: type[Entry], id: str) -> Entry | None: ...

    def add(self, entry: Entry) -> bool:
        """False, with nothing written, when the id is taken."""

    def update(self, kind: type[Entry], id: str, change: Callable[[Entry], Entry]) -> Entry | None:
        """Atomic. None when there is no such entry."""

    def remove(self, kind: type[Entry], id: str) -> None: ...

    def entries(self, kind: type[Entry], owner: str = "") -> list[Entry]:
        """Those with that `owner`, by id."""


def put_entry(directory: Directory, entry: Entry) -> None:
    """Whether or not its id is taken."""
    if not directory.add(entry):
        directory.update(type(entry), entry.id, lambda _: entry)


class Ledger(Protocol):
    """Usage. An event counts once, whether it came in a commit or through `record`."""

    def record(self, event: UsageEvent) -> None:
        """For a call that made no commit. It may wait in memory until `flush`."""

    def flush(self) -> None: ...

    def totals(self, tenant_id: str, first_day: str, last_day: str) -> list[UsageTotal]:
        """Exact, folded or not, by day and then operation."""

    def calls_in_month(self, tenant_id: str, month: str, *, fresh: bool = False) -> int:
        """Quick enough for every call, as it may be a count kept from earlier. With `fresh` it is not."""

    def fold(self) -> Iterator[list[UsageEvent]]:
        """Move events into day totals. Those that have reads are yielded, at most once each."""


@dataclass(frozen=True, slots=True)
class Store:
    spaces: SpaceStore
    jobs: JobStore
    directory: Directory
    ledger: Ledger
    close: Callable[[], None]
    copies: Copies | None = None
