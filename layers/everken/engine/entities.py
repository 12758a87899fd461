"""The people, places and things that a space's live memories name."""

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
from everken.search.namings import Namings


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
            found = view.entities(LIVE, current.now, start, start + limit + 1)
        page = list(starmap(Entity, found[:limit]))
        return page, cursor_at("", start + limit) if len(found) > limit else None


def get_entity(engine: Engine, call: Call, name: str) -> Profile:
    with (
        operation(engine, call, "entities", "memories:read") as current,
        engine.spaces.open(own_space(call, reading=True)) as view,
    ):
        memories = list(view.every(Filter(entities=(name,)), current.now))
        counts = Namings(memories).commonest(0, limits.PAGE + 1)
        entities = {each.casefold(): Entity(each, count) for each, count in counts}
        if not memories:
            raise NotFound("entity", name)
        latest = (view.show(memory, current.now) for memory in islice(reversed(memories), limits.PAGE))
        return Profile(
            entities.pop(name.casefold()), list(fitting(latest)), list(entities.values())[: limits.PAGE]
        )
