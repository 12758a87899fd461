"""Several processes on one store, and work that is cut short."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from everken.domain.errors import StorageFailure
from everken.domain.filters import EVERYTHING, Filter
from everken.domain.space import Space
from everken.engine import upkeep
from everken.engine.access import authenticate
from everken.engine.browse import get_stats
from everken.engine.candidates import NewMemory
from everken.engine.core import Call
from everken.engine.erase import wipe
from everken.engine.recall import Question, recall
from everken.engine.remember import remember
from everken.engine.spaces import Spaces
from everken.engine.upkeep import fold_usage

CRATES = [NewMemory(content=f"Crate {number} is sealed") for number in range(60)]


@pytest.fixture
def call(api, backend):
    return Call(authenticate(backend.engine, api.key))


def found(engine, call, query):
    return [result.memory.content for result in recall(engine, call, Question(query=query)).results]


def test_racing_processes_make_one_memory_of_equal_writes_and_a_tension_of_opposed_ones(api, backend, call):
    texts = ["I swim on Mondays"] * 6 + ["I live in Berlin", "I live in Lisbon"]
    engines = [backend.new_engine() for _ in texts]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda engine, text: remember(engine, call, [NewMemory(content=text)]), engines, texts))
    assert sorted(api.contents()) == sorted(set(texts))
    assert len(api.tensions()) == 1
    for engine in engines:
        fold_usage(engine)
    assert api.billed()["remember"] == 8


def test_a_write_is_seen_by_the_next_read_of_a_warm_process(api, backend, call):
    other = backend.new_engine()
    assert found(other, call, "bees") == []
    memory = api.remember("I keep bees")
    assert found(other, call, "bees") == ["I keep bees"]
    api.ok("DELETE", f"/v1/memories/{memory['id']}?purge=true")
    assert found(other, call, "bees") == []


def test_a_retry_finishes_a_batch_that_failed_between_commits(api, backend, call, monkeypatch):
    engine, keyed = backend.new_engine(), replace(call, idempotency_key="once")
    commit, allowed = engine.store.spaces.commit, [True]

    def failing_after_one(changes):
        if not allowed:
            raise StorageFailure("The disk is full.")
        allowed.pop()
        commit(changes)

    monkeypatch.setattr(engine.store.spaces, "commit", failing_after_one)
    with pytest.raises(StorageFailure):
        remember(engine, keyed, CRATES)
    outcome = remember(backend.engine, keyed, CRATES).outcome
    assert [memory.content for memory in outcome.stored] == [item.content for item in CRATES]
    assert api.get("/v1/usage")["totalCalls"] == len(api.contents()) == 60


def test_text_past_the_embedding_budget_is_found_by_keyword_until_its_job_runs(backend, call):
    hurried = backend.new_engine(embedding_seconds=0)
    remember(hurried, call, [NewMemory(content="My dog is called Biscuit")])
    assert found(hurried, call, "Biscuit") == ["My dog is called Biscuit"]
    assert found(hurried, call, "pet puppy name") == []
    backend.drain()
    assert found(hurried, call, "pet puppy name") == ["My dog is called Biscuit"]


def test_spaces_past_the_cache_budget_are_dropped_and_load_again(backend, call):
    engine = backend.new_engine()
    engine = replace(engine, spaces=Spaces(engine.store.spaces, engine.embedder.name, budget=1))
    calls = [replace(call, user_id=user) for user in "abc"]
    for each in calls:
        remember(engine, each, [NewMemory(content=f"I keep bees in hive {each.user_id}")])
    assert [found(engine, each, "bees") for each in calls] == [
        [f"I keep bees in hive {user}"] for user in "abc"
    ]
    assert len(engine.spaces._slots) == 1


def test_a_space_that_is_much_erased_gives_its_memory_back_and_reads_the_same(api, backend, call):
    engine, space = backend.engine, Space(call.caller.tenant.id, "@default")
    for text in ("I live in Berlin", "I live in Lisbon"):
        remember(engine, call, [NewMemory(content=text)], holds_conflicts=True)
    sizes = []
    for _ in range(3):
        remember(engine, call, [replace(crate, session_id="depot") for crate in CRATES], bulk=True)
        wipe(engine, call, Filter(session_ids=("depot",)))
        with engine.spaces.open(space) as view:
            sizes.append(view.nbytes)
            states = {memory.content: memory.status for memory in view.oldest(EVERYTHING, engine.clock())}
        assert states == {"I live in Berlin": "active", "I live in Lisbon": "pending"}
    assert found(engine, call, "Do I live in Berlin?") == ["I live in Berlin"]
    assert len(api.tensions()) == 1
    assert len(set(sizes)) == 1


def test_a_process_that_missed_a_purge_keeps_what_was_imported_again(api, backend, call):
    other, memory = backend.new_engine(), api.remember("I keep bees", importId="note-1")
    assert found(other, call, "bees") == ["I keep bees"]
    api.ok("DELETE", f"/v1/memories/{memory['id']}?purge=true")
    backend.drain()
    api.remember("I keep bees on the roof", importId="note-1")
    assert found(other, call, "bees") == ["I keep bees on the roof"]


def test_a_purged_memorys_tension_does_not_return_with_its_id(api, backend):
    api.remember("I live in Berlin")
    memory = api.remember("I live in Lisbon", importId="note-1")
    api.ok("DELETE", f"/v1/memories/{memory['id']}?purge=true")
    backend.drain()
    api.remember("I keep bees", importId="note-1")
    assert api.tensions() == []


def test_an_import_stores_again_a_tension_that_a_purge_took(api, backend, call):
    api.remember("I live in Berlin")
    memory = api.remember("I live in Lisbon")
    exported = api.request("GET", "/v1/export").content
    api.ok("DELETE", f"/v1/memories/{memory['id']}?purge=true")
    backend.drain()
    assert api.ok("POST", "/v1/import", content=exported) == {"imported": 2, "skipped": 1}
    assert get_stats(backend.new_engine(), call).active_tensions == 1


def test_a_space_that_cannot_be_purged_holds_up_no_other(api, backend, monkeypatch):
    for user in map(api.user, ("kim", "lee")):
        user.ok("DELETE", f"/v1/memories/{user.remember('I keep bees')['id']}")
    backend.clock.advance(days=31)
    tried = []

    def failing(engine, space):
        tried.append(space)
        raise StorageFailure("The disk is full.")

    monkeypatch.setattr(upkeep, "purge_forgotten", failing)
    upkeep.sweep(backend.engine)
    assert {space.user_id for space in tried if space.tenant_id == api.tenant_id} == {"kim", "lee"}
