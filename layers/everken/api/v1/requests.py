"""What v1 requests share: strict bodies, the user that they name, and filters."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Depends, Request
from pydantic import BeforeValidator, ConfigDict
from pydantic.alias_generators import to_camel

from everken.api.auth import Needs, about
from everken.api.bounds import Bounded, check_chosen, check_length
from everken.api.times import Time
from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.filters import Filter
from everken.domain.memory import Kind, MemoryType, Status, Tier
from everken.domain.where import parse_where
from everken.engine.core import Call

T = TypeVar("T")

_MISTAKEN_FOR_USER_ID = frozenset({"user", "userid", "user_id", "user-id"})
"""If ignored, these would send every user's call to the default space."""


def _listed(value: object) -> object:
    return check_length(limits.LABELS, value) if isinstance(value, list) else [value]


Several = Annotated[list[T], BeforeValidator(_listed)]
"""One value, or a list of them."""
Chosen = Annotated[Several[T], BeforeValidator(check_chosen)]


@dataclass(frozen=True)
class NeedsV1(Needs):
    """In v1 the query string may name the user too."""

    async def __call__(self, request: Request) -> Call:
        call = await super().__call__(request)
        for name, value in request.query_params.multi_items() if request.scope["query_string"] else ():
            if name == "userId":
                call = about(call, value)
            elif name.lower() in _MISTAKEN_FOR_USER_ID:
                raise InvalidRequest(f"{name}: unknown field; name the user as userId")
        return call


Reader = Annotated[Call, Depends(NeedsV1("memories:read"))]
Writer = Annotated[Call, Depends(NeedsV1("memories:write"))]
StatsReader = Annotated[Call, Depends(NeedsV1("stats:read"))]
KeyManager = Annotated[Call, Depends(NeedsV1("keys:manage"))]
Session = Annotated[Call, Depends(NeedsV1("session"))]


class Body(Bounded):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", strict=True, allow_inf_nan=False)

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the fields that were sent and are not null, as the engine takes them."""
        sent = ((name, getattr(self, name)) for name in names or self.model_fields_set)
        return {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in sent
            if value is not None
        }


class AboutUser(Body):
    user_id: str | None = None


class Parameters(AboutUser):
    """A query string. A misspelt filter must not quietly select everything, so it too is refused."""

    model_config = ConfigDict(strict=False)


class Paged(Parameters):
    limit: int = limits.DEFAULT_PAGE
    cursor: str | None = None


class Filters(Body):
    type: Chosen[MemoryType] | None = None
    kind: Chosen[Kind] | None = None
    tier: Chosen[Tier] | None = None
    domain: Chosen[str] | None = None
    entity: Chosen[str] | None = None
    agent_id: Chosen[str] | None = None
    session_id: Chosen[str] | None = None
    status: Chosen[Status] | None = None
    after: Time | None = None
    before: Time | None = None
    as_of: Time | None = None
    known_at: Time | None = None

    def filter(self, where: object) -> Filter:
        """In a query string, `where` is JSON."""
        if isinstance(where, str):
            try:
                where = msgspec.json.decode(where)
            except (msgspec.DecodeError, RecursionError):
                raise InvalidRequest("where: not valid JSON") from None
        return Filter(
            types=tuple(self.type or ()),
            kinds=tuple(self.kind or ()),
            tiers=tuple(self.tier or ()),
            domains=tuple(self.domain or ()),
            entities=tuple(self.entity or ()),
            agent_ids=tuple(self.agent_id or ()),
            session_ids=tuple(self.session_id or ()),
            statuses=tuple(self.status or ()),
            after=self.after,
            before=self.before,
            as_of=self.as_of,
            known_at=self.known_at,
            where=None if where is None else parse_where(where),
        )


class Search(AboutUser, Filters):
    also_from: Several[str] | None = None
    where: dict[str, Any] | None = None

    def reach(self, call: Call) -> Call:
        call = about(call, self.user_id)
        if not self.also_from:
            return call
        return replace(call, also_from=tuple(dict.fromkeys((*call.also_from, *self.also_from))))
