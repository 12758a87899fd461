"""Reading memories without a query: lists, one memory, its history, and counts."""

from dataclasses import dataclass
from itertools import islice

from everken.domain import limits
from everken.domain.filters import LIVE, Filter
from everken.domain.memory import Memory
from everken.domain.self_model import Competence, weak_among
from everken.domain.space import EVERY_USER, Space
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
        first_mark, below = read_cursor(cursor) if cursor else ("", None)
        now, tally, found = current.now, NOTHING, list[tuple[str, Memory]]()
        for mark, space in _marked_spaces(engine, call, reads_others, first_mark):
            with engine.spaces.open(space) as view:
                here = view.tally(wanted, now)
                if mark >= first_mark and len(found) <= limit:
                    rest = view.newest(wanted, now, below=below if mark == first_mark else None, skip=offset)
                    found += [(mark, view.show(each, now)) for each in islice(rest, limit + 1 - len(found))]
            tally, offset = tally + here, max(0, offset - here.total)
        page = list(fitting(found[:limit]))
        more = cursor_at(page[-1][0], page[-1][1].position) if len(page) < len(found) else None
        return Page([memory for _, memory in page], tally, more)


def _marked_spaces(
    engine: Engine, call: Call, reads_others: bool, first_mark: str
) -> list[tuple[str, Space]]:
    """The spaces to list, in order, each with the mark by which a cursor names it. A lone one fits any."""
    if call.user_id == EVERY_USER:
        return [(space.key, space) for space in spaces_to_list(engine, call)]
    if reads_others and call.also_from:
        return sorted((space.key, space) for space in readable_spaces(call))
    return [(first_mark, own_space(call, reading=True))]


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
        return Stats(view.tally(LIVE, current.now), active, weak_among(view.competences.values()))
