"""The spaces that a call about every user opens. A store with a vector index pays for each one."""

from dataclasses import replace

from everken.domain.errors import InvalidRequest
from everken.domain.filters import LIVE, Filter
from everken.domain.space import Head, Space
from everken.engine.core import Call, Engine
from everken.engine.operation import Operation
from everken.engine.reach import require_whole_tenant
from everken.engine.searching import query_for
from everken.search.census import probe_for

MOST_LISTED = 500
_FEW = 16
_MOST_SEARCHED = 100
_PASSAGES_EACH = 6


def spaces_to_list(engine: Engine, call: Call) -> list[Space]:
    """A list counts what matches in every space, which no index can do for it."""
    spaces = _all_spaces(engine, call, MOST_LISTED)
    if spaces is None:
        raise InvalidRequest(
            f"userId: * lists the memories of at most {MOST_LISTED} users here. "
            "List the users, and then each one's memories."
        )
    return list(spaces)


def spaces_to_search(current: Operation, text: str, wanted: Filter, limit: int) -> list[Space]:
    """All of them if they are few, else those in which the index finds the best passages."""
    engine, call = current.engine, current.call
    # The index knows only labels, so any other condition may rule out its first choices.
    is_plain = replace(wanted, domains=(), entities=(), agent_ids=(), session_ids=()) == LIVE
    most = min(max(_FEW, limit), _MOST_SEARCHED) if is_plain else _MOST_SEARCHED
    heads, copies = _all_spaces(engine, call, most), engine.store.copies
    if heads is not None or copies is None:
        return _narrowed(current, heads or {}, text, wanted, limit)
    probe = probe_for(query_for(current, text, []), wanted, engine.embedder.name)
    return copies.nearest_spaces(call.caller.tenant.id, probe, max(most * _PASSAGES_EACH, limit))[:most]


def _narrowed(
    current: Operation, heads: dict[Space, Head], text: str, wanted: Filter, limit: int
) -> list[Space]:
    """With no vector index, one index in this process saves opening each of many spaces."""
    if len(heads) > _MOST_SEARCHED:
        query = query_for(current, text, [])
        with current.engine.spaces.open_panorama(current.call.caller.tenant.id, heads) as panorama:
            if panorama:
                return panorama.nearest_spaces(query, wanted, current.now, max(_FEW, 2 * limit))
    return list(heads)


def _all_spaces(engine: Engine, call: Call, most: int) -> dict[Space, Head] | None:
    """None if the store has a vector index and they are more than `most`."""
    require_whole_tenant(call.caller)
    tenant_id, store = call.caller.tenant.id, engine.store
    found = (
        store.spaces.spaces(tenant_id, "", most + 1) if store.copies else engine.spaces.of_tenant(tenant_id)
    )
    listed = list(found)
    if store.copies and len(listed) > most:
        return None
    return {space: head for space, head in listed if head.positions}
