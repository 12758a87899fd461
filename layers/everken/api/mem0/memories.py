"""get, history, update and delete, for one memory, a batch, or all that match."""

import ast
from contextlib import suppress
from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Query, Request
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field
from typing_extensions import TypedDict

from everken.api.auth import Reader, TheEngine, Writer
from everken.api.bounds import at_most
from everken.api.dialect import route
from everken.api.ids import as_uuid, read_id
from everken.api.mem0.filters import has_empty_list, read_filters
from everken.api.mem0.replies import Mem0Memory, Said, memory_out
from everken.api.mem0.requests import APP, LastDay, Options, Scoped, Timestamp, callers_own, latest
from everken.api.times import as_iso
from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.filters import LIVE
from everken.domain.memory import Memory
from everken.engine import browse, forget
from everken.engine.edit import Edit, edit_many, edit_memory
from everken.engine.erase import wipe

router = APIRouter(prefix="/mem0/v1", tags=["mem0"])


def _read_object(text: object) -> object:
    """In a query string the Python client writes a dict as Python does, not as JSON."""
    if isinstance(text, str) and len(text) <= limits.QUERY:
        with suppress(ValueError, msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(text, type=dict)
        with suppress(ValueError, msgspec.DecodeError, TypeError, SyntaxError, RecursionError, MemoryError):
            return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(text)), type=dict)
    raise ValueError(f"must be a JSON object of at most {limits.QUERY:,} characters")


Written = Annotated[Any, BeforeValidator(_read_object), Field(json_schema_extra={"type": "string"})]


class Mem0DeleteAll(Scoped):
    filters: Written | None = None
    metadata: Written | None = None


class Mem0Update(Options):
    text: str | None = None
    metadata: dict[str, Any] | None = None
    timestamp: Timestamp | None = None
    expiration_date: LastDay | None = Field(None, description="Null removes it.")

    def edit(self) -> Edit:
        clears = self.expiration_date is None and "expiration_date" in self.model_fields_set
        if not clears and (self.text, self.metadata, self.timestamp, self.expiration_date) == (None,) * 4:
            raise InvalidRequest("body: send text, metadata, timestamp or expiration_date")
        return Edit(
            content=self.text,
            metadata=None if self.metadata is None else callers_own(self.metadata),
            kept_metadata=APP,
            observed_at=self.timestamp,
            valid_until="never" if clears else self.expiration_date,
        )


class Mem0Named(BaseModel):
    memory_id: str = Field(validation_alias=AliasChoices("memory_id", "id"))


class Mem0NamedUpdate(Mem0Named, Mem0Update):
    pass


class Mem0Updates(Options):
    memories: Annotated[list[Mem0NamedUpdate], at_most(limits.PAGE)]


class Mem0Deletions(Options):
    memories: Annotated[list[Mem0Named], at_most(limits.PAGE)]


class Mem0Version(TypedDict):
    id: str
    memory_id: str
    event: Literal["ADD", "UPDATE"]
    old_memory: str | None
    new_memory: str
    input: list[dict[str, str]]
    user_id: str | None
    metadata: dict[str, Any]
    categories: tuple[str, ...]
    created_at: str
    updated_at: str


class Mem0Deleted(Said):
    deleted: int


@route(router, "GET", "/memories/{memory_id}/")
def get(memory_id: str, call: Reader, engine: TheEngine) -> Mem0Memory:
    return memory_out(browse.get_memory(engine, call, latest(memory_id)))


@route(router, "GET", "/memories/{memory_id}/history/")
def history(memory_id: str, call: Reader, engine: TheEngine) -> list[Mem0Version]:
    """Oldest first."""
    versions, _ = browse.get_history(engine, call, latest(memory_id).id)
    # A statement that lost to an earlier one was never this memory's text.
    positions = {each.id: each.position for each in versions}
    held = [it for it in versions if positions.get(it.superseded_by or "", it.position) >= it.position]
    return [_version_out(new, old, held[-1].first_id) for old, new in pairwise([None, *held]) if new]


@route(router, "PUT", "/memories/{memory_id}/")
def update(memory_id: str, body: Mem0Update, call: Writer, engine: TheEngine) -> Mem0Memory:
    """The id stays the same."""
    return memory_out(edit_memory(engine, call, latest(memory_id), body.edit()).outcome.stored[0])


@route(router, "DELETE", "/memories/{memory_id}/")
def delete(memory_id: str, call: Writer, engine: TheEngine) -> Said:
    """Forgets a memory and its history. For 30 days v1 can restore it."""
    forget.forget(engine, call, latest(memory_id))
    return {"message": "Memory deleted successfully!"}


@route(router, "DELETE", "/memories/")
def delete_all(
    request: Request, query: Annotated[Mem0DeleteAll, Query()], call: Writer, engine: TheEngine
) -> Mem0Deleted:
    """Erases for good one user's memories: all of them, or those that match."""
    if len(request.query_params.multi_items()) > len(request.query_params):
        raise InvalidRequest("query: a parameter is sent twice; delete_all takes one value of each")
    trees = [query.ids(), query.filters, None if query.metadata is None else {"metadata": query.metadata}]
    if not any(trees):
        raise InvalidRequest("filters: name a user_id, agent_id, app_id or run_id whose memories to delete")
    scoped, wanted = read_filters(call, trees)
    if scoped.also_from != call.also_from:
        raise InvalidRequest("filters: delete_all takes one user at a time")
    if has_empty_list(wanted):
        raise InvalidRequest("filters: an `in` is an empty list; delete_all needs a value in each")
    erased = wipe(engine, scoped, None if wanted == LIVE else wanted)
    return {"message": "Memories deleted successfully!", "deleted": erased.count}


@route(router, "PUT", "/batch/")
def batch_update(body: Mem0Updates, call: Writer, engine: TheEngine) -> Said:
    """If one of them is invalid or not found, none is changed."""
    edit_many(engine, call, [(latest(each.memory_id), each.edit()) for each in body.memories])
    return {"message": f"Successfully updated {len(body.memories)} memories"}


@route(router, "DELETE", "/batch/")
def batch_delete(body: Mem0Deletions, call: Writer, engine: TheEngine) -> Mem0Deleted:
    """An id that is not the caller's is skipped."""
    ids = [id for each in body.memories if (id := read_id(each.memory_id))]
    if len(ids) < len(body.memories):
        raise InvalidRequest("memories: each memory_id must be a UUID")
    count = forget.forget_many(engine, call, ids)
    return {"message": f"Successfully deleted {count} memories", "deleted": count}


def _version_out(version: Memory, earlier: Memory | None, memory_id: str) -> Mem0Version:
    shown = memory_out(version)
    return {
        "id": as_uuid(version.id),
        "memory_id": as_uuid(memory_id),
        "event": "UPDATE" if earlier or version.origin_id else "ADD",
        "old_memory": earlier.content if earlier else None,
        "new_memory": version.content,
        "input": [],
        "user_id": shown["user_id"],
        "metadata": shown["metadata"],
        "categories": version.domains,
        "created_at": shown["created_at"],
        "updated_at": as_iso(version.created_at),
    }
