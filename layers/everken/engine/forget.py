"""Soft forgetting, and its undoing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from everken.domain import limits, trust
from everken.domain.errors import Conflict
from everken.domain.memory import Memory
from everken.domain.outcome import Outcome
from everken.domain.space import Space
from everken.engine.admission import (
    Policy,
    relatives_of,
    restated,
    settle_with,
    supersede,
    topic_holder,
    twin_of,
)
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft, Step
from everken.engine.finding import Lookup, Target, chain_of, find, latest
from everken.engine.operation import Operation, operation
from everken.engine.reach import space_holding, spaces_holding
from everken.engine.requests import is_replay, submit
from everken.engine.withdrawal import withdraw
from everken.engine.writing import NoJournal, write
from everken.search.working_set import WorkingSet

_VERSIONS_A_STEP = 8
"""Earlier versions of a longer chain get commits of their own."""


def forget(engine: Engine, call: Call, target: Target, *, reason: str | None = None) -> None:
    with operation(engine, call, "forget", "memories:write") as current:
        space, reason = space_holding(engine, call, target.id), current.note("reason", reason)
        steps = _forgetting(current, space, [target.id], reason, must_find=target)
        submit(current, space, (target, reason), steps, check=lambda view: find(view.memory, target))


def forget_many(engine: Engine, call: Call, ids: Sequence[str], *, skips_superseded: bool = False) -> int:
    """How many were forgotten. Ids that are out of reach are skipped."""
    with operation(engine, call, "forget", "memories:write", calls=max(1, len(ids))) as current:
        limits.check_count("ids", len(ids), 0, limits.PAGE)
        groups: defaultdict[Space, list[str]] = defaultdict(list)
        for id, space in spaces_holding(engine, call, list(dict.fromkeys(ids))).items():
            groups[space].append(id)
        count = 0
        for at, space in enumerate(sorted(groups), 1):
            named = _not_superseded(engine, space, groups[space]) if skips_superseded else groups[space]
            steps = _forgetting(current, space, named, None)
            # The last space's commit bills the whole call.
            done = (
                submit(current, space, ids, steps)
                if at == len(groups)
                else write(engine, space, steps, NoJournal())
            )
            count += done.count
        return count


def _not_superseded(engine: Engine, space: Space, ids: list[str]) -> list[str]:
    with engine.spaces.open(space) as view:
        return [memory.id for memory in map(view.memory, ids) if memory and memory.status != "superseded"]


def _forgetting(
    current: Operation, space: Space, ids: list[str], reason: str | None, must_find: Target | None = None
) -> list[Step]:
    engine = current.engine
    if not is_replay(current, space):
        current.require_quota()
        with engine.spaces.open(space) as view:
            if must_find:
                find(view.memory, must_find)
            chains = [_versions(view.memory, id, forgotten=False) for id in ids]
        withdraw(engine, space, [memory for chain in chains for memory in chain])
        _mark_long_histories(engine, space, chains, current.now)
    return [partial(_forget, id, reason) for id in ids]


def _versions(lookup: Lookup, id: str, *, forgotten: bool) -> list[Memory]:
    """The versions in that state, with the one named and the current one last, so that a retry finds them."""
    named = lookup(id)
    if named is None:
        return []
    last = (id, latest(lookup, named).id)
    versions = [each for each in chain_of(lookup, named) if (each.forgotten_at is not None) == forgotten]
    return sorted(versions, key=lambda each: each.id in last)


def _mark_long_histories(engine: Engine, space: Space, chains: list[list[Memory]], at: int | None) -> None:
    if early := [memory.id for chain in chains for memory in chain[:-_VERSIONS_A_STEP]]:
        write(engine, space, [partial(_mark, [id], at, None) for id in early], NoJournal())


def _mark(ids: list[str], at: int | None, reason: str | None, draft: Draft) -> Outcome:
    for id in ids:
        if memory := draft.memory(id):
            draft.put(replace(memory, forgotten_at=at, forget_reason=reason))
    return Outcome()


def _forget(id: str, reason: str | None, draft: Draft) -> Outcome:
    versions = _versions(draft.memory, id, forgotten=False)
    _mark([memory.id for memory in versions], draft.now, reason, draft)
    return Outcome(count=int(bool(versions)))


def restore(engine: Engine, call: Call, memory_id: str) -> Outcome:
    """The outcome's one stored memory is the restored one, or the live one that already says the same."""
    with operation(engine, call, "restore", "memories:write") as current:
        space = space_holding(engine, call, memory_id)

        def check(view: WorkingSet) -> None:
            memory = find(view.memory, Target(memory_id), forgotten=True)
            if memory.forgotten_at is None and memory.status == "superseded":
                raise Conflict("That memory was superseded, not forgotten. To bring it back, store it again.")
            current.require_capacity(space, int(memory.forgotten_at is not None))

        if not is_replay(current, space):
            current.require_quota()
            with engine.spaces.open(space) as view:
                check(view)
                versions = _versions(view.memory, memory_id, forgotten=True)
            _mark_long_histories(engine, space, [versions], None)
        step = partial(_restore, memory_id, Policy.of(engine, call.caller.tenant.settings))
        return submit(current, space, memory_id, [step], check=check)


def _restore(memory_id: str, policy: Policy, draft: Draft) -> Outcome:
    memory = latest(draft.memory, find(draft.memory, Target(memory_id), forgotten=True))
    was_forgotten = memory.forgotten_at is not None
    _mark([each.id for each in _versions(draft.memory, memory_id, forgotten=True)], None, None, draft)
    candidate = draft.stored(memory.id)
    if not was_forgotten or candidate is None or not candidate.memory.is_held:
        return Outcome(stored=(memory,))
    holder = topic_holder(draft, memory)
    relatives = [] if memory.is_record else relatives_of(draft, candidate, policy)
    twin = (None if memory.is_record else twin_of(draft, candidate)) or restated(
        relatives, memory, unless=holder
    )
    survivor, outcome = memory, Outcome()
    if twin:
        survivor = draft.put(trust.folded(twin, memory))
        outcome += supersede(draft, memory.id, twin.id, "merged")
    if holder and holder.id != survivor.id:
        outcome += supersede(draft, holder.id, survivor.id, "topic")
    if not twin:
        outcome += settle_with(draft, memory.id, relatives, policy)
    return Outcome(stored=(survivor,)) + outcome
