"""What a write did, and the receipt that lets its replay say the same."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from everken.domain.memory import Memory
from everken.domain.self_model import Standing
from everken.domain.tension import Side, Tension

RECEIPT_LIFE = 86_400_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    stored: tuple[Memory, ...] = ()
    """New memories in the order sent, or the memory that an edit left."""
    merged: tuple[Memory, ...] = ()
    """The survivor of each restatement."""
    superseded: tuple[Memory, ...] = ()
    promoted: tuple[Memory, ...] = ()
    tensions: tuple[Tension, ...] = ()
    count: int = 0
    """How many were forgotten, erased or imported."""
    job_id: str | None = None
    self_model: tuple[Standing, ...] = ()
    """Every domain, as recording how one went left them."""

    @property
    def learned_ids(self) -> tuple[str, ...]:
        return tuple(memory.id for memory in self.stored + self.merged)

    def mapped(
        self, memory: Callable[[Memory], Memory], tension: Callable[[Tension], Tension] = lambda same: same
    ) -> "Outcome":
        return Outcome(
            stored=tuple(map(memory, self.stored)),
            merged=tuple(map(memory, self.merged)),
            superseded=tuple(map(memory, self.superseded)),
            promoted=tuple(map(memory, self.promoted)),
            tensions=tuple(map(tension, self.tensions)),
            count=self.count,
            job_id=self.job_id,
            self_model=self.self_model,
        )

    def without_text(self) -> "Outcome":
        return self.with_text(lambda _: None, lambda _: None)

    def with_text(
        self, find_memory: Callable[[str], Memory | None], find_tension: Callable[[str], Tension | None]
    ) -> "Outcome":
        """Takes all that a caller wrote from the records found, and leaves it blank for the others."""
        return self.mapped(
            lambda memory: _with_text_of(memory, find_memory(memory.id) or _NO_MEMORY),
            lambda tension: _tension_with_text_of(tension, find_tension(tension.id) or _NO_TENSION),
        )

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(
            stored=self.stored + other.stored,
            merged=self.merged + other.merged,
            superseded=self.superseded + other.superseded,
            promoted=self.promoted + other.promoted,
            tensions=self.tensions + other.tensions,
            count=self.count + other.count,
            job_id=self.job_id or other.job_id,
            self_model=other.self_model or self.self_model,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Receipt:
    """One commit of a request that had an idempotency key. It holds none of the caller's text."""

    key: str
    steps_done: int
    fingerprint: str
    expires_at: int
    finished: bool
    outcome: Outcome


def _with_text_of(memory: Memory, source: Memory) -> Memory:
    """`memory`, with every field that a caller wrote taken from `source`."""
    return replace(
        memory,
        user_id=source.user_id,
        content=source.content,
        topic_key=source.topic_key,
        entities=source.entities,
        domains=source.domains,
        metadata=source.metadata,
        speaker=source.speaker,
        agent_id=source.agent_id,
        session_id=source.session_id,
        other_agents=source.other_agents,
        other_sessions=source.other_sessions,
        forget_reason=source.forget_reason,
    )


def _tension_with_text_of(tension: Tension, source: Tension) -> Tension:
    return replace(
        tension,
        claim_a=replace(tension.claim_a, statement=source.claim_a.statement),
        claim_b=replace(tension.claim_b, statement=source.claim_b.statement),
        actionable_question=source.actionable_question,
        resolved_by=source.resolved_by if tension.resolved_at else None,
        pattern=source.pattern if tension.resolved_at else None,
    )


_NO_MEMORY = Memory(id="", user_id="", content="", observed_at=0, valid_from=0, created_at=0)
_NO_TENSION = Tension(
    id="", claim_a=Side("", "", 0), claim_b=Side("", "", 0), actionable_question="", created_at=0
)
