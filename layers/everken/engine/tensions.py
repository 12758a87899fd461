"""Listing, recording and resolving contradictions."""

from dataclasses import dataclass, replace

from everken.domain import limits, trust
from everken.domain.errors import Conflict, InvalidRequest, NotFound
from everken.domain.memory import Memory, new_id
from everken.domain.outcome import Outcome
from everken.domain.space import Indexed
from everken.domain.tension import Impact, Resolution, Side, Tension, TensionStatus
from everken.engine.admission import Policy, admit, supersede
from everken.engine.candidates import NewMemory, build, index_all, keys_of
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft
from everken.engine.operation import operation
from everken.engine.paging import cursor_at, fitting, read_cursor
from everken.engine.reach import own_space, space_holding
from everken.engine.requests import submit
from everken.search.working_set import WorkingSet


@dataclass(frozen=True, slots=True, kw_only=True)
class Dispute:
    claim_a: str
    claim_b: str
    actionable_question: str
    impact: Impact = "medium"


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling:
    resolved_by: str
    resolution: Resolution = "keep_both"
    pattern: str | None = None
    merged_content: str | None = None


def list_tensions(
    engine: Engine,
    call: Call,
    status: TensionStatus | None = None,
    *,
    limit: int = limits.DEFAULT_PAGE,
    cursor: str | None = None,
) -> tuple[list[Tension], str | None]:
    """Newest first."""
    with operation(engine, call, "tensions", "memories:read") as current:
        limits.check_range("limit", limit, 1, limits.PAGE)
        id, time = read_cursor(cursor) if cursor else ("", limits.LATEST)
        with engine.spaces.open(own_space(call, reading=True)) as view:
            standing = view.standing_tensions(current.now)
        found = [
            each
            for each in standing
            if status in (None, each.status) and (each.created_at, each.id) < (time, id)
        ]
        page = list(fitting(found[:limit]))
        return page, cursor_at(page[-1].id, page[-1].created_at) if len(page) < len(found) else None


def record_tension(engine: Engine, call: Call, dispute: Dispute) -> Tension:
    with operation(engine, call, "tensions", "memories:write") as current:
        texts = {
            "claimA": dispute.claim_a,
            "claimB": dispute.claim_b,
            "actionableQuestion": dispute.actionable_question,
        }
        for path, text in texts.items():
            limits.check_text(path, text, limits.NOTE)
        first, second, question = map(current.redacted, texts.values())
        tension = Tension(
            id=new_id(),
            claim_a=Side("api", first, current.now),
            claim_b=Side("api", second, current.now),
            actionable_question=question,
            impact=dispute.impact,
            created_at=current.now,
        )

        def step(draft: Draft) -> Outcome:
            draft.keep(tension)
            return Outcome(tensions=(tension,))

        return submit(current, own_space(call), (first, second, question, dispute.impact), [step]).tensions[0]


def resolve_tension(engine: Engine, call: Call, tension_id: str, ruling: Ruling) -> Tension:
    with operation(engine, call, "tensions", "memories:write") as current:
        space, settings = space_holding(engine, call, tension_id), call.caller.tenant.settings
        limits.check_text("resolvedBy", ruling.resolved_by, limits.NOTE)
        if (ruling.resolution == "merge") != (ruling.merged_content is not None):
            raise InvalidRequest("mergedContent: goes with the resolution `merge`, which needs it")
        ruling = replace(
            ruling,
            resolved_by=current.redacted(ruling.resolved_by),
            pattern=current.note("pattern", ruling.pattern),
        )
        merged: Indexed | None = None
        if ruling.merged_content is not None:
            limits.check_text("mergedContent", ruling.merged_content, limits.CONTENT)
            item = NewMemory(content=current.redacted(ruling.merged_content))
            ruling = replace(ruling, merged_content=item.content)
            (merged,) = index_all(engine, [build(item, space.user_id, settings.timezone, current.now)])
        policy = Policy.of(engine, settings)
        steps = [lambda draft: _resolve(draft, tension_id, ruling, merged, policy)]

        def check(view: WorkingSet) -> None:
            # With no memories to stand in for, a merge is a memory stored outright.
            if merged and (tension := view.tensions.get(tension_id)) and not tension.memory_ids:
                current.require_tier()
                current.require_capacity(space, 1)

        return submit(current, space, (tension_id, ruling), steps, check=check).tensions[0]


def _resolve(
    draft: Draft, tension_id: str, ruling: Ruling, merged: Indexed | None, policy: Policy
) -> Outcome:
    stored = draft.view.tensions.get(tension_id)
    tension = stored and draft.view.standing(stored, draft.now)
    if tension is None:
        raise NotFound("tension", tension_id)
    if tension.status == "resolved":
        raise Conflict("That tension is already resolved.")
    tension = replace(
        tension,
        status="resolved",
        resolved_by=ruling.resolved_by,
        resolution=ruling.resolution,
        pattern=ruling.pattern,
        resolved_at=draft.now,
    )
    draft.keep(tension)
    sides = [memory for id in tension.memory_ids if (memory := draft.memory(id))]
    if merged:
        _merge(draft, sides, merged, policy)
    elif sides and ruling.resolution != "keep_both":
        kept, dropped = sides if ruling.resolution == "keep_a" else reversed(sides)
        tier = "L0" if dropped.is_pinned else kept.tier
        draft.put(replace(kept, status="active", tier=tier, topic_key=kept.topic_key or dropped.topic_key))
        supersede(draft, dropped.id, kept.id, "resolved")
    return Outcome(tensions=(tension,))


def _merge(draft: Draft, sides: list[Memory], merged: Indexed, policy: Policy) -> None:
    if not sides:
        admit(draft, merged, policy)
        return
    older, newer = sides
    labelled = trust.folded(trust.folded(merged.memory, newer), older)
    metadata = older.metadata | newer.metadata
    new = replace(
        labelled,
        metadata=metadata if limits.json_size(metadata) <= limits.METADATA_BYTES else newer.metadata,
        attribution="user_stated",
        valid_from=merged.memory.valid_from,
        speaker=newer.speaker,
        origin_id=older.first_id,
    )
    draft.add(Indexed(new, keys_of(new), merged.entry))
    for side in sides:
        supersede(draft, side.id, new.id, "merged")
