"""A memory as mem0 shows it."""

from typing import Any

from fastapi import Request
from typing_extensions import TypedDict

from everken.api.ids import as_uuid
from everken.api.mem0.requests import APP, callers_own
from everken.api.times import as_iso
from everken.domain import limits
from everken.domain.memory import Memory
from everken.domain.space import DEFAULT_USER
from everken.domain.times import day_of


class Mem0Memory(TypedDict):
    id: str
    memory: str
    user_id: str | None
    agent_id: str | None
    app_id: str | None
    run_id: str | None
    metadata: dict[str, Any]
    categories: tuple[str, ...]
    created_at: str
    updated_at: str
    expiration_date: str | None


class Mem0Links(TypedDict):
    next: str | None
    previous: str | None


class Said(TypedDict):
    message: str


def page_links(request: Request, page: int, *, has_more: bool) -> Mem0Links:
    def link(to: int) -> str:
        url = request.url.replace(path=request.base_url.path.removesuffix("/") + request.url.path)
        return str(url.include_query_params(page=to))

    return {"next": link(page + 1) if has_more else None, "previous": link(page - 1) if page > 1 else None}


def memory_out(memory: Memory) -> Mem0Memory:
    app_id, end = memory.metadata.get(APP), memory.valid_to
    return {
        "id": as_uuid(memory.first_id),
        "memory": memory.content,
        "user_id": None if memory.user_id == DEFAULT_USER else memory.user_id,
        "agent_id": memory.agent_id,
        "app_id": app_id if isinstance(app_id, str) else None,
        "run_id": memory.session_id,
        "metadata": callers_own(memory.metadata),
        "categories": memory.domains,
        "created_at": as_iso(memory.observed_at),
        "updated_at": as_iso(memory.changed_at),
        "expiration_date": None if end is None else day_of(max(limits.EARLIEST, end - 1)),
    }
