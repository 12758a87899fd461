"""Changing a memory: its labels in place, its content by a successor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.memory import Memory, Tier
from everken.domain.outcome import Outcome
from everken.domain.space import Indexed, Space
from everken.domain.trust import distinct
from everken.engine.admission import Policy, admit
from everken.engine.candidates import NewMemory, build, index_all, keys_of, require_anchor
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft, Step
from everken.engine.finding import Target, find_current, latest
from everken.engine.operation import Operation, operation
from everken.engine.reach import space_holding, spaces_holding
from everken.engine.remember import Learned
from everken.engine.requests import is_replay, submit
from everken.engine.rivals import rivals_after
from everken.engine.writing import NoJournal, write
from everken.language.dates import event_time
from everken.language.labels import find_entities


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """None leaves a field as it is."""

    content: str | None = None
    tier: Tier | None = None
    metadata: dict[str, Any] | None = None
    domains: tuple[str, ...] | None = None
    valid_until: int | Literal["never"] | None = None
    observed_at: int | None = None
    """When it was said. It makes a new version, since the dates in the text are read again."""
    kept_metadata: str | None = None
    """New metadata keeps the old keys that start with this."""
    renews: bool = False
    """Content makes a new version even when it is the same."""


def edit_memory(
    engine: Engine, call: Call, target: Target, edit: Edit, *, needs_anchor: bool = False
) -> Learned:
    """The outcome's one stored memory is the memory afterwards. New content gives it a new id."""
    with operation(engine, call, "update", "memories:write") as current:
        space, edit = space_holding(engine, call, target.id), _accept(current, edit)
        step = _step(current, space, target, edit, needs_anchor=needs_anchor)
        more = int(edit.content is not None)
        outcome = submit(
            current, space, (target, edit), [step], check=lambda _: current.require_capacity(space, more)
        )
        return Learned(outcome, current.redactions, rivals=rivals_after(engine, space, outcome))


def edit_many(engine: Engine, call: Call, edits: Sequence[tuple[Target, Edit]]) -> None:
    """Every edit is checked, and its memory found, before any is made."""
    with operation(engine, call, "update", "memories:write", calls=max(1, len(edits))) as current:
        limits.check_count("edits", len(edits), 0, limits.PAGE)
        edits = [(target, _accept(current, edit)) for target, edit in edits]
        homes = spaces_holding(engine, call, list({target.id for target, _ in edits}))
        spaces = sorted(set(homes.values()))
        steps: dict[Space, list[Step]] = {space: [] for space in spaces}
        is_new = bool(spaces) and not is_replay(current, spaces[-1])
        if is_new:
            current.require_quota()
            current.require_capacity(spaces[-1], int(any(edit.content is not None for _, edit in edits)))
            for target, edit in edits:
                with engine.spaces.open(homes[target.id]) as view:
                    _check_span(find_current(view.memory, target), edit)
        for target, edit in edits:
            steps[homes[target.id]].append(_step(current, homes[target.id], target, edit))
        for space in spaces[:-1] if is_new else ():
            write(engine, space, steps[space], NoJournal())
        if spaces:  # The last space's commit bills the whole call.
            submit(current, spaces[-1], edits, steps[spaces[-1]])


def _step(
    current: Operation, space: Space, target: Target, edit: Edit, *, needs_anchor: bool = False
) -> Step:
    policy = Policy.of(current.engine, current.call.caller.tenant.settings)
    worded = _worded(current, space, target, edit)
    renews = edit.renews or edit.observed_at is not None

    def step(draft: Draft) -> Outcome:
        old = find_current(draft.memory, target)
        _check_span(old, edit)
        if worded is None or (worded.memory.content == old.content and not renews):
            changed = _relabelled(old, edit)
            return Outcome(
                stored=(draft.put(old if changed == old else replace(changed, updated_at=draft.now)),)
            )
        if needs_anchor and old.type == "foundational":
            require_anchor(worded.memory.content)
        new = _relabelled(_successor(old, worded.memory, current), edit)
        if edit.observed_at is None and (old.valid_from > new.valid_from or not new.is_live(new.valid_from)):
            # It has yet to hold, or no longer does, so the edit corrects that span and starts no new one.
            new = replace(new, valid_from=old.valid_from)
        return admit(draft, Indexed(new, keys_of(new), worded.entry), policy, replaces=old, edit=True)

    return step


