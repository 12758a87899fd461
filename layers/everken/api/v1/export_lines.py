"""The export format: one JSON object a line, each stamped with its format and its kind of record."""

import codecs
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import Meta

from everken.api.ids import read_id
from everken.api.v1.replies import memory_id, memory_out, tension_out
from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.memory import Attribution, EndReason, Kind, Memory, MemoryType, Precision, Source, Tier
from everken.domain.self_model import NOTES_KEPT, Competence
from everken.domain.tension import Impact, Resolution, Side, Tension, TensionStatus
from everken.engine.transfer import Item

EXPORT_FORMAT: Final = 1

Id = Annotated[str, Meta(pattern=r"^(mem|tension)_[0-9a-f]{32}\Z")]
Time = Annotated[int, Meta(ge=limits.EARLIEST, le=limits.LATEST)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Label = Annotated[str, Meta(max_length=limits.LABEL)]
Labels = Annotated[tuple[Label, ...], Meta(max_length=limits.LABELS)]
Notes = Annotated[tuple[str, ...], Meta(max_length=NOTES_KEPT)]


class _Line(msgspec.Struct, rename="camel", tag_field="record", kw_only=True):
    format: Literal[1]


class _MemoryLine(_Line, tag="memory", kw_only=True):
    id: Id
    content: str
    observed_at: Time
    valid_from: Time
    created_at: Time
    type: MemoryType
    kind: Kind
    tier: Tier
    status: Literal["active", "pending", "superseded", "expired"]
    attribution: Attribution
    source: Source
    confidence: float
    is_record: bool
    topic_key: str | None
    entities: Labels
    domains: Labels
    metadata: dict[str, Any]
    speaker: str | None
    agent_id: str | None
    session_id: str | None
    other_agents: Labels
    other_sessions: Labels
    occurred_at: Time | None
    occurred_at_end: Time | None
    occurred_precision: Precision | None
    valid_to: Time | None
    stated_valid_to: Time | None
    updated_at: Time | None
    retired_at: Time | None
    end_reason: EndReason | None
    supersedes: Annotated[tuple[Id, ...], Meta(max_length=limits.RECALL)]
    superseded_by: Id | None
    origin_id: Id | None
    access_count: Count
    last_accessed_at: Time


class _Claim(msgspec.Struct, rename="camel"):
    source: Label
    statement: str
    timestamp: Time
    memory_id: Id | None = None


class _TensionLine(_Line, tag="tension", kw_only=True):
    id: Id
    claim_a: _Claim
    claim_b: _Claim
    actionable_question: str
    created_at: Time
    impact: Impact
    status: TensionStatus
    resolved_by: str | None = None
    resolution: Resolution | None = None
    pattern: str | None = None
    resolved_at: Time | None = None


class _DomainLine(_Line, tag="domain", kw_only=True):
    domain: str
    reliability: Annotated[float, Meta(ge=0, le=1)]
    samples: Count
    failure_patterns: Notes
    strategies: Notes


_DECODER: msgspec.json.Decoder[_MemoryLine | _TensionLine | _DomainLine]
_DECODER = msgspec.json.Decoder(_MemoryLine | _TensionLine | _DomainLine)


def write_line(item: Item) -> bytes:
    line: object
    if isinstance(item, Memory):
        unshown = {
            "supersedes": list(map(memory_id, item.supersedes)),
            "originId": item.origin_id and memory_id(item.origin_id),
            "isRecord": item.is_record,
            "otherAgents": item.other_agents,
            "otherSessions": item.other_sessions,
            "statedValidTo": item.stated_valid_to,
        }
        line = {"record": "memory", "format": EXPORT_FORMAT, **memory_out(item), **unshown}
    elif isinstance(item, Tension):
        line = {"record": "tension", "format": EXPORT_FORMAT, **tension_out(item)}
    else:
        line = _DomainLine(
            format=EXPORT_FORMAT,
            domain=item.domain,
            reliability=item.reliability,
            samples=item.samples,
            failure_patterns=item.failure_patterns,
            strategies=item.strategies,
        )
    return msgspec.json.encode(line) + b"\n"


def read_lines(body: bytes) -> list[Item]:
    items = []
    for number, text in enumerate(body.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        try:
            if text.strip():
                items.append(_item(_DECODER.decode(text)))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InvalidRequest(f"line {number}: not a line of an Everken export: {error}") from None
    return items


def _item(line: _MemoryLine | _TensionLine | _DomainLine) -> Item:
    values = msgspec.structs.asdict(line)
    del values["format"]
    if isinstance(line, _DomainLine):
        return Competence(id="", **values)
    values["id"] = read_id(line.id)
    if isinstance(line, _TensionLine):
        for name, claim in (("claim_a", line.claim_a), ("claim_b", line.claim_b)):
            values[name] = Side(
                claim.source, claim.statement, claim.timestamp, read_id(claim.memory_id or "")
            )
        return Tension(**values)
    values |= {
        "status": "active" if line.status == "expired" else line.status,
        "supersedes": tuple(map(read_id, line.supersedes)),
        "superseded_by": read_id(line.superseded_by or ""),
        "origin_id": read_id(line.origin_id or ""),
    }
    return Memory(user_id="", **values)
