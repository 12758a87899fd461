"""Usage. Each call leaves one item, and a transaction later moves a batch of them into day totals.

No call touches a counter that the tenant's other calls share, so they never cancel each other.
"""

import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from everken.domain.errors import StorageFailure
from everken.domain.memory import new_id
from everken.domain.plans import UsageEvent, UsageTotal
from everken.domain.space import Space
from everken.domain.times import day_of
from everken.storage import codec
from everken.storage.aws import keys
from everken.storage.aws.database import LAST, Action, Database, Item, key_of
from everken.storage.aws.service import Unmet, attempts

_FOLDED_AT_ONCE = 49
"""With a total for each at worst, and the note of their ids, they fill a transaction."""
_YIELDED_AT_ONCE = 5_000
_NOTE_SECONDS = 3_600
_CLOCK_SKEW_SECONDS = 60
_COUNT_SECONDS = 10
_COUNTED_UNFOLDED = 200
_TENANTS_COUNTED = 10_000


@dataclass(slots=True)
class _Count:
    month: str
    calls: int
    read_at: float


class AwsLedger:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._counts: OrderedDict[str, _Count] = OrderedDict()
        self._lock = threading.Lock()

    def record(self, event: UsageEvent) -> None:
        began = int(time.time())
        self._database.passing.write(self.put(event), landed=lambda: self._has(event, began))
        self.count(event)

    def put(self, event: UsageEvent) -> Action:
        """Reads name their space by its key, so that an erased user's id is in no event."""
        reads = [replace(read, user_id=Space(event.tenant_id, read.user_id).key) for read in event.reads]
        return self._database.passing.put(
            _key(event), {"body": codec.dump(replace(event, reads=tuple(reads)))}
        )

    def count(self, event: UsageEvent) -> None:
        """Lets `calls_in_month` see an event that this process has just stored."""
        with self._lock:
            if (known := self._counts.get(event.tenant_id)) and day_of(event.at).startswith(known.month):
                known.calls += event.calls

    def flush(self) -> None:
        """A Lambda process may be frozen at any time, so nothing waits here."""

    def totals(self, tenant_id: str, first_day: str, last_day: str) -> list[UsageTotal]:
        if first_day > last_day:
            return []
        for _ in attempts():
            folded = self._folded(tenant_id, first_day, last_day)
            waiting = _totals_of(map(_event, self._waiting(tenant_id)))
            if folded == self._folded(tenant_id, first_day, last_day):  # Else a fold came between.
                return _merged(folded + [each for each in waiting if first_day <= each.day <= last_day])
        raise StorageFailure("Usage is being folded. Ask again in a moment.")

    def calls_in_month(self, tenant_id: str, month: str, *, fresh: bool = False) -> int:
        known, now = self._counts.get(tenant_id), time.monotonic()
        if not fresh and known and known.month == month and now - known.read_at < _COUNT_SECONDS:
            return known.calls
        folded = self._folded(tenant_id, f"{month}-01", f"{month}-31")
        waiting = map(_event, islice(self._waiting(tenant_id, _COUNTED_UNFOLDED), _COUNTED_UNFOLDED))
        calls = sum(each.calls for each in folded + _totals_of(waiting) if each.day.startswith(month))
        with self._lock:
            if known and known.month == month:
                calls = max(calls, known.calls)
            self._counts[tenant_id] = _Count(month, calls, now)
            if len(self._counts) > _TENANTS_COUNTED:
                self._counts.popitem(last=False)
        return calls

    def fold(self) -> Iterator[list[UsageEvent]]:
        moved: list[UsageEvent] = []
        for pk in keys.shards(keys.EVENTS):
            for _, items in groupby(self._database.passing.between(pk), lambda it: it["sk"].split("#")[0]):
                while batch := list(islice(items, _FOLDED_AT_ONCE)):
                    moved += [event for event in self._move(batch) if event.reads]
                    if len(moved) >= _YIELDED_AT_ONCE:
                        yield self._with_users(moved)
                        moved = []
        if moved:
            yield self._with_users(moved)

    def _move(self, items: Sequence[Item]) -> list[UsageEvent]:
        main, passing = self._database.main, self._database.passing
        events, now = list(map(_event, items)), int(time.time())
        tenant_id = events[0].tenant_id
        note = {"ids": " ".join(event.id for event in events), "expires": now + _NOTE_SECONDS}
        actions = [
            passing.put((_notes(tenant_id), f"{now:012}#{new_id()}"), note),
            *(passing.delete(key_of(item), "attribute_exists(pk)") for item in items),
            *(
                main.update(
                    (_days(tenant_id), f"{total.day}#{total.operation}"),
                    "ADD #calls :calls, #micros :micros",
                    calls=total.calls,
                    micros=total.amount_micros,
                )
                for total in _merged(_totals_of(events))
            ),
        ]
        try:
            self._database.transact(actions)
        except Unmet:  # Another fold took some of them. Any others wait for the next.
            return []
        return events

    def _has(self, event: UsageEvent, since: int) -> bool:
        """Whether it is stored, or was and is already folded. Writing it again would then count it twice."""
        passing = self._database.passing
        if passing.get(_key(event)):
            return True
        notes = passing.between(_notes(event.tenant_id), f"{since - _CLOCK_SKEW_SECONDS:012}")
        return any(event.id in note["ids"].split() for note in notes)

    def _with_users(self, events: list[UsageEvent]) -> list[UsageEvent]:
        """Reads of a space that has no user any more are dropped."""
        spaces = {read.user_id for event in events for read in event.reads}
        heads = self._database.main.get_all((keys.space(key), keys.HEAD) for key in spaces)
        users = {key: heads.get((keys.space(key), keys.HEAD), {}).get("user") for key in spaces}
        return [
            replace(
                event,
                reads=tuple(
                    replace(read, user_id=user)
                    for read in event.reads
                    if (user := users[read.user_id]) is not None
                ),
            )
            for event in events
        ]

    def _waiting(self, tenant_id: str, page: int = 0) -> Iterator[Item]:
        return self._database.passing.under(*keys.sharded(keys.EVENTS, tenant_id), page=page)

    def _folded(self, tenant_id: str, first_day: str, last_day: str) -> list[UsageTotal]:
        return [
            UsageTotal(item["sk"][:10], item["sk"][11:], item["calls"], item["micros"])
            for item in self._database.main.between(_days(tenant_id), first_day, last_day + LAST)
        ]


def _key(event: UsageEvent) -> keys.Key:
    pk, prefix = keys.sharded(keys.EVENTS, event.tenant_id)
    return pk, prefix + keys.part(event.id)


def _days(tenant_id: str) -> str:
    return f"usage#{keys.tenant_part(tenant_id)}"


def _notes(tenant_id: str) -> str:
    return f"folded#{keys.tenant_part(tenant_id)}"


def _event(item: Item) -> UsageEvent:
    return codec.load(UsageEvent, item["body"])


def _totals_of(events: Iterable[UsageEvent]) -> list[UsageTotal]:
    return [UsageTotal(day_of(each.at), each.operation, each.calls, each.amount_micros) for each in events]


def _merged(totals: Iterable[UsageTotal]) -> list[UsageTotal]:
    calls, micros = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for each in totals:
        calls[each.day, each.operation] += each.calls
        micros[each.day, each.operation] += each.amount_micros
    return [UsageTotal(*name, calls[name], micros[name]) for name in sorted(calls)]
