"""A space that is too large to load answers as a loaded one does."""

import pytest

from everken.domain.errors import InvalidRequest, NotFound
from everken.domain.filters import EVERYTHING, LIVE, Filter
from everken.domain.where import Comparison
from everken.engine import spaces
from everken.engine.browse import get_memory
from everken.engine.candidates import NewMemory
from everken.engine.context import Situation, build_context
from everken.engine.edit import Edit, edit_memory
from everken.engine.entities import list_entities
from everken.engine.erase import purge
from everken.engine.finding import Target
from everken.engine.forget import forget
from everken.search import shelved_set
from tests.aws.cloud import Cloud, chatter, record

FACT, QUERY = "My sister lives in Porto.", "Where does my sister live?"


@pytest.fixture(autouse=True)
def few_candidates(monkeypatch):
    """So that a space of dozens behaves as one of millions."""
    for name, value in {"_READ_ALL": 0, "_CANDIDATES": 5, "_NEAR_FACTS": 3}.items():
        monkeypatch.setattr(shelved_set, name, value)


def shelved(cloud, *items, **options):
    """Returns those memories, once the shelf has them and no process does."""
    stored = cloud.remember(*items, *chatter(20), **options).stored
    cloud.reconcile(fully=True)
    cloud.engine = cloud.new_process()
    return stored[: len(items)]


def test_recall_asks_the_index_and_fetches_only_candidates(large):
    shelved(large, FACT, *chatter(40, session_id="depot"))
    large.remember(later := "My sister keeps bees.")
    fetched = []

    def note_keys(call):
        for request in call.request.get("RequestItems", {}).values():
            fetched.extend(request["Keys"])
        return call.proceed()

    with large.wire.tapped(note_keys), large.wire.recording() as calls:
        assert large.recall(QUERY, limit=2, on=large.new_process()) == [FACT, later]
    assert calls.count("s3vectors:query_vectors") == 1
    assert 0 < len(fetched) < 25


def test_the_store_has_the_last_word_over_the_index(large):
    texts = ["My sister owns a bakery.", "My sister plays the oboe.", "My sister rows on Sundays.", FACT]
    forgotten, purged, edited, _ = shelved(large, *texts)
    warm = large.new_process()
    assert set(texts) <= set(large.recall("my sister", on=warm))
    forget(large.engine, large.call(), Target(forgotten.id))
    purge(large.engine, large.call(), Target(purged.id))
    edit_memory(large.engine, large.call(), Target(edited.id), Edit(content=(new := "My sister sails.")))
    for _ in range(2):
        for process in (warm, large.new_process()):
            assert {text for text in large.recall("my sister", on=process) if "sister" in text} == {FACT, new}
            with pytest.raises(NotFound):
                get_memory(process, large.call(), Target(purged.id))
        large.reconcile(fully=True)


@pytest.mark.parametrize(
    "wanted", [Filter(agent_ids=("night",)), Filter(tiers=("L2",)), Filter(where=Comparison("lane", "eq", 7))]
)
def test_a_filter_applies_before_the_limit(large, wanted):
    rare = "A lorry was loaded with a parcel."
    shelved(large, record(rare, agent_id="night", tier="L2", metadata={"lane": 7}))
    assert large.recall("Parcel left the depot", filter=wanted, limit=1, fused=True) == [rare]


def test_a_label_that_is_not_text_matches_nothing(large):
    shelved(large, FACT)
    assert large.recall(QUERY, filter=Filter(entities=("\ud800",))) == []


def test_duplicates_topic_keys_ids_and_pins_need_no_index(large):
    plan, pin = NewMemory(content="The plan is Basic.", topic_key="plan"), "Always answer me in Dutch."
    fact, old, _ = shelved(large, FACT, plan, NewMemory(content=pin, tier="L0"))

    def lagging(call):
        return {"vectors": []} if call.operation == "query_vectors" else call.proceed()

    with large.wire.tapped(lagging):
        assert [each.id for each in large.remember(FACT).merged] == [fact.id]
        outcome = large.remember(NewMemory(content="Upgraded to Gold.", topic_key="plan"))
        assert [each.id for each in outcome.superseded] == [old.id]
        assert get_memory(large.new_process(), large.call(None), Target(fact.id)).content == FACT
        assert pin in build_context(large.new_process(), large.call(), Situation(user_message="Hello")).text


