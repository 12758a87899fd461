"""Storing memories outright."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.outcome import Outcome
from everken.domain.space import Indexed
from everken.engine.admission import Policy, admit
from everken.engine.candidates import NewMemory, accept, index_all, require_anchor
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft
from everken.engine.finding import Target, find, find_current
from everken.engine.import_ids import build_unseen
from everken.engine.operation import operation
from everken.engine.reach import own_space
from everken.engine.requests import submit
from everken.engine.rivals import Rival, rivals_after
from everken.language.statements import Refusal
from everken.search.working_set import WorkingSet


@dataclass(frozen=True, slots=True)
class Learned:
    outcome: Outcome
    redactions: int = 0
    refusals: tuple[Refusal, ...] = ()
    is_queued: bool = False
    """Nothing has been learned yet: all of it waits in the outcome's job."""
    is_replayed: bool = False
    rivals: tuple[Rival, ...] = ()
    """Looked up for an edit, and for a write that holds conflicts."""


def remember(
    engine: Engine,
    call: Call,
    items: Sequence[NewMemory],
    *,
    holds_conflicts: bool = False,
    needs_anchor: bool = False,
    bulk: bool = False,
    verbatim: bool = False,
) -> Learned:
    """`needs_anchor` refuses foundational text that does not say whom it is about, and `verbatim` text that
    would be redacted. `holds_conflicts` and `bulk` are `Policy.holds_conflicts` and `Policy.by_keys_only`.
    """
    name = "import" if bulk else "remember"
    with operation(engine, call, name, "memories:write", calls=len(items)) as current:
        space, settings = own_space(call), call.caller.tenant.settings
        limits.check_count("items", len(items), 1, limits.BATCH)
        items = [accept(current, item, f"items.{at}.") for at, item in enumerate(items)]
        if verbatim and current.redactions:
            raise InvalidRequest("items: hold a secret, which this tenant redacts, so nothing was stored")
        for item in items:
            if needs_anchor and item.type == "foundational":
                require_anchor(item.content)

        memories = build_unseen(current, space, items)

        def check(view: WorkingSet) -> None:
            current.require_capacity(space, len(memories))
            for replaced in filter(None, (item.supersedes for item in items)):
                find_current(view.memory, Target(replaced))

        policy = Policy.of(engine, settings, holds_conflicts=holds_conflicts, by_keys_only=bulk)
        candidates = dict(zip(memories, index_all(engine, list(memories.values())), strict=True))
        steps = [partial(_store, candidates.get(at), it, policy) for at, it in enumerate(items)]
        outcome = submit(current, space, items, steps, check=check)
        rivals = rivals_after(engine, space, outcome) if holds_conflicts else ()
        return Learned(outcome, current.redactions, is_replayed=current.is_replayed, rivals=rivals)


def _store(candidate: Indexed | None, item: NewMemory, policy: Policy, draft: Draft) -> Outcome:
    if candidate is None or (item.import_id and draft.memory(candidate.memory.id)):
        return Outcome()
    # An earlier item may have superseded the one named, and then this replaces its successor.
    old = find(draft.memory, Target(item.supersedes, "follow")) if item.supersedes else None
    return admit(draft, candidate, policy, replaces=old)
