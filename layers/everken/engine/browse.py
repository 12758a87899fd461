"""Reading memories without a query: lists, one memory, its history, and counts."""

from dataclasses import dataclass
from itertools import islice

from everken.domain import limits
from everken.domain.filters import LIVE, Filter
from everken.domain.memory import Memory
from everken.domain.self_model import Competence
from everken.domain.space import EVERY_USER
from everken.engine.core import Call, Engine
from everken.engine.everyone import spaces_to_list
from everken.engine.finding import Target, chain_of, find
from everken.engine.operation import operation
from everken.engine.paging import cursor_at, fitting, read_cursor
from everken.engine.reach import own_space, readable_spaces, space_holding
from everken.search.tally import NOTHING, Tally


@dataclass(frozen=True, slots=True)
class Page:
    memories: list[Memory]
    tally: Tally
    """Of all that the filter matches, not of this page."""
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class Stats:
    memories: Tally
    active_tensions: int
    weak_domains: list[Competence]


def list_memories(
    engine: Engine,
    call: Call,
    wanted: Filter = LIVE,
    *,
    limit: int = limits.DEFAULT_PAGE,
    cursor: str | None = None,
    offset: int = 0,
    reads_others: bool = False,
) -> Page:
    """Last written first. For every user, or with `reads_others` for `also_from`, space after space."""
    with operation(engine, call, "list", "memories:read") as current:
        limits.check_range("limit", limit, 1, limits.PAGE)
        limits.check_range("offset", offset, 0, 10**9)
        everyone = call.user_id == EVERY_USER
        spaces = spaces_to_list(engine, call) if everyone else [own_space(call, reading=True)]
        if reads_others and call.also_from and not everyone:
            everyone, spaces = True, sorted(readable_spaces(call), key=lambda space: space.key)
        first, below = read_cursor(cursor) if cursor else ("", None)
        tally, found = NOTHING, list[tuple[str, Memory]]()
        for space in spaces:
            mark = space.key if everyone else first
            with engine.spaces.open(space) as view:
                here = view.tally(wanted, current.now)
                if mark >= first and len(found) <= limit:
                    rest = view.newest(
                        wanted, current.now, below=below if mark == first else None, skip=offset
                    )
                    found += [
                        (mark, view.show(each, current.now)) for each in islice(rest, limit + 1 - len(found))
                    ]
            tally, offset = tally + here, max(0, offset - here.total)
        page = list(fitting(found[:limit]))
        more = cursor_at(page[-1][0], page[-1][1].position) if len(page) < len(found) else None
        return Page([memory for _, memory in page], tally, more)


def get_memory(engine: Engine, call: Call, target: Target) -> Memory:
    with (
        operation(engine, call, "get", "memories:read") as current,
        engine.spaces.open(space_holding(engine, call, target.id, reading=True)) as view,
    ):
        return view.show(find(view.memory, target), current.now)


def get_history(engine: Engine, call: Call, memory_id: str) -> tuple[list[Memory], bool]:
    """Oldest first, and whether the oldest versions were left out to fit the reply."""
    with (
        operation(engine, call, "history", "memories:read") as current,
        engine.spaces.open(space_holding(engine, call, memory_id, reading=True)) as view,
    ):
        versions = chain_of(view.memory, find(view.memory, Target(memory_id)))
        shown = [view.show(each, current.now) for each in reversed(versions) if each.forgotten_at is None]
        kept = list(fitting(shown))
        return kept[::-1], len(kept) < len(shown)


def get_stats(engine: Engine, call: Call) -> Stats:
    with (
        operation(engine, call, "stats", "stats:read") as current,
        engine.spaces.open(own_space(call, reading=True)) as view,
    ):
        active = len(view.active_tensions(current.now))
        weak = [competence for competence in view.competences.values() if competence.is_weak]
        return Stats(view.tally(LIVE, current.now), active, sorted(weak, key=lambda each: each.reliability))
