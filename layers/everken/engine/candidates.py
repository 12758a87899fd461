"""From what a caller sent to a memory that is ready to store: checked, redacted, labelled and embedded."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from everken.domain import limits, lookup
from everken.domain.errors import Forbidden, InvalidRequest
from everken.domain.memory import (
    PROCEDURAL_KINDS,
    Attribution,
    Kind,
    Memory,
    MemoryType,
    Precision,
    Source,
    Tier,
    new_id,
)
from everken.domain.space import Indexed
from everken.domain.times import check_timezone
from everken.domain.trust import distinct
from everken.engine.core import Engine
from everken.engine.operation import Operation
from everken.language.claims import canonical, claim_keys
from everken.language.dates import event_time
from everken.language.labels import classify, find_domains, find_entities, lacks_anchor
from everken.search.entry import encode


@dataclass(frozen=True, slots=True, kw_only=True)
class NewMemory:
    """What is left as None is worked out from the text, or has its default."""

    content: str
    type: MemoryType | None = None
    kind: Kind | None = None
    tier: Tier | None = None
    attribution: Attribution = "user_stated"
    source: Source = "api"
    confidence: float = 0.8
    topic_key: str | None = None
    entities: tuple[str, ...] = ()
    domains: tuple[str, ...] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    speaker: str | None = None
    agent_id: str | None = None
    session_id: str | None = None
    observed_at: int | None = None
    timezone: str | None = None
    occurred_at: int | None = None
    occurred_at_end: int | None = None
    occurred_precision: Precision | None = None
    valid_from: int | None = None
    valid_until: int | None = None
    supersedes: str | None = None
    import_id: str | None = None


Sent = TypeVar("Sent", NewMemory, Memory)


def accept(current: Operation, item: NewMemory, path: str = "") -> NewMemory:
    """Checks an item against the limits and the caller's rights, and redacts it."""
    check_fields(item, path)
    if item.valid_from is not None and item.valid_until is not None and item.valid_until < item.valid_from:
        raise InvalidRequest(f"{path}validUntil: is before validFrom")
    if item.occurred_at_end is not None and (
        item.occurred_at is None or item.occurred_at_end < item.occurred_at
    ):
        raise InvalidRequest(f"{path}occurredAtEnd: needs an occurredAt that is no later")
    return vetted(current, item)


def vetted(current: Operation, item: Sent) -> Sent:
    """The item less its secrets, if the caller may claim its attribution."""
    if item.attribution == "objective_fact" and current.call.caller.bound_user is not None:
        raise Forbidden("A key that is bound to a user cannot claim objective_fact.")
    return replace(
        item,
        content=current.redacted(item.content),
        metadata=current.redacted_metadata(item.metadata),
        topic_key=current.redacted_name(item.topic_key),
        speaker=current.redacted_name(item.speaker),
        entities=current.redacted_labels(item.entities),
        domains=item.domains and current.redacted_labels(item.domains),
    )


def check_fields(item: NewMemory | Memory, path: str) -> None:
    limits.check_text(f"{path}content", item.content, limits.CONTENT)
    limits.check_range(f"{path}confidence", item.confidence, 0, 1)
    limits.check_labels(f"{path}entities", item.entities)
    limits.check_labels(f"{path}domains", item.domains or ())
    if item.metadata:
        limits.check_metadata(f"{path}metadata", item.metadata)
    if isinstance(item, NewMemory) and item.timezone is not None:
        check_timezone(f"{path}timezone", item.timezone)
    for name, label in (
        ("topicKey", item.topic_key),
        ("speaker", item.speaker),
        ("agentId", item.agent_id),
        ("sessionId", item.session_id),
        ("importId", item.import_id if isinstance(item, NewMemory) else None),
    ):
        if label is not None:
            limits.check_text(path + name, label, limits.LABEL)
    for name, moment in (
        ("observedAt", item.observed_at),
        ("occurredAt", item.occurred_at),
        ("occurredAtEnd", item.occurred_at_end),
        ("validFrom", item.valid_from),
        ("validUntil", item.valid_until if isinstance(item, NewMemory) else item.valid_to),
    ):
        limits.check_time(path + name, moment)


def require_anchor(content: str) -> None:
    if lacks_anchor(content):
        raise InvalidRequest(
            'content: foundational text must say whom it is about: I, my, we, our or "the user"'
        )


def build(item: NewMemory, user_id: str, timezone: str, now: int) -> Memory:
    content = item.content
    observed_at = now if item.observed_at is None else item.observed_at
    type, kind = _classified(item)
    start, end, precision = item.occurred_at, item.occurred_at_end, item.occurred_precision
    if start is not None:
        precision = precision or ("instant" if end is None else "range")
    elif span := event_time(content, observed_at, item.timezone or timezone):
        start, end, precision = span.start, span.end, span.precision
    return Memory(
        id=new_id(),
        user_id=user_id,
        content=content,
        observed_at=observed_at,
        valid_from=observed_at if item.valid_from is None else item.valid_from,
        valid_to=item.valid_until,
        created_at=now,
        type=type,
        kind=kind,
        tier=item.tier or ("L0" if type == "foundational" else "L1"),
        attribution=item.attribution,
        source=item.source,
        confidence=item.confidence,
        is_record=item.type == "episodic",
        topic_key=item.topic_key,
        entities=distinct(item.entities + find_entities(content)),
        domains=find_domains(content) if item.domains is None else distinct(item.domains),
        metadata=item.metadata,
        speaker=item.speaker,
        agent_id=item.agent_id,
        session_id=item.session_id,
        occurred_at=start,
        occurred_at_end=end,
        occurred_precision=precision,
    )


def index_all(engine: Engine, memories: Sequence[Memory]) -> list[Indexed]:
    """Embeds until the call's time for that is spent. The rest get keywords only, until their job."""
    deadline = time.monotonic() + engine.embedding_seconds
    return [
        Indexed(
            memory, keys_of(memory), encode(memory, engine.embedder if time.monotonic() < deadline else None)
        )
        for memory in memories
    ]


def keys_of(memory: Memory) -> tuple[str, ...]:
    """The key of its text comes first."""
    topic = (lookup.topic_key(memory.topic_key),) if memory.topic_key else ()
    if memory.is_record:
        return (lookup.record_key(memory.content, memory.session_id, memory.observed_at), *topic)
    claims = map(lookup.claim_key, claim_keys(memory.content))
    return (lookup.text_key(canonical(memory.content)), *topic, *claims)


def _classified(item: NewMemory) -> tuple[MemoryType, Kind]:
    if item.type is not None:
        return item.type, item.kind or "fact"
    if item.kind in PROCEDURAL_KINDS:
        return "procedural", item.kind
    type, kind = classify(item.content)
    return type, item.kind or kind
