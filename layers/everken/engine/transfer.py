"""A whole space out, and back in exactly as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from everken.domain import limits, trust
from everken.domain.errors import InvalidRequest
from everken.domain.filters import Filter
from everken.domain.memory import Memory
from everken.domain.outcome import Outcome
from everken.domain.self_model import Competence
from everken.domain.space import Indexed, Space, digest
from everken.domain.tension import Side, Tension
from everken.engine.admission import supersede, topic_holder
from everken.engine.candidates import check_fields, index_all, vetted
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft, Step
from everken.engine.import_ids import require_scrubbed
from everken.engine.operation import Operation, operation
from everken.engine.paging import cursor_at, fitting, read_cursor
from everken.engine.reach import own_space
from everken.engine.requests import submit
from everken.engine.self_model import competence_id
from everken.search.entry import is_current
from everken.search.working_set import WorkingSet

Item = Memory | Tension | Competence

MOST_ITEMS = 10_000
_EXPORTED = Filter(statuses=("active", "pending", "superseded", "expired"))
"""What was forgotten is in no read, and an export is a read."""


def export_page(
    engine: Engine, call: Call, *, limit: int, cursor: str | None
) -> tuple[list[Item], str | None]:
    """Memories in the order written, then tensions and the self-model."""
    with operation(engine, call, "export", "memories:read") as current:
        limits.check_range("limit", limit, 1, MOST_ITEMS)
        mark, start = read_cursor(cursor) if cursor else ("", 0)
        with engine.spaces.open(own_space(call, reading=True)) as view:
            found = list(islice(_items(view, mark, start, current.now), limit + 1))
        page = list(fitting(found[:limit]))
        if len(page) == len(found):
            return page, None
        following = found[len(page)]
        place = ("", following.position) if isinstance(following, Memory) else (following.id, 0)
        return page, cursor_at(*place)


def _items(view: WorkingSet, mark: str, start: int, now: int) -> Iterator[Item]:
    if not mark:
        yield from (view.show(memory, now) for memory in view.oldest(_EXPORTED, now, start=start))
    tensions = [tension for tension in view.tensions.values() if view.standing(tension, now)]
    others: list[Tension | Competence] = [*tensions, *view.competences.values()]
    yield from sorted((item for item in others if item.id >= mark), key=lambda item: item.id)


def import_items(engine: Engine, call: Call, items: Sequence[Item]) -> int:
    """How many were new. What the space already has is left alone, so an import is safe to repeat."""
    memories = [item for item in items if isinstance(item, Memory)]
    with operation(engine, call, "import", "memories:write", calls=max(1, len(memories))) as current:
        space = own_space(call)
        limits.check_count("lines", len(items), 0, MOST_ITEMS)
        accepted = [_accept(current, item, f"line {at}: ") for at, item in enumerate(items, 1)]
        renamed = _renamed(engine, space, accepted)
        with engine.spaces.open(space) as view:
            view.fetch_ahead(each.id for each in renamed)
            fresh = [each for each in renamed if isinstance(each, Memory) and not view.memory(each.id)]
        require_scrubbed(engine, space, {item.id for item in renamed})
        indexed = {record.id: record for record in index_all(engine, fresh)}
        model = engine.embedder.name
        steps: list[Step] = [
            partial(_add_memory, indexed.get(item.id), model)
            if isinstance(item, Memory)
            else partial(_add, item)
            for item in renamed
        ]
        held = sum(memory.is_held for memory in fresh)
        return submit(
            current, space, accepted, steps, check=lambda _: current.require_capacity(space, held)
        ).count


def _accept(current: Operation, item: Item, path: str) -> Item:
    if isinstance(item, Competence):
        limits.check_text(f"{path}domain", item.domain, limits.LABEL)
        patterns, strategies = (
            tuple(filter(None, (current.note(path + name, note) for note in notes)))
            for name, notes in (
                ("knownFailurePatterns", item.failure_patterns),
                ("strategies", item.strategies),
            )
        )
        domain = current.redacted_label(item.domain)
        return Competence(competence_id(domain), domain, item.reliability, item.samples, patterns, strategies)
    if isinstance(item, Tension):
        first, second = (
            replace(side, statement=current.note(f"{path}statement", side.statement) or "")
            for side in (item.claim_a, item.claim_b)
        )
        if len(set(item.memory_ids)) == 1:
            raise InvalidRequest(f"{path}memoryId: a tension is between two memories, or none")
        return replace(
            item,
            claim_a=first,
            claim_b=second,
            actionable_question=current.note(f"{path}actionableQuestion", item.actionable_question) or "",
            resolved_by=current.note(f"{path}resolvedBy", item.resolved_by),
            pattern=current.note(f"{path}pattern", item.pattern),
        )
    # A marker can be longer than the secret that it replaced, so an export may pass the limit a little.
    limits.check_text(f"{path}content", item.content, 2 * limits.CONTENT)
    check_fields(replace(item, content=item.content[: limits.CONTENT]), path)
    return vetted(current, item)


def _renamed(engine: Engine, space: Space, items: list[Item]) -> list[Item]:
    """An id that another space of the tenant holds gets a new one, the same each time."""
    ids = {id for item in items for id in _ids_in(item) if id}
    homes = engine.store.spaces.locate(space.tenant_id, ids | {digest(space.key, id) for id in ids})

    def name(id: str) -> str:
        alias = digest(space.key, id)
        return alias if homes.get(id, space) != space or homes.get(alias) == space else id

    def side(claim: Side) -> Side:
        return replace(claim, memory_id=claim.memory_id and name(claim.memory_id))

    def rename(item: Item) -> Item:
        if isinstance(item, Tension):
            return replace(item, id=name(item.id), claim_a=side(item.claim_a), claim_b=side(item.claim_b))
        if isinstance(item, Competence):
            return item
        return replace(
            item,
            id=name(item.id),
            user_id=space.user_id,
            supersedes=tuple(map(name, item.supersedes)),
            superseded_by=item.superseded_by and name(item.superseded_by),
            origin_id=item.origin_id and name(item.origin_id),
        )

    return list(map(rename, items))


def _ids_in(item: Item) -> tuple[str | None, ...]:
    if isinstance(item, Memory):
        return (item.id, item.superseded_by, item.origin_id, *item.supersedes)
    return (item.id, *item.memory_ids) if isinstance(item, Tension) else ()


def _is_taken(draft: Draft, id: str) -> bool:
    view = draft.view
    return id in draft.records or id in view.tensions or id in view.competences or view.memory(id) is not None


def _add_memory(record: Indexed | None, model: str, draft: Draft) -> Outcome:
    if record is None or _is_taken(draft, record.id):
        return Outcome()
    holder = topic_holder(draft, record.memory) if record.memory.is_held else None
    sent = record.memory
    memory = draft.add(replace(record, memory=replace(sent, access_count=0, last_accessed_at=None)))
    if sent.access_count:
        draft.count_reads(memory.position, sent.access_count, sent.last_accessed_at or sent.created_at)
    if holder:
        older, newer = trust.by_age(holder, memory)
        supersede(draft, older.id, newer.id, "topic")
    if not is_current(record.entry, model):
        draft.queue("embed", (memory.id,))
    return Outcome(count=1)


def _add(item: Tension | Competence, draft: Draft) -> Outcome:
    if _is_taken(draft, item.id) or (
        isinstance(item, Tension) and not all(map(draft.memory, item.memory_ids))
    ):
        return Outcome()
    draft.keep(item)
    return Outcome(count=1)
