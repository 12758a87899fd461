"""Turns a filter into a mask over a space's rows."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from everken.domain.filters import Filter
from everken.domain.memory import Status
from everken.domain.where import Comparison, Where
from everken.search.columns import (
    ACTIVE,
    FORGOTTEN,
    KINDS,
    PENDING,
    SUPERSEDED,
    TIERS,
    TYPES,
    Columns,
    labels_wanted,
)
from everken.search.index import Mask

_STORED_STATES = {"pending": PENDING, "superseded": SUPERSEDED, "forgotten": FORGOTTEN}


def select(columns: Columns, wanted: Filter, now: int) -> Mask:
    if wanted.as_of is None and wanted.known_at is None:
        mask = _with_status(columns, wanted.statuses or ("active",), now)
    else:
        mask = _at_another_time(columns, wanted.as_of, wanted.known_at)
        if wanted.statuses:
            mask &= _with_status(columns, wanted.statuses, now)
    return _narrowed(mask, columns, wanted)


def _with_status(columns: Columns, statuses: Sequence[Status], now: int) -> Mask:
    def having(status: Status) -> Mask:
        mask: Mask = columns["state"] == _STORED_STATES.get(status, ACTIVE)
        if status not in _STORED_STATES:
            mask &= columns["valid_to"] > now if status == "active" else columns["valid_to"] <= now
        return mask

    return reduce(np.logical_or, map(having, statuses))


def _at_another_time(columns: Columns, as_of: int | None, known_at: int | None) -> Mask:
    mask: Mask = (columns["state"] == ACTIVE) | (columns["state"] == SUPERSEDED)
    valid_to = columns["valid_to"]
    if known_at is not None:
        still_held = columns["retired"] > known_at
        mask &= columns["created"] <= known_at
        # What had not been superseded yet still had the end that its writer gave it.
        valid_to = np.where(
            still_held & (columns["state"] == SUPERSEDED), columns["stated_valid_to"], valid_to
        )
        if as_of is None:
            mask &= still_held & (valid_to > known_at)
    if as_of is not None:
        mask &= (columns["valid_from"] <= as_of) & (valid_to > as_of)
    return mask


def _narrowed(mask: Mask, columns: Columns, wanted: Filter) -> Mask:
    choices: tuple[tuple[str, Sequence[str], Sequence[str]], ...] = (
        ("type", TYPES, wanted.types),
        ("kind", KINDS, wanted.kinds),
        ("tier", TIERS, wanted.tiers),
    )
    for column, known, chosen in choices:
        if chosen:
            mask &= reduce(np.logical_or, (columns[column] == known.index(name) for name in set(chosen)))
    for kind, names in labels_wanted(wanted):
        mask &= columns.labelled(kind, names)
    if wanted.after is not None:
        mask &= columns["event"] >= wanted.after
    if wanted.before is not None:
        mask &= columns["event"] <= wanted.before
    if wanted.where is not None:
        mask &= _satisfying(columns, wanted.where)
    if wanted.any_of:
        mask &= reduce(np.logical_or, (_narrowed(mask.copy(), columns, each) for each in wanted.any_of))
    for excluded in wanted.none_of:
        mask &= ~_narrowed(mask.copy(), columns, excluded)
    return mask


def _satisfying(columns: Columns, where: Where) -> Mask:
    if isinstance(where, Comparison):
        return columns.satisfying(where)
    parts = (_satisfying(columns, part) for part in where.parts)
    if where.word == "AND":
        return reduce(np.logical_and, parts, np.ones(len(columns), np.bool_))
    some: Mask = reduce(np.logical_or, parts, np.zeros(len(columns), np.bool_))
    return some if where.word == "OR" else ~some
