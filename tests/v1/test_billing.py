"""Idempotency, metering and plans."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from everken.domain.memory import new_id
from everken.domain.plans import Plan
from everken.engine.tenants import set_plan, update_tenant
from tests.support.api import new_tenant


def on_plan(backend, **terms):
    plan = Plan(id=new_id(), **terms)
    set_plan(backend.engine, plan)
    return new_tenant(backend, plan_id=plan.id)


def crates(count):
    return [{"content": f"Crate {number} is sealed"} for number in range(count)]


def test_a_replay_returns_the_first_reply_and_does_nothing(api, backend):
    keyed = api.with_headers({"Idempotency-Key": "once"})
    first = keyed.post("/v1/memories", items=crates(30))
    api.ok("DELETE", f"/v1/memories/{first['stored'][0]['id']}")
    assert keyed.post("/v1/memories", items=crates(30)) == first
    assert len(api.contents()) == 29
    assert keyed.request("POST", "/v1/memories", {"items": crates(1)}).json()["error"] == "Conflict"
    assert keyed.user("kim").post("/v1/memories", items=crates(1))["counts"]["stored"] == 1
    backend.clock.advance(days=1)
    assert keyed.post("/v1/memories", items=crates(1))["counts"]["stored"] == 1


def test_every_kind_of_write_is_replayed(api):
    id = api.remember("I keep bees")["id"]
    writes = [
        ("POST", "/v1/turns", {"userMessage": "Hello! I collect old maps."}),
        ("POST", "/v1/tensions", {"claimA": "a", "claimB": "b", "actionableQuestion": "Which?"}),
        ("POST", "/v1/self-model/outcome", {"domain": "db", "success": False}),
        ("PATCH", f"/v1/memories/{id}", {"content": "I keep wasps"}),
        ("DELETE", f"/v1/memories/{id}", None),
        ("POST", f"/v1/memories/{id}/restore", None),
        ("DELETE", f"/v1/memories/{id}?purge=true", None),
        ("DELETE", "/v1/users/@default", None),
    ]
    for number, write in enumerate(writes):
        keyed = api.with_headers({"Idempotency-Key": str(number)})
        assert keyed.ok(*write) == keyed.ok(*write)
    assert api.get("/v1/usage")["totalCalls"] == 1 + len(writes)


def test_a_purge_that_names_no_user_is_replayed_after_its_job(api, backend):
    path = f"/v1/memories/{api.user('kim').remember('I keep bees')['id']}?purge=true"
    keyed = api.with_headers({"Idempotency-Key": "once"})
    first = keyed.ok("DELETE", path)
    backend.drain()
    assert keyed.ok("DELETE", path) == first
    assert api.request("DELETE", path).status_code == 404
    assert api.get("/v1/usage")["totalCalls"] == 2


def test_racing_requests_with_one_key_act_and_are_billed_once(api):
    keyed = api.with_headers({"Idempotency-Key": "once"})
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: keyed.post("/v1/memories", items=crates(50)), range(4)))
    assert all(reply == replies[0] for reply in replies)
    assert (replies[0]["counts"]["stored"], api.get("/v1/usage")["totalCalls"]) == (50, 50)


def test_each_successful_call_is_billed_once_and_a_batch_by_its_items(backend):
    api = on_plan(backend, prices={"default": 2, "remember": 100})
    api.post("/v1/memories", items=crates(3))
    api.post("/v1/memories", items=crates(1))
    api.recall("crate")
    api.request("GET", f"/v1/memories/{new_id()}")
    for _ in range(2):
        usage = api.get("/v1/usage")
        assert (usage["totalCalls"], usage["amountMicros"], usage["currency"]) == (5, 402, "USD")
        assert api.billed() == {"recall": 1, "remember": 4}
        backend.drain()


def test_a_used_up_quota_refuses_all_but_replays_usage_and_erasure(backend):
    api = on_plan(backend, monthly_calls=3)
    keyed = api.with_headers({"Idempotency-Key": "last"})
    first = keyed.post("/v1/memories", items=crates(3))
    backend.drain()
    response = api.request("POST", "/v1/recall", {"query": "crate"})
    assert (response.status_code, response.json()["error"]) == (429, "QuotaExceeded")
    assert int(response.headers["Retry-After"]) > 0
    assert keyed.post("/v1/memories", items=crates(3)) == first
    assert api.get("/v1/usage")["totalCalls"] == 3
    assert api.ok("DELETE", "/v1/users/@default")["deleted"] == 3


def test_capacity_counts_every_space_and_forgetting_frees_it(backend):
    api = on_plan(backend, capacity=2)
    kept = api.user("kim").post("/v1/memories", items=crates(2))["stored"]
    backend.drain()
    assert api.request("POST", "/v1/memories", {"items": crates(1)}).json()["error"] == "QuotaExceeded"
    api.ok("DELETE", f"/v1/memories/{kept[0]['id']}")
    backend.drain()
    assert api.post("/v1/memories", items=crates(1))["counts"]["stored"] == 1


@pytest.mark.parametrize("limit", ["monthly_calls", "capacity"])
def test_batches_sent_one_after_another_stop_at_a_limit(backend, limit):
    api, items = on_plan(backend, **{limit: 10}), crates(13)
    replies = [api.request("POST", "/v1/memories", {"items": batch}) for batch in (items[:10], items[10:])]
    assert [reply.status_code for reply in replies] == [201, 429]


def test_calls_past_the_rate_are_told_when_to_return(backend):
    api = on_plan(backend, calls_per_second=0.01)
    assert api.request("GET", "/v1/stats").status_code == 200
    response = api.request("GET", "/v1/stats")
    assert (response.status_code, response.json()["error"]) == (429, "RateLimited")
    backend.clock.advance(seconds=int(response.headers["Retry-After"]))
    assert api.request("GET", "/v1/stats").status_code == 200


def test_the_gate_stops_a_free_personal_tenants_outright_writes_but_not_its_turns(backend):
    api = new_tenant(backend, plan_id="free", personal=True)
    (learned,) = api.turn("I keep bees")["stored"]
    for write in (
        ("POST", "/v1/memories", {"items": crates(1)}),
        ("PATCH", f"/v1/memories/{learned['id']}", {"tier": "L0"}),
    ):
        response = api.request(*write)
        assert (response.status_code, response.json()["requiredTier"]) == (403, "awakened")
    assert new_tenant(backend, plan_id="free").remember("I keep bees")


def test_a_suspended_tenant_is_refused_until_it_is_resumed(api, backend):
    api.remember("I keep bees")
    update_tenant(backend.engine, api.tenant_id, suspended=True)
    assert api.request("GET", "/v1/memories").status_code == 403
    update_tenant(backend.engine, api.tenant_id, suspended=False)
    assert api.contents() == ["I keep bees"]


def test_merging_a_recorded_tension_is_no_way_past_the_gate_or_capacity(backend):
    for api, status in (
        (new_tenant(backend, plan_id="free", personal=True), 403),
        (on_plan(backend, capacity=0), 429),
    ):
        tension = api.post("/v1/tensions", claimA="a", claimB="b", actionableQuestion="Which?")["tension"]
        ruling = {"resolvedBy": "kim", "resolution": "merge", "mergedContent": "I keep bees"}
        assert api.request("POST", f"/v1/tensions/{tension['id']}", ruling).status_code == status
        assert (api.contents(), len(api.tensions())) == ([], 1)
