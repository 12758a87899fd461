"""Reads mem0's filter trees as the spaces to look in and the engine's filter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import reduce
from typing import Any

from everken.api.auth import about
from everken.api.ids import read_id
from everken.api.mem0.requests import APP, app_key, read_timestamp
from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.filters import LIVE, Filter
from everken.domain.space import DEFAULT_USER, EVERY_USER
from everken.domain.where import Comparison, Junction, Where, parse_where
from everken.engine.core import Call

ANY = "*"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TIMES = {"created_at": "observed_at", "timestamp": "observed_at", "updated_at": "changed_at"}
_LABEL_TESTS = ("eq", "ne", "in")
_TESTS = {
    **dict.fromkeys(("user_id", "agent_id", "app_id", "run_id"), _LABEL_TESTS),
    **dict.fromkeys(_TIMES, ("eq", "ne", "gt", "gte", "lt", "lte")),
    "categories": (*_LABEL_TESTS, "contains"),
    "keywords": ("contains", "icontains"),
    "memory_ids": _LABEL_TESTS,
}


@dataclass(frozen=True, slots=True)
class _Clause:
    filter: Filter
    users: frozenset[str] | None = None
    """Whose memories it can match. None if it names nobody."""
    is_open: bool = False
    """One of its alternatives names nobody, and so holds for any user that the rest of the filter names."""


def read_filters(call: Call, trees: Sequence[dict[str, Any] | None]) -> tuple[Call, Filter]:
    """All the trees must hold. With no user named, the call stays in its own space."""
    reader = _Reader()
    clause = reduce(_both, (reader.node(tree, "filters", 1) for tree in trees if tree), _Clause(LIVE))
    if clause.users is None:
        return call, clause.filter
    users = clause.users | (
        {call.user_id or call.caller.bound_user or DEFAULT_USER} if clause.is_open else set()
    )
    first, *others = [EVERY_USER] if EVERY_USER in users else sorted(users)
    call = replace(about(call, first), also_from=tuple(others) or call.also_from)
    # In one user's space that user needs no test, and the engine's quick paths want a plain filter.
    where = clause.filter.where
    return call, replace(clause.filter, where=where if others else _without(where, _of_users([first])))


class _Reader:
    def __init__(self) -> None:
        self._conditions = 0

    def node(self, tree: object, path: str, depth: int) -> _Clause:
        if not isinstance(tree, dict) or not tree:
            raise InvalidRequest(f"{path}: must be an object of conditions")
        if depth > limits.FILTER_DEPTH:
            raise InvalidRequest(f"{path}: nested deeper than the limit of {limits.FILTER_DEPTH} levels")
        return reduce(
            _both, (self._entry(str(key), tree[key], f"{path}.{key!s:.100}", depth) for key in tree)
        )

    def _entry(self, key: str, value: Any, path: str, depth: int) -> _Clause:
        if key in ("AND", "OR", "NOT"):
            branches = [value] if isinstance(value, dict) else value
            if not isinstance(branches, list) or not branches:
                raise InvalidRequest(f"{path}: must be a list of conditions")
            parts = [self.node(each, f"{path}.{at}", depth + 1) for at, each in enumerate(branches)]
            return reduce(_both, parts) if key == "AND" else _any(parts) if key == "OR" else _none(parts)
        if key == "metadata":
            where = parse_where(value or None, path)
            self._count(_size(where), path)
            return _Clause(Filter(where=where))
        if key not in _TESTS:
            raise InvalidRequest(f"{path}: unknown field; use AND, OR, NOT, metadata, {', '.join(_TESTS)}")
        plain = "in" if isinstance(value, list) else _TESTS[key][0]
        tests = value if isinstance(value, dict) and value else {plain: value}
        self._count(len(tests), path)
        return reduce(_both, (_test(key, name, tests[name], path) for name in tests))

    def _count(self, more: int, path: str) -> None:
        self._conditions += more
        if self._conditions > limits.FILTER_CONDITIONS:
            raise InvalidRequest(f"{path}: more than the limit of {limits.FILTER_CONDITIONS} conditions")


def _test(key: str, name: str, operand: Any, path: str) -> _Clause:
    if name not in _TESTS[key]:
        raise InvalidRequest(f"{path}: unknown operator; use one of {', '.join(_TESTS[key])}")
    if name == "ne":
        return _none([_test(key, "eq", operand, path)])
    if key in _TIMES:
        return _Clause(Filter(where=_at_time(_TIMES[key], name, operand, path)))
    names = operand if name == "in" else [operand]
    if not (isinstance(names, list) and all(isinstance(each, str) and each for each in names)):
        raise InvalidRequest(
            f"{path}: must be {'a list of texts' if name == 'in' else 'text'}, and not empty"
        )
    limits.check_count(path, len(names), 1, limits.LABELS)
    for each in names:
        limits.check_text(path, each, limits.LABEL, blank=True)
    if key == "user_id":
        return _Clause(LIVE if ANY in names else Filter(where=_of_users(names)), frozenset(names))
    if key == "keywords":
        return _Clause(Filter(where=Comparison("content", name, operand, is_own=True)))
    return _Clause(_having_any(key) if names == [ANY] else _having(key, tuple(names)))


def _having(key: str, names: tuple[str, ...]) -> Filter:
    match key:
        case "agent_id":
            return Filter(agent_ids=names)
        case "run_id":
            return Filter(session_ids=names)
        case "categories":
            return Filter(domains=names)
        case "app_id":
            return Filter(
                where=Junction("OR", tuple(Comparison(app_key(each), "eq", True) for each in names))
            )
    return Filter(where=Comparison("first_id", "in", list(map(read_id, names)), is_own=True))


def _having_any(key: str) -> Filter:
    if key == "app_id":
        return Filter(where=Comparison(APP, "ne", None))
    field = {"agent_id": "agent_id", "run_id": "session_id", "categories": "domains"}.get(key, "id")
    return Filter(where=Comparison(field, "ne", () if key == "categories" else None, is_own=True))


def _at_time(field: str, name: str, operand: object, path: str) -> Where:
    """A date with no time stands for that whole day, in UTC."""
    try:
        first = read_timestamp(operand)
    except ValueError as error:
        raise InvalidRequest(f"{path}: {error}") from None
    last = first + limits.DAY - 1 if _DAY.fullmatch(str(operand)) else first
    bounds = {"gte": first, "lte": last} if name == "eq" else {name: last if name in ("gt", "lte") else first}
    return Junction("AND", tuple(Comparison(field, test, at, is_own=True) for test, at in bounds.items()))


def _of_users(users: list[str]) -> Where:
    return Comparison("user_id", "in", users, is_own=True)


def _any(parts: list[_Clause]) -> _Clause:
    if len(parts) == 1:
        return parts[0]
    users = frozenset(user for part in parts for user in part.users or ())
    is_open = any(part.is_open or not part.users for part in parts)
    return _Clause(Filter(any_of=tuple(part.filter for part in parts)), users or None, is_open)


def _none(parts: list[_Clause]) -> _Clause:
    if any(part.users for part in parts):
        raise InvalidRequest("filters: user_id cannot be negated; name the users to read, or *")
    return _Clause(Filter(none_of=tuple(part.filter for part in parts)))


def _both(one: _Clause, other: _Clause) -> _Clause:
    both = _conjoined(one.filter, other.filter)
    closed = [each.users for each in (one, other) if each.users and not each.is_open]
    if not closed:
        return _Clause(both, frozenset([*(one.users or ()), *(other.users or ())]) or None, is_open=True)
    users = frozenset.intersection(*([each for each in closed if EVERY_USER not in each] or closed))
    if not users:
        raise InvalidRequest("filters: names different users that must all match; use OR")
    return _Clause(both, users)


def _conjoined(one: Filter, other: Filter) -> Filter:
    given = {each.name: value for each in fields(Filter) if (value := getattr(other, each.name))}
    given["none_of"] = one.none_of + other.none_of
    if one.where and other.where and one.where != other.where:
        given["where"] = Junction("AND", (one.where, other.where))
    if any(getattr(one, name) for name in given.keys() - {"none_of", "where"}):
        # A field holds one set of alternatives, so the second is asked for by excluding its opposite.
        return replace(one, none_of=(*one.none_of, Filter(none_of=(other,))))
    return replace(one, **given)


def _without(where: Where | None, implied: Where) -> Where | None:
    if isinstance(where, Junction) and where.word == "AND":
        parts = tuple(rest for part in where.parts if (rest := _without(part, implied)))
        return Junction("AND", parts) if parts else None
    return None if where == implied else where


def has_empty_list(wanted: Filter) -> bool:
    """Whether it has an `in` with no values, which under NOT holds for every memory."""

    def is_in(where: Where | None) -> bool:
        if isinstance(where, Junction):
            return any(map(is_in, where.parts))
        return where is not None and where.operator == "in" and not where.operand

    return is_in(wanted.where) or any(map(has_empty_list, wanted.any_of + wanted.none_of))


def _size(where: Where) -> int:
    return 1 if isinstance(where, Comparison) else sum(map(_size, where.parts))
