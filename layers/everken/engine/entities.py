"""The people, places and things that a space's live memories name."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, starmap

from everken.domain import limits
from everken.domain.errors import NotFound
from everken.domain.filters import LIVE, Filter
from everken.domain.memory import Memory
from everken.engine.core import Call, Engine
from everken.engine.operation import operation
from everken.engine.paging import cursor_at, fitting, read_cursor
from everken.engine.reach import own_space


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    count: int


@dataclass(frozen=True, slots=True)
class Profile:
    entity: Entity
    memories: list[Memory]
    """The latest. A list filtered by the entity pages through all of them."""
    linked: list[Entity]


def list_entities(
    engine: Engine, call: Call, *, limit: int = limits.DEFAULT_PAGE, cursor: str | None = None
) -> tuple[list[Entity], str | None]:
    """Most named first."""
    with operation(engine, call, "entities", "memories:read") as current:
        limits.check_range("limit", limit, 1, limits.PAGE)
        start = read_cursor(cursor)[1] if cursor else 0
        with engine.spaces.open(own_space(call, reading=True)) as view:
            counts = _counted(view.every(LIVE, current.now))
        end = start + limit
        page = list(starmap(Entity, counts.most_common(end)[start:]))
        return page, cursor_at("", end) if end < len(counts) else None


def get_entity(engine: Engine, call: Call, name: str) -> Profile:
    with (
        operation(engine, call, "entities", "memories:read") as current,
        engine.spaces.open(own_space(call, reading=True)) as view,
    ):
        memories = list(view.every(Filter(entities=(name,)), current.now))
        entities = {each.casefold(): Entity(each, count) for each, count in _counted(memories).most_common()}
        if not memories:
            raise NotFound("entity", name)
        latest = (view.show(memory, current.now) for memory in islice(reversed(memories), limits.PAGE))
        return Profile(
            entities.pop(name.casefold()), list(fitting(latest)), list(entities.values())[: limits.PAGE]
        )


def _counted(memories: Iterable[Memory]) -> Counter[str]:
    """Each under its first spelling."""
    spellings: dict[str, str] = {}
    return Counter(spellings.setdefault(name.casefold(), name) for each in memories for name in each.entities)
