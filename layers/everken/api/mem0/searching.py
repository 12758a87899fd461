"""search and get_all."""

from dataclasses import replace
from typing import Annotated, Any, NotRequired

from fastapi import APIRouter, Query, Request
from pydantic import AliasChoices, BeforeValidator, Field
from typing_extensions import TypedDict

from everken.api.auth import Reader, TheEngine
from everken.api.bounds import Few, check_chosen
from everken.api.dialect import route
from everken.api.mem0.filters import read_filters
from everken.api.mem0.replies import Mem0Links, Mem0Memory, memory_out, page_links
from everken.api.mem0.requests import Options, Scoped
from everken.domain import limits
from everken.domain.errors import TooLarge
from everken.domain.filters import Filter
from everken.engine.browse import list_memories
from everken.engine.core import Call
from everken.engine.recall import Question, recall

router = APIRouter(prefix="/mem0/v3/memories", tags=["mem0"])


class Mem0Selection(Scoped):
    filters: dict[str, Any] | None = None
    metadata: dict[str, Any] | None = None
    categories: Annotated[Few[str], BeforeValidator(check_chosen)] | None = None
    start_date: str | None = None
    end_date: str | None = None
    show_expired: bool | None = None

    def read(self, call: Call) -> tuple[Call, Filter]:
        dates = {test: day for test, day in (("gte", self.start_date), ("lte", self.end_date)) if day}
        options = {"metadata": self.metadata, "categories": self.categories, "created_at": dates}
        given = {name: value for name, value in options.items() if value}
        call, wanted = read_filters(call, [self.ids(), self.filters, given])
        return call, replace(wanted, statuses=("active", "expired")) if self.show_expired else wanted


class Mem0Search(Mem0Selection):
    query: str
    top_k: int | None = Field(None, ge=1, le=limits.RECALL, validation_alias=AliasChoices("top_k", "limit"))
    threshold: float | None = None


class Mem0Paging(Options):
    page: int = Field(1, ge=1, le=1_000_000)
    page_size: int = Field(limits.DEFAULT_PAGE, ge=1, le=limits.PAGE)


class Mem0Match(Mem0Memory):
    score: float


class Mem0Matches(TypedDict):
    results: list[Mem0Match]
    truncated: NotRequired[bool]


class Mem0Page(Mem0Links):
    count: int
    results: list[Mem0Memory]


@route(router, "POST", "/search/")
def search(body: Mem0Search, call: Reader, engine: TheEngine) -> Mem0Matches:
    """The memories that bear on a query, best first."""
    call, wanted = body.read(call)
    question = Question(
        query=body.query, limit=body.top_k or 10, filter=wanted, min_score=body.threshold or 0
    )
    found = recall(engine, call, question)
    out: Mem0Matches = {
        "results": [{**memory_out(each.memory), "score": each.score} for each in found.results]
    }
    if found.truncated:
        out["truncated"] = True
    return out


@route(router, "POST", "/")
def get_all(
    request: Request,
    paging: Annotated[Mem0Paging, Query()],
    call: Reader,
    engine: TheEngine,
    body: Mem0Selection | None = None,
) -> Mem0Page:
    """Last written first."""
    call, wanted = (body or Mem0Selection()).read(call)
    size, number = paging.page_size, paging.page
    page = list_memories(engine, call, wanted, limit=size, offset=(number - 1) * size, reads_others=True)
    if page.next_cursor and len(page.memories) < size:  # The next page's number would skip the rest.
        raise TooLarge(
            f"page_size: this page would pass the reply's limit; {len(page.memories)} memories fit"
        )
    return {
        "count": page.tally.total,
        **page_links(request, number, has_more=page.next_cursor is not None),
        "results": list(map(memory_out, page.memories)),
    }