def _worded(current: Operation, space: Space, target: Target, edit: Edit) -> Indexed | None:
    """The words of the new version, read and embedded before the space is locked for the write."""
    if edit.content is None and edit.observed_at is None:
        return None
    with current.engine.spaces.open(space) as view:
        known = view.memory(target.id)
        known = known and latest(view.memory, known)
    content = edit.content or (known and known.content)
    if not content:
        return None
    item = NewMemory(content=content, speaker=known.speaker if known else None, observed_at=edit.observed_at)
    if known and known.is_record and edit.observed_at is None:
        # A record keeps the time at which it was said, and its "yesterday" counts from then.
        item = replace(item, observed_at=known.observed_at, valid_from=current.now)
    timezone = current.call.caller.tenant.settings.timezone
    return index_all(current.engine, [build(item, space.user_id, timezone, current.now)])[0]


def _accept(current: Operation, edit: Edit) -> Edit:
    if edit == Edit():
        raise InvalidRequest("body: name something to change: content, tier, metadata, domains or validUntil")
    limits.check_labels("domains", edit.domains or ())
    limits.check_time("validUntil", None if edit.valid_until == "never" else edit.valid_until)
    limits.check_time("observedAt", edit.observed_at)
    if edit.domains:
        edit = replace(edit, domains=current.redacted_labels(edit.domains))
    if edit.metadata is not None:
        limits.check_metadata("metadata", edit.metadata)
        edit = replace(edit, metadata=current.redacted_metadata(edit.metadata))
    if edit.content is not None:
        limits.check_text("content", edit.content, limits.CONTENT)
        edit = replace(edit, content=current.redacted(edit.content))
    return edit


def _check_span(old: Memory, edit: Edit) -> None:
    """The end that it already has may be sent again, since a memory can be stored already expired."""
    start, end = old.valid_from if edit.observed_at is None else edit.observed_at, edit.valid_until
    if isinstance(end, int) and end < start and end != old.valid_to:
        raise InvalidRequest(
            f"validUntil: is before the memory's validFrom, {start}. If it never held, forget it instead."
        )


def _relabelled(memory: Memory, edit: Edit) -> Memory:
    until = memory.valid_to if edit.valid_until is None else edit.valid_until
    prefix = edit.kept_metadata
    kept = {key: value for key, value in memory.metadata.items() if prefix and key.startswith(prefix)}
    return replace(
        memory,
        observed_at=memory.observed_at if edit.observed_at is None else edit.observed_at,
        tier=edit.tier or memory.tier,
        metadata=memory.metadata if edit.metadata is None else edit.metadata | kept,
        domains=memory.domains if edit.domains is None else distinct(edit.domains),
        valid_to=None if until == "never" else until,
    )


def _successor(old: Memory, worded: Memory, current: Operation) -> Memory:
    """The old memory's labels on the new words. Entities and dates read from the old words go with them."""
    named = {name.casefold() for name in find_entities(old.content)}
    given = tuple(name for name in old.entities if name.casefold() not in named)
    keeps_date = worded.occurred_at is None and (
        old.is_record or not event_time(old.content, old.observed_at, "UTC")
    )
    dated = old if keeps_date else worded
    demoted = old.attribution == "objective_fact" and current.call.caller.bound_user is not None
    return replace(
        old,
        id=worded.id,
        content=worded.content,
        source="api",
        status="active",
        attribution="user_stated" if demoted or old.attribution == "inferred" else old.attribution,
        entities=distinct(given + worded.entities),
        occurred_at=dated.occurred_at,
        occurred_at_end=dated.occurred_at_end,
        occurred_precision=dated.occurred_precision,
        observed_at=old.observed_at if old.is_record else worded.observed_at,
        valid_from=worded.valid_from,
        created_at=worded.created_at,
        updated_at=worded.created_at,
        supersedes=(),
    )
