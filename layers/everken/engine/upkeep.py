"""The work that keeps stored copies right: late embedding, erasure's clean-up, read counts and expiry."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from everken.domain.errors import Conflict, describe_failure
from everken.domain.filters import EVERYTHING
from everken.domain.jobs import Job
from everken.domain.outcome import Outcome
from everken.domain.space import ACCESS_BLOCK, Head, Indexed, Space
from everken.domain.tenancy import Fact, Key, Tenant
from everken.engine.candidates import keys_of
from everken.engine.core import Engine
from everken.engine.draft import Draft
from everken.engine.erase import FORGOTTEN_FOR, erase_space, purge_forgotten
from everken.engine.job_journal import finish
from everken.engine.withdrawal import CANCELLED
from everken.engine.writing import NoJournal, write
from everken.ports.store import put_entry
from everken.search.entry import encode, is_current

log = logging.getLogger(__name__)

EMBEDDER_FACT = "embedder"
_EMBEDDED_AT_ONCE = 20


def embed_later(engine: Engine, job: Job) -> None:
    finish(engine, job, {"embedded": sum(_embed(engine, job.space, job.record_ids))})


def reindex(engine: Engine) -> Iterator[int]:
    """Embeds each memory that another model, or an older format, indexed. Yields counts as it goes."""
    for space, _ in every_space(engine):
        with engine.spaces.open(space) as view:
            ids = [memory.id for memory in view.oldest(EVERYTHING, engine.clock())]
        yield from _embed(engine, space, ids)
    put_entry(engine.store.directory, Fact(EMBEDDER_FACT, engine.embedder.name))


def require_same_embedder(engine: Engine) -> None:
    """With another embedder than made the stored vectors, recall would quietly be by keywords alone."""
    directory, name = engine.store.directory, engine.embedder.name
    fact = directory.get(Fact, EMBEDDER_FACT)
    if fact is None:
        directory.add(Fact(EMBEDDER_FACT, name))
    elif fact.value != name:
        raise Conflict(
            f"The store was embedded with {fact.value}, not {name}. Run `everken reindex` to switch."
        )


def _embed(engine: Engine, space: Space, ids: Sequence[str]) -> Iterator[int]:
    for start in range(0, len(ids), _EMBEDDED_AT_ONCE):
        with engine.spaces.open(space) as view:
            view.fetch_ahead(batch := ids[start : start + _EMBEDDED_AT_ONCE])
            records = filter(None, map(view.stored, batch))
            stale = [
                record.memory for record in records if not is_current(record.entry, engine.embedder.name)
            ]
        if stale:
            steps = [partial(_keep_vectors, memory.id, encode(memory, engine.embedder)) for memory in stale]
            yield write(engine, space, steps, NoJournal()).count


def _keep_vectors(id: str, entry: bytes, draft: Draft) -> Outcome:
    if record := draft.stored(id):
        draft.keep(Indexed(record.memory, keys_of(record.memory), entry))
    return Outcome(count=int(record is not None))


def remove_copies(engine: Engine, job: Job) -> None:
    store, space = engine.store, job.space
    for waiting in store.jobs.unfinished(space.tenant_id, space.key):
        if waiting.epoch < job.epoch and waiting.kind != "erase":
            finish(engine, waiting, CANCELLED)
    store.spaces.scrub(space, job.record_ids)
    finish(engine, job, {"erased": True})


def erase_tenant(engine: Engine, job: Job) -> None:
    """Its usage stays, for its last statement."""
    store, tenant_id = engine.store, job.tenant_id
    for space, _ in list(engine.spaces.of_tenant(tenant_id)):
        write(engine, space, [erase_space], NoJournal())
    for waiting in store.jobs.unfinished(tenant_id):
        if waiting.kind == "erase":
            remove_copies(engine, waiting)
    if store.copies:
        store.copies.drop_indexes(tenant_id)
    for key in store.directory.entries(Key, tenant_id):
        store.directory.remove(Key, key.id)
    finish(engine, job, {"erased": True})


def fold_usage(engine: Engine) -> None:
    """Folds usage into days, and the reads that it lists into access counts."""
    for events in engine.store.ledger.fold():
        blocks: defaultdict[Space, defaultdict[tuple[int, int], list[tuple[int, int]]]]
        blocks = defaultdict(lambda: defaultdict(list))
        for event in events:
            for read in event.reads:
                of_space = blocks[Space(event.tenant_id, read.user_id)]
                for position in read.positions:
                    of_space[read.epoch, position // ACCESS_BLOCK].append((position, event.at))
        for space, reads in blocks.items():
            write(
                engine,
                space,
                [partial(_count_reads, epoch, each) for (epoch, _), each in reads.items()],
                NoJournal(),
            )


def _count_reads(epoch: int, reads: list[tuple[int, int]], draft: Draft) -> Outcome:
    if epoch == draft.head.epoch:
        latest = dict(sorted(reads))
        for position, count in Counter(position for position, _ in reads).items():
            draft.count_reads(position, count, latest[position])
    return Outcome()


def sweep(engine: Engine) -> None:
    """Drops expired receipts and old jobs, and purges what has been forgotten for 30 days."""
    engine.store.spaces.expire(engine.clock())
    for space, head in every_space(engine):
        if is_purge_due(engine, head):
            try:
                purge_forgotten(engine, space)
            except Exception as error:  # noqa: BLE001  One space must not keep all the later ones waiting.
                log.error("Space %s could not be purged: %s", space.key, describe_failure(error))


def is_purge_due(engine: Engine, head: Head) -> bool:
    return head.forgotten_since is not None and head.forgotten_since <= engine.clock() - FORGOTTEN_FOR


def every_space(engine: Engine, after: tuple[str, str] = ("", "")) -> Iterator[tuple[Space, Head]]:
    """By tenant id and space key, from the one that follows `after` and round to that one."""
    (last_tenant, last_key), tenants = after, engine.store.directory.entries(Tenant)
    for id in (tenant.id for tenant in tenants if tenant.id >= last_tenant):
        yield from engine.spaces.of_tenant(id, last_key if id == last_tenant else "")
    for id in (tenant.id for tenant in tenants if tenant.id <= last_tenant):
        yield from takewhile(lambda it: (it[0].tenant_id, it[0].key) <= after, engine.spaces.of_tenant(id))
