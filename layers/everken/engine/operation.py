"""One billable call: what its plan allows, and the one usage event that its success leaves."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from everken.domain import limits
from everken.domain.errors import QuotaExceeded, TierTooLow
from everken.domain.memory import Memory, new_id
from everken.domain.plans import GATE_PLAN, GATE_RANK, Read, UsageEvent
from everken.domain.space import Space, digest
from everken.domain.tenancy import Scope
from everken.domain.times import day_of, seconds_to_next_month
from everken.engine.core import Call, Engine
from everken.engine.reach import require_scope
from everken.language.secrets import redact, redact_value
from everken.search.working_set import WorkingSet

OUTRIGHT_WRITES = frozenset({"remember", "update", "import"})
PAST_QUOTA = frozenset({"erase", "jobs"})
"""A tenant whose quota is used up can still honour a request to be erased, and see it done."""
_CAPACITY_RETRY_SECONDS = 3_600
_MARK_DIGITS = 6


@dataclass(slots=True)
class Operation:
    engine: Engine
    call: Call
    name: str
    now: int
    calls: int = 1
    is_billed: bool = False
    """A commit carried its usage event, or it was a replay."""
    is_replayed: bool = False
    redactions: int = 0
    reads: list[Read] = field(default_factory=list)

    @property
    def receipt_key(self) -> str | None:
        return None if self.call.idempotency_key is None else digest(self.call.idempotency_key)

    def redacted(self, text: str) -> str:
        if not self.call.caller.tenant.settings.redact_secrets:
            return text
        result = redact(text)
        self.redactions += result.count
        return result.text

    def redacted_label(self, label: str) -> str:
        """A marker can be longer than its secret, and a label past the limit could not be imported."""
        return self.redacted(label)[: limits.LABEL]

    def redacted_labels(self, labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(self.redacted_label, labels))

    def redacted_name(self, name: str | None) -> str | None:
        """For a label that is compared exactly. A short digest keeps apart two that lose their secrets."""
        if name is None or (cleaned := self.redacted(name)) == name:
            return name
        mark = f" #{digest(name)[:_MARK_DIGITS]}"
        return cleaned[: limits.LABEL - len(mark)] + mark

    def redacted_metadata(self, metadata: dict[str, Any]) -> dict[str, Any]:
        if not metadata or not self.call.caller.tenant.settings.redact_secrets:
            return metadata
        cleaned, count = redact_value(metadata)
        self.redactions += count
        if count:
            limits.check_metadata("metadata, with its secrets replaced", cleaned)
        return dict(cleaned)

    def note(self, path: str, text: str | None) -> str | None:
        """A short free text of the caller's, checked and redacted. A blank one is no note."""
        limits.check_text(path, text or "", limits.NOTE, blank=True)
        return self.redacted(text)[: limits.NOTE] if text and text.strip() else None

    def read(self, view: WorkingSet, memories: Iterable[Memory]) -> None:
        if positions := tuple(memory.position for memory in memories):
            self.reads.append(Read(view.space.user_id, view.head.epoch, positions))

    def require_tier(self) -> None:
        caller = self.call.caller
        if caller.tenant.personal and caller.plan.rank < GATE_RANK:
            raise TierTooLow(GATE_PLAN)

    def require_quota(self) -> None:
        caller = self.call.caller
        quota = caller.plan.monthly_calls
        if quota is None or self.name in PAST_QUOTA:
            return
        used = caller.calls_this_month
        if self.calls > 1:  # The caller's count may be seconds old, in which batches would go far past it.
            used = self.engine.store.ledger.calls_in_month(caller.tenant.id, day_of(self.now)[:7], fresh=True)
        if used + self.calls > quota:
            raise QuotaExceeded(
                f"This plan's quota of {quota:,} calls a month is used up.",
                retry_after=seconds_to_next_month(self.now),
            )

    def require_capacity(self, space: Space, more: int) -> None:
        capacity = self.call.caller.plan.capacity
        if (
            more
            and capacity is not None
            and self.engine.store.spaces.held(space.tenant_id, space) + more > capacity
        ):
            raise QuotaExceeded(
                f"This plan's capacity of {capacity:,} memories is used up. Forget some, or change plan.",
                retry_after=_CAPACITY_RETRY_SECONDS,
            )

    def event(self) -> UsageEvent:
        caller = self.call.caller
        return UsageEvent(
            id=new_id(),
            tenant_id=caller.tenant.id,
            operation=self.name,
            at=self.now,
            calls=self.calls,
            amount_micros=caller.plan.price(self.name) * self.calls,
            reads=tuple(self.reads),
        )


@contextmanager
def operation(engine: Engine, call: Call, name: str, scope: Scope, *, calls: int = 1) -> Iterator[Operation]:
    """Admits the call, and bills it once if the block ends without an error."""
    caller = call.caller
    require_scope(caller, scope)
    current = Operation(engine, call, name, engine.clock(), calls)
    if name in OUTRIGHT_WRITES:
        current.require_tier()
    if caller.plan.calls_per_second is not None:
        engine.rates.take(caller.tenant.id, caller.plan.calls_per_second, current.now)
    if call.idempotency_key is not None:
        limits.check_text("Idempotency-Key", call.idempotency_key, limits.LABEL)
    # A replay is free, so a keyed write meets the quota only once it is known to be new.
    if scope != "memories:write" or call.idempotency_key is None:
        current.require_quota()
    yield current
    if not current.is_billed:
        engine.store.ledger.record(current.event())
