"""What a write does to a new memory: topic keys, then restatements, then contradictions."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice

from everken.domain import lookup, trust
from everken.domain.memory import EndReason, Memory, new_id
from everken.domain.outcome import Outcome
from everken.domain.space import Indexed
from everken.domain.tenancy import TenantSettings
from everken.domain.tension import Side, Tension
from everken.engine.core import Engine
from everken.engine.draft import Draft
from everken.language.claims import announces_change, compare, question
from everken.language.dates import event_time
from everken.search.entry import is_current, similarity

NEAREST = 8
KEY_HOLDERS = 16
KEY_HOLDERS_COMPARED = 4
MOST_CONFLICTS = 5
SERIES = 3
"""This many held facts in the new one's frame are a list, and not rivals for one value."""
MOST_PROMOTIONS = 3
CLOSE_TOUCH = 0.65
SAME_SITTING = 3_600_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    model: str
    on_conflict: trust.OnConflict
    has_judge: bool
    holds_conflicts: bool = False
    """A contradicting memory waits as pending, rather than standing beside the other."""
    promotes: bool = False
    by_keys_only: bool = False
    """Compare only with memories that share an exact key, so that a bulk load stays linear."""

    @classmethod
    def of(cls, engine: Engine, settings: TenantSettings, **options: bool) -> "Policy":
        judged = engine.reasoner is not None
        return cls(model=engine.embedder.name, on_conflict=settings.on_conflict, has_judge=judged, **options)


@dataclass(frozen=True, slots=True)
class Relative:
    memory: Memory
    cosine: float
    relation: str
    doubtful: bool = False
    listable: bool = False


def admit(
    draft: Draft, candidate: Indexed, policy: Policy, *, replaces: Memory | None = None, edit: bool = False
) -> Outcome:
    """A memory that `replaces` another is never folded."""
    new = candidate.memory
    holder = topic_holder(draft, new)
    if holder and replaces and holder.id == replaces.id:
        holder = None
    twin = None if replaces else twin_of(draft, candidate)
    relatives = [] if twin or new.is_record else relatives_of(draft, candidate, policy)
    if not replaces and (twin := twin or restated(relatives, new, unless=holder)):
        return _fold(draft, twin, new, holder, policy)

    ended: list[tuple[Memory, EndReason]] = [(replaces, "edited" if edit else "replaced")] if replaces else []
    ended += [(holder, "topic")] if holder else []
    if ended:
        new = replace(new, origin_id=ended[0][0].first_id)
    new = draft.add(Indexed(new, candidate.keys, candidate.entry))
    if not is_current(candidate.entry, policy.model):
        draft.queue("embed", (new.id,))
    outcome = Outcome(stored=(new,))
    for old, reason in ended:
        outcome += supersede(draft, old.id, new.id, reason)
    outcome += settle_with(draft, new.id, relatives, policy)
    if policy.has_judge and any(each.relation == "undecided" for each in relatives):
        draft.queue("conflicts", (new.id,))
    if policy.promotes:
        outcome += _promote(draft, [each.memory.id for each in relatives if each.cosine >= CLOSE_TOUCH])
    return outcome


def topic_holder(draft: Draft, memory: Memory) -> Memory | None:
    """Expired and pending holders count, or reviving one would leave two live."""
    holders = draft.holders(lookup.topic_key(memory.topic_key)) if memory.topic_key else ()
    return next((other for other in holders if other.is_held and other.id != memory.id), None)


def twin_of(draft: Draft, candidate: Indexed) -> Memory | None:
    """A held memory with the same text. For a record, one from an earlier call: people repeat themselves."""
    new = candidate.memory
    this_call = {*draft.earlier_ids, *draft.outcome.learned_ids} if new.is_record else ()
    for other in draft.holders(candidate.keys[0]):
        if other.is_held and other.id != new.id and other.id not in this_call and trust.may_fold(other, new):
            return other
    return None


def relatives_of(draft: Draft, candidate: Indexed, policy: Policy) -> list[Relative]:
    """The held facts that the candidate may bear on, closest first, each with how it does."""
    new = candidate.memory
    neighbours = [] if policy.by_keys_only else draft.neighbours(candidate.entry, NEAREST)
    near = {one.id: (one, cos) for one, cos in neighbours}
    for key in candidate.keys:
        if key.startswith(lookup.CLAIM):
            near = {one.id: (one, cos) for one, cos in _closest_holders(draft, candidate, key)} | near
    relatives = []
    for other, cosine in sorted(near.values(), key=lambda pair: -pair[1]):
        if other.id != new.id and other.speaker == new.speaker:
            found = compare(other.content, new.content, cosine)
            relatives.append(Relative(other, cosine, found.relation, found.doubtful, found.listable))
    is_series = sum(each.listable for each in relatives) >= SERIES
    return [
        Relative(it.memory, it.cosine, "compatible") if it.listable and is_series else it for it in relatives
    ]


def _closest_holders(draft: Draft, candidate: Indexed, key: str) -> list[tuple[Memory, float]]:
    """Comparing costs far more than a cosine, so of a key's latest holders only the closest few are read."""
    new = candidate.memory
    held = (each for each in draft.holders(key) if each.is_held and each.speaker == new.speaker)
    latest = [
        (other, similarity(record.entry, candidate.entry))
        for other in islice(held, KEY_HOLDERS)
        if other.id != new.id and (record := draft.stored(other.id))
    ]
    return sorted(latest, key=lambda pair: -pair[1])[:KEY_HOLDERS_COMPARED]


