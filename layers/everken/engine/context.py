"""What an agent should know before it answers, as one block of prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal
from zoneinfo import ZoneInfo

from everken.domain import limits
from everken.domain.filters import LIVE, Filter
from everken.domain.memory import Tier
from everken.domain.self_model import weak_among
from everken.domain.tension import Tension
from everken.domain.times import moment
from everken.engine.core import Call, Engine
from everken.engine.operation import Operation, operation
from everken.engine.reach import readable_spaces
from everken.engine.searching import Found, note_reads, query_for, search
from everken.language.identifiers import find_identifiers
from everken.search.prompt import Block, Packer, Reason, guardrail_entry, memory_entry, tension_entry
from everken.search.working_set import WorkingSet

MOST_TOKENS = 200_000
_MOST_IDENTIFIERS = 200
_TRIGGERED_EACH = 5
_WARNINGS = 10
_SHORTEST_ENTRY = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    user_message: str = ""
    transcript: str = ""
    force_full: tuple[str, ...] = ()
    max_tokens: int = limits.CONTEXT_TOKENS
    max_items: int = limits.CONTEXT_ITEMS
    bodies: Literal["triggered", "relevant"] = "triggered"
    filter: Filter = LIVE


def build_context(engine: Engine, call: Call, situation: Situation) -> Block:
    with operation(engine, call, "context", "memories:read") as current:
        limits.check_text("userMessage", situation.user_message, limits.MESSAGE, blank=True)
        limits.check_text("transcript", situation.transcript, limits.BODY_BYTES, blank=True)
        limits.check_count("forceFull", len(situation.force_full), 0, limits.BATCH)
        limits.check_range("maxTokens", situation.max_tokens, 1, MOST_TOKENS)
        limits.check_range("maxItems", situation.max_items, 0, limits.RECALL)
        situation.filter.check_searchable()
        with engine.spaces.open_all(readable_spaces(call)) as views:
            return _Builder(current, views, situation).build()


class _Builder:
    """Offers entries in order of importance: pins, what was asked for, warnings, then the index."""

    def __init__(self, current: Operation, views: Sequence[WorkingSet], situation: Situation) -> None:
        self.current, self.views, self.situation = current, views, situation
        self.now = current.now
        self.zone = ZoneInfo(current.call.caller.tenant.settings.timezone)
        self.packer = Packer(situation.max_tokens)
        self.shown: dict[str, Found] = {}

    def build(self) -> Block:
        most_pins = self.situation.max_tokens // _SHORTEST_ENTRY + 1
        pinned = (Found(view, each) for view in self.views for each in view.oldest(self._in("L0"), self.now))
        for found in islice(pinned, most_pins):
            self._show_in_full(found, "pinned")
        for found in chain(self._forced(), self._triggered()):
            self._show_in_full(found, "trigger")
        self._warn()
        self._index()
        note_reads(self.current, list(self.shown.values()))
        return self.packer.block()

    def _in(self, *tiers: Tier) -> Filter:
        """The caller's filter, which may name tiers itself, less whatever is outside these."""
        wanted = self.situation.filter
        return replace(wanted, none_of=(*wanted.none_of, Filter(none_of=(Filter(tiers=tiers),))))

    def _offer(self, found: Found, reason: Reason, *, full: bool) -> bool:
        date = moment(found.memory.observed_at).astimezone(self.zone).date().isoformat()
        fits = self.packer.offer(memory_entry(found.memory, reason, date, full=full))
        if fits:
            self.shown[found.memory.id] = found
        return fits

    def _show_in_full(self, found: Found, reason: Reason) -> None:
        if found.memory.id not in self.shown and not self._offer(found, reason, full=True):
            self._offer(found, reason, full=False)

    def _forced(self) -> Iterator[Found]:
        for id in self.situation.force_full:
            for view in self.views:
                if (memory := view.memory(id)) and memory.is_live(self.now):
                    yield Found(view, memory)

    def _triggered(self) -> Iterator[Found]:
        situation = self.situation
        transcript = situation.transcript.casefold()
        named = find_identifiers(situation.user_message)[:_MOST_IDENTIFIERS]
        fresh = [name for name in named if name.casefold() not in transcript]
        for view in self.views if fresh else ():
            for memory in view.mentioning(fresh, situation.filter, self.now, _TRIGGERED_EACH):
                yield Found(view, memory)

    def _warn(self) -> None:
        weak = weak_among(each for view in self.views for each in view.competences.values())
        tensions = [each for view in self.views for each in self._tensions(view)[: _WARNINGS + 1]]
        tensions.sort(key=lambda tension: tension.rank)
        for competence in weak[:_WARNINGS]:
            self.packer.offer(guardrail_entry(competence))
        for tension in tensions[:_WARNINGS]:
            self.packer.offer(tension_entry(tension))
        self.packer.truncated |= max(len(weak), len(tensions)) > _WARNINGS

    def _tensions(self, view: WorkingSet) -> list[Tension]:
        """A tension quotes its memories, so it shows only if the filter lets both through."""
        active = view.active_tensions(self.now)
        if self.situation.filter == LIVE:
            return active
        involved = [memory for each in active for id in each.memory_ids if (memory := view.memory(id))]
        wanted = replace(self.situation.filter, statuses=("active", "pending"))
        allowed = {memory.id for memory in view.matching(involved, wanted, self.now)}
        return [tension for tension in active if allowed.issuperset(tension.memory_ids)]

    def _index(self) -> None:
        situation = self.situation
        most = situation.max_items + len(self.shown) + 1
        listed, relevant = self._ranked(most) if situation.user_message.strip() else (self._newest(most), [])
        listed = [found for found in listed if found.memory.id not in self.shown]
        self.packer.truncated |= len(listed) > situation.max_items
        indexed = {
            each.memory.id for each in listed[: situation.max_items] if self._offer(each, "index", full=False)
        }
        for found in relevant if situation.bodies == "relevant" else ():
            if found.memory.id in indexed:
                self._offer(found, "relevant", full=True)

    def _ranked(self, limit: int) -> tuple[list[Found], list[Found]]:
        """What the index lists, and which memories truly bear on the message."""
        views, now, message = self.views, self.now, self.situation.user_message
        if not any(view.head.positions for view in views):
            return [], []
        half = limits.QUERY // 2
        ends = message if len(message) <= limits.QUERY else f"{message[:half]}\n{message[-half:]}"
        query = query_for(self.current, ends, views)
        listed = search(query, views, self._in("L1"), now, limit, floor=False)
        has_dormant = any(next(view.newest(self._in("L2"), now), None) for view in views)
        if not has_dormant and self.situation.bodies != "relevant":
            return listed, []
        relevant = search(query, views, self._in("L1", "L2"), now, limit)
        return list({found.memory.id: found for found in relevant + listed}.values()), relevant

    def _newest(self, limit: int) -> list[Found]:
        found = [
            Found(view, each)
            for view in self.views
            for each in islice(view.newest(self._in("L1"), self.now), limit)
        ]
        return sorted(found, key=lambda each: -each.memory.created_at)