def test_a_contradiction_of_a_shelved_memory_is_held_until_that_is_erased(large):
    (old,) = shelved(large, "My rent is 1450 euros.")
    outcome = large.remember(new := "My rent is 1480 euros.", holds_conflicts=True)
    assert outcome.tensions[0].memory_ids[0] == old.id
    large.reconcile(fully=True)
    process = large.new_process()
    with large.wire.recording() as calls, process.spaces.open(large.space()) as view:
        assert len(view.standing_tensions(large.clock())) == 1
    assert calls == ["s3:get_object", "dynamodb:query"]
    assert new not in large.contents(on=process)
    purge(large.engine, large.call(), Target(old.id))
    assert new in large.contents(on=process)


def test_an_identifier_in_the_message_brings_its_shelved_memory(large):
    shelved(large, NewMemory(content=(text := "Error ZQ7X4M2K means a full disk."), tier="L3"))
    assert text in build_context(large.engine, large.call(), Situation(user_message="I got ZQ7X4M2K")).text


FILTERS = [
    LIVE,
    EVERYTHING,
    Filter(statuses=("expired", "forgotten")),
    Filter(tiers=("L2",), types=("episodic",)),
    Filter(agent_ids=("a0", "a2"), session_ids=("s1",)),
    Filter(domains=("Even",)),
    Filter(entities=("Oslo",), after=5_000, before=20_000),
    Filter(as_of=10_500),
    Filter(where=Comparison("n", "gte", 12)),
    Filter(none_of=(Filter(domains=("even",)), Filter(agent_ids=("a1",)))),
    Filter(any_of=(Filter(tiers=("L3",)), Filter(where=Comparison("n", "eq", 3)))),
]


def test_lists_and_counts_are_those_of_the_loaded_space(cloud, large):
    def item(n):
        labels = {"agent_id": f"a{n % 3}", "session_id": f"s{n % 2}", "domains": (("even", "odd")[n % 2],)}
        times = {"observed_at": n * 1_000, "valid_until": 15_000 if n % 7 == 1 else None}
        more = {"tier": f"L{n % 4}", "metadata": {"n": n}, "entities": ("Oslo",) * (n % 5 > 1)}
        return record(f"note {n}", **labels, **times, **more)

    def pages(side, wanted):
        first = side.page(wanted, limit=3, offset=1)
        rest = side.page(wanted, cursor=first.next_cursor).memories if first.next_cursor else []
        return first.tally, [memory.content for memory in first.memories + rest]

    for side in (cloud, large):
        stored = side.remember(*map(item, range(24))).stored
        for early in (True, False):
            side.reconcile(fully=True)
            edit_memory(side.engine, side.call(), Target(stored[2 + 2 * early].id), Edit(domains=("odd",)))
            forget(side.engine, side.call(), Target(stored[5 + early].id))
            purge(side.engine, side.call(), Target(stored[9 + early].id))
            side.remember(item(30 + early))
        side.engine = side.new_process()
    for wanted in FILTERS:
        expected = pages(cloud, wanted)
        assert expected[1] and pages(large, wanted) == expected, wanted
    named = list_entities(cloud.engine, cloud.call())
    assert named[0] and list_entities(large.engine, large.call()) == named


def test_a_count_that_would_read_too_much_is_refused_with_advice(large, monkeypatch):
    shelved(large, FACT)
    monkeypatch.setattr(shelved_set, "MOST_READ", 10)
    assert large.page().tally.total == 21
    with pytest.raises(InvalidRequest, match=r"would read 21 memories.*Narrow it"):
        large.page(Filter(where=Comparison("n", "eq", 3)))


def test_a_writer_lets_go_of_a_space_that_has_grown_large(wire, embedder, monkeypatch):
    monkeypatch.setattr(spaces, "_COMMITS_HELD", 2)
    cloud = Cloud(wire, embedder, large_space=10)
    for item in (FACT, *chatter(12)):
        cloud.remember(item)
    cloud.reconcile(fully=True)
    with wire.recording() as calls:
        assert cloud.recall(QUERY)[0] == FACT
    assert "s3vectors:query_vectors" in calls
    assert cloud.page().tally.total == 13