def restated(relatives: list[Relative], new: Memory, *, unless: Memory | None) -> Memory | None:
    """The holder of its topic key gives way even to a rewording, since the caller asked for that."""
    for each in relatives:
        excluded = unless is not None and each.memory.id == unless.id
        if each.relation == "restates" and not excluded and trust.may_fold(each.memory, new):
            return each.memory
    return None


def supersede(draft: Draft, loser_id: str, winner_id: str, reason: EndReason) -> Outcome:
    loser, winner = draft.memory(loser_id), draft.memory(winner_id)
    assert loser is not None and winner is not None
    draft.put(winner.succeeding(loser))
    return Outcome(superseded=(draft.put(loser.superseded(winner, reason, draft.now)),))


def settle_with(draft: Draft, memory_id: str, relatives: list[Relative], policy: Policy) -> Outcome:
    rivals = {each.memory.id: each.doubtful for each in relatives if each.relation == "conflicts"}
    return settle(draft, memory_id, rivals, policy, doubted={id for id in rivals if rivals[id]})


def settle(
    draft: Draft, memory_id: str, rival_ids: Collection[str], policy: Policy, doubted: Collection[str] = ()
) -> Outcome:
    """Applies the trust rules between a memory and those that it contradicts."""
    new = draft.memory(memory_id)
    if new is None or not rival_ids:
        return Outcome()
    disputed = {id for tension in draft.active_tensions_of(new.id) for id in tension.memory_ids}
    rivals = [rival for id in rival_ids if id not in disputed and (rival := draft.memory(id))]
    rivals = [rival for rival in rivals if _can_clash(rival, new, draft.now)][:MOST_CONFLICTS]
    verdicts = [
        (rival, trust.winner(rival, new, announces_change, policy.on_conflict, doubtful=rival.id in doubted))
        for rival in rivals
    ]
    for rival, winner in verdicts:
        if winner is rival and rival.status == "active":
            return supersede(draft, new.id, rival.id, _reason(rival, new))
    outcome = Outcome()
    for rival, winner in verdicts:
        if winner is new:
            outcome += supersede(draft, rival.id, new.id, _reason(new, rival))
        else:
            outcome += Outcome(tensions=(_open_tension(draft, rival, new),))
    new = draft.memory(new.id) or new
    if outcome.superseded and new.origin_id is None and draft.view.memory(new.id) is None:
        draft.put(replace(new, origin_id=outcome.superseded[0].first_id))
    elif policy.holds_conflicts and outcome.tensions and not new.supersedes:
        draft.put(replace(new, status="pending"))
    return outcome


def _can_clash(old: Memory, new: Memory, now: int) -> bool:
    if not old.is_held or old.status_at(now) == "expired" or not trust.overlap_in_time(old, new):
        return False
    if None in (old.occurred_at, new.occurred_at) or old.occurred_at == new.occurred_at:
        return True
    # A change reads its date in the past ("the Q3 budget was cut"), which does not make it another date.
    if announces_change(new.content) and abs(new.observed_at - old.observed_at) < SAME_SITTING:
        return True
    # "Yesterday", said on two days, tells of two events.
    spans = [event_time(memory.content, memory.observed_at, "UTC") for memory in (old, new)]
    return bool(spans[0] and spans[1] and spans[0].text.casefold() != spans[1].text.casefold())


def _reason(winner: Memory, loser: Memory) -> EndReason:
    return "outranked" if trust.TRUST[winner.attribution] > trust.TRUST[loser.attribution] else "changed"


def _open_tension(draft: Draft, one: Memory, other: Memory) -> Tension:
    older, newer = trust.by_age(one, other)
    tension = Tension(
        id=new_id(),
        claim_a=Side.of(older),
        claim_b=Side.of(newer),
        actionable_question=question(older.gist, newer.gist),
        created_at=draft.now,
        impact="critical" if one.is_pinned or other.is_pinned else "medium",
    )
    draft.keep(tension)
    return tension


def _fold(draft: Draft, old: Memory, new: Memory, holder: Memory | None, policy: Policy) -> Outcome:
    merged = trust.folded(old, new)
    if not policy.holds_conflicts:
        merged = replace(merged, status="active")
    if merged != old:
        draft.put(replace(merged, updated_at=draft.now))
    outcome = Outcome(merged=(merged,))
    if holder and holder.id != old.id:
        outcome += supersede(draft, holder.id, old.id, "topic")
    return outcome + _promote(draft, [old.id]) if policy.promotes else outcome


def _promote(draft: Draft, ids: list[str]) -> Outcome:
    memories = [memory for id in ids if (memory := draft.memory(id))]
    dormant = [memory for memory in memories if memory.tier in ("L2", "L3") and memory.is_live(draft.now)]
    promoted = [
        draft.put(replace(memory, tier="L1", updated_at=draft.now)) for memory in dormant[:MOST_PROMOTIONS]
    ]
    return Outcome(promoted=tuple(promoted))
