"""POST /context."""

from typing import Annotated, Literal, NotRequired

from fastapi import APIRouter
from pydantic import Field
from typing_extensions import TypedDict

from everken.api.auth import TheEngine
from everken.api.dialect import route
from everken.api.ids import read_id
from everken.api.v1.replies import memory_id, tension_id
from everken.api.v1.requests import Reader, Search, Several
from everken.domain.memory import Tier
from everken.engine.context import Situation, build_context
from everken.search.prompt import Entry, Reason

router = APIRouter(prefix="/v1", tags=["recall"])


class ContextIn(Search):
    user_message: str | None = None
    transcript: str | Annotated[list[str], Field(fail_fast=True)] | None = None
    force_full: Several[str] | None = None
    max_tokens: int | None = None
    max_items: int | None = None
    bodies: Literal["triggered", "relevant"] | None = None


class EntryOut(TypedDict):
    id: str
    tier: Tier | None
    reason: Reason
    gist: str
    tokens: int
    body: NotRequired[str]


class ContextOut(TypedDict):
    text: str
    entries: list[EntryOut]
    totalTokens: int
    truncated: bool


@route(router, "POST", "/context")
def context(body: ContextIn, call: Reader, engine: TheEngine) -> ContextOut:
    """The block to put in front of the system prompt, and the reason for each of its lines."""
    situation = Situation(
        filter=body.filter(body.where),
        force_full=tuple(filter(None, map(read_id, body.force_full or ()))),
        transcript="\n".join(body.transcript) if isinstance(body.transcript, list) else body.transcript or "",
        **body.given("user_message", "max_tokens", "max_items", "bodies"),
    )
    block = build_context(engine, body.reach(call), situation)
    entries = list(map(_entry_out, block.entries))
    return {
        "text": block.text,
        "entries": entries,
        "totalTokens": block.total_tokens,
        "truncated": block.truncated,
    }


def _entry_out(entry: Entry) -> EntryOut:
    out: EntryOut = {
        "id": _spelled_id(entry),
        "tier": entry.tier,
        "reason": entry.reason,
        "gist": entry.gist,
        "tokens": entry.tokens,
    }
    if entry.body is not None:
        out["body"] = entry.body
    return out


def _spelled_id(entry: Entry) -> str:
    if entry.reason == "guardrail":  # Its id is its domain.
        return entry.id
    return tension_id(entry.id) if entry.reason == "tension" else memory_id(entry.id)
