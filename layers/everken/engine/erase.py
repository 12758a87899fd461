"""Final removal. What is erased is unreadable once the call returns, and a job removes every copy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from everken.domain import limits
from everken.domain.filters import EVERYTHING, Filter
from everken.domain.memory import Memory
from everken.domain.outcome import Outcome
from everken.domain.space import EVERY_USER, Erasure, Head, Space
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft
from everken.engine.finding import Target, chain_of, find
from everken.engine.operation import operation
from everken.engine.reach import home_space, own_space, space_holding
from everken.engine.requests import is_replay, submit
from everken.engine.withdrawal import withdraw
from everken.engine.writing import NoJournal, write
from everken.search.working_set import WorkingSet

FORGOTTEN_FOR = 30 * limits.DAY


def purge(engine: Engine, call: Call, target: Target) -> Outcome:
    """A memory and its history, forgotten or not."""

    def chain(view: WorkingSet) -> list[Memory]:
        return chain_of(view.memory, find(view.memory, target, forgotten=True))

    with operation(engine, call, "erase", "memories:write") as current:
        space = space_holding(engine, call, target.id)
        # Once the memory is gone its id leads to no space, so the receipt goes where a replay will look.
        home = home_space(call.caller) if call.user_id is None else space
        if not is_replay(current, home):
            with engine.spaces.open(space) as view:
                doomed = chain(view)
            withdraw(engine, space, doomed)
        steps = [lambda draft: _erase(draft, chain(draft.view))]
        return submit(current, space, target, steps, receipt_space=home)


def wipe(engine: Engine, call: Call, wanted: Filter | None = None) -> Outcome:
    """The call's whole space, or those of its memories that match, whatever their status."""
    with operation(engine, call, "erase", "memories:write") as current:
        space = own_space(call)
        if wanted is None:
            return submit(current, space, None, [erase_space])
        if not is_replay(current, space):
            _prepare(engine, space, wanted, current.now)
        return submit(current, space, wanted, [partial(_erase_matching, wanted)])


def wipe_everywhere(engine: Engine, call: Call, wanted: Filter) -> None:
    """The matching memories of every user, unless the call is about one."""
    if call.user_id is not None or call.caller.bound_user is not None:
        wipe(engine, call, wanted)
        return
    with operation(engine, call, "erase", "memories:write") as current:
        # The default space keeps the receipt, so that a replay cannot erase what was written since.
        home = home_space(call.caller)
        if not is_replay(current, home):
            for space, _ in list(engine.spaces.of_tenant(home.tenant_id)):
                _prepare(engine, space, wanted, current.now)
                write(engine, space, [partial(_erase_matching, wanted)], NoJournal())
        submit(current, home, (EVERY_USER, wanted), [])


def _prepare(engine: Engine, space: Space, wanted: Filter, now: int) -> None:
    """Takes what is about to be erased out of waiting turns, and out of the chains that outlive it."""
    with engine.spaces.open(space) as view:
        doomed = _with_their_past(view, wanted, now)
        origins = dict(_new_origins(view, doomed))
    withdraw(engine, space, doomed, replace(wanted, statuses=EVERYTHING.statuses))
    if origins:
        write(engine, space, [partial(_set_origin, *each) for each in origins.items()], NoJournal())


def _new_origins(view: WorkingSet, doomed: list[Memory]) -> Iterator[tuple[str, str]]:
    """A chain's first id must lead to its latest version, so one that is cut starts again after the cut."""
    passed = {memory.id for memory in doomed}
    for cut in doomed:
        heir = view.memory(cut.superseded_by) if cut.superseded_by else None
        while heir and heir.id not in passed and heir.first_id == cut.first_id:
            passed.add(heir.id)
            yield heir.id, cut.superseded_by or heir.id
            heir = view.memory(heir.superseded_by) if heir.superseded_by else None


def _set_origin(id: str, origin_id: str, draft: Draft) -> Outcome:
    if memory := draft.memory(id):
        draft.put(replace(memory, origin_id=None if origin_id == id else origin_id))
    return Outcome()


def _erase_matching(wanted: Filter, draft: Draft) -> Outcome:
    return _erase(draft, _with_their_past(draft.view, wanted, draft.now))


def _with_their_past(view: WorkingSet, wanted: Filter, now: int) -> list[Memory]:
    """The memories that match, and their earlier versions, which may not."""
    found = list(view.oldest(replace(wanted, statuses=EVERYTHING.statuses), now))
    ids = {memory.id for memory in found}
    for memory in found:
        for id in memory.supersedes:
            if id not in ids and (earlier := view.memory(id)):
                ids.add(id)
                found.append(earlier)
    return found


def erase_space(draft: Draft) -> Outcome:
    held = draft.head.held
    draft.head = Head(sequence=draft.head.sequence, epoch=draft.head.epoch + 1)
    return Outcome(count=held, job_id=draft.queue("erase").id)


def purge_forgotten(engine: Engine, space: Space) -> None:
    """Erases what was forgotten 30 days ago."""

    def step(draft: Draft) -> Outcome:
        forgotten = list(draft.view.oldest(Filter(statuses=("forgotten",)), draft.now))
        due = draft.now - FORGOTTEN_FOR
        later = [at for memory in forgotten if (at := memory.forgotten_at or 0) > due]
        draft.head = replace(draft.head, forgotten_since=min(later, default=None))
        draft.queue("erase")  # Even with nothing due, the head must be written.
        return _erase(draft, (memory for memory in forgotten if (memory.forgotten_at or 0) <= due))

    write(engine, space, [step], NoJournal())


def _erase(draft: Draft, memories: Iterable[Memory]) -> Outcome:
    doomed = list(memories)
    if not doomed:
        return Outcome()
    held = sum(memory.is_held for memory in doomed)
    ids = [memory.id for memory in doomed]
    tension_ids = {tension.id for id in ids for tension in draft.view.tensions_of(id)}
    draft.keep(Erasure.of(memory.position for memory in doomed))
    draft.head = replace(draft.head, held=draft.head.held - held)
    return Outcome(count=held, job_id=draft.queue("erase", (*ids, *tension_ids)).id)
