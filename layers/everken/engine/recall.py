"""The few memories that bear on a query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from everken.domain import limits, trust
from everken.domain.filters import LIVE, Filter
from everken.domain.memory import Memory
from everken.domain.space import EVERY_USER, Space
from everken.domain.tension import Tension
from everken.engine.core import Call, Engine
from everken.engine.everyone import spaces_to_search
from everken.engine.operation import Operation, operation
from everken.engine.paging import fitting
from everken.engine.reach import readable_spaces
from everken.engine.rivals import Rival, rivals_of
from everken.engine.searching import Found, note_reads, query_for, search

_SPACES_AT_ONCE = 1_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    query: str
    limit: int = limits.DEFAULT_RECALL
    filter: Filter = LIVE
    min_score: float = 0.0
    explain: bool = False
    fused: bool = False
    """Plain reciprocal-rank fusion of keywords and meaning, in place of the fitted ranker."""


@dataclass(frozen=True, slots=True)
class Result:
    memory: Memory
    score: float
    cosine: float
    signals: dict[str, float] | None
    tensions: tuple[Tension, ...]
    rivals: tuple[Rival, ...] = ()


@dataclass(frozen=True, slots=True)
class Recalled:
    results: list[Result]
    truncated: bool


def recall(engine: Engine, call: Call, question: Question) -> Recalled:
    with operation(engine, call, "recall", "memories:read") as current:
        limits.check_text("query", question.query, limits.QUERY)
        limits.check_range("limit", question.limit, 1, limits.RECALL)
        limits.check_range("minScore", question.min_score, 0, 1)
        question.filter.check_searchable()
        spaces = (
            spaces_to_search(current, question.query, question.filter, question.limit)
            if call.user_id == EVERY_USER
            else readable_spaces(call)
        )
        results: list[Result] = []
        for start in range(0, len(spaces), _SPACES_AT_ONCE):
            results += _recall_in(current, spaces[start : start + _SPACES_AT_ONCE], question)
        results = sorted(results, key=lambda result: -result.score)[: question.limit]
        kept = list(fitting(results, lambda result: result.memory))
        return Recalled(kept, truncated=len(kept) < len(results))


def _recall_in(current: Operation, spaces: Sequence[Space], question: Question) -> list[Result]:
    now = current.now
    with current.engine.spaces.open_all(spaces) as views:
        if not any(view.head.positions for view in views):
            return []
        query = query_for(current, question.query, views)
        found = search(
            query, views, question.filter, now, question.limit, explain=question.explain, fused=question.fused
        )
        found = [each for each in found if each.score >= question.min_score]
        found = _newer_side_first(found, question.filter, now)[: question.limit]
        note_reads(current, found)
        return [
            Result(
                shown := each.view.show(each.memory, now),
                each.score,
                each.cosine,
                each.signals,
                tuple(each.view.active_tensions_of(each.memory.id, now)),
                rivals_of(each.view, shown) if shown.tension_ids else (),
            )
            for each in found
        ]


def _newer_side_first(found: list[Found], wanted: Filter, now: int) -> list[Found]:
    """A disputed memory is never ranked above, or returned without, the later one that disputes it."""
    if not any(each.view.active_tensions_of(each.memory.id, now) for each in found):
        return found
    ranked = {(each.view.space, each.memory.id): each for each in found}
    placed: dict[tuple[Space, str], Found] = {}
    for each in found:
        for memory in (*_later_rivals(each, wanted, now), each.memory):
            key = (each.view.space, memory.id)
            placed.setdefault(key, replace(ranked.get(key, each), memory=memory, score=each.score))
    return list(placed.values())


def _later_rivals(found: Found, wanted: Filter, now: int) -> list[Memory]:
    view, memory = found.view, found.memory
    tensions = view.active_tensions_of(memory.id, now)
    ids = {id for tension in tensions for id in tension.memory_ids if id != memory.id}
    later = [rival for id in ids if (rival := view.memory(id)) and trust.by_age(memory, rival)[1] is rival]
    return sorted(view.matching(later, wanted, now), key=lambda rival: (-rival.observed_at, -rival.position))
