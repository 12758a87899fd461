"""Forgetting, restoring, purging and erasing."""

from everken.domain.memory import new_id
from everken.engine.access import authenticate
from everken.engine.browse import list_memories
from everken.engine.core import Call
from everken.engine.tenants import delete_tenant


def versions(api, count):
    items = [{"content": f"Draft {number}", "topicKey": "plan"} for number in range(count)]
    return [memory["id"] for memory in api.post("/v1/memories", items=items)["stored"]]


def test_forgetting_and_restoring_take_the_whole_chain_however_long(api):
    ids = versions(api, 30)
    assert api.ok("DELETE", f"/v1/memories/{ids[3]}") == {"deleted": True, "id": ids[3]}
    assert (api.contents(status=["active", "superseded"]), len(api.contents(status="forgotten"))) == ([], 30)
    assert api.request("DELETE", f"/v1/memories/{ids[3]}").status_code == 404
    assert api.post(f"/v1/memories/{ids[3]}/restore")["memory"]["id"] == ids[-1]
    assert [each["id"] for each in api.get(f"/v1/memories/{ids[0]}/history")["memories"]] == ids


def test_a_restored_memory_meets_what_was_written_meanwhile(api):
    texts = ("I keep bees", "I live in Berlin", "Espresso")
    old = [api.remember(text, topicKey="drink" if text == "Espresso" else None) for text in texts]
    for memory in old:
        api.ok("DELETE", f"/v1/memories/{memory['id']}")
    again = api.remember("I keep bees")
    api.remember("I live in Lisbon")
    api.remember("Green tea", topicKey="drink")
    restored = [api.post(f"/v1/memories/{memory['id']}/restore")["memory"] for memory in old]
    assert restored[0]["id"] == again["id"]
    assert len(restored[1]["tensionIds"]) == 1
    assert sorted(api.contents()) == ["Espresso", "I keep bees", "I live in Berlin", "I live in Lisbon"]


def test_what_was_forgotten_is_purged_after_thirty_days(api, backend):
    secret = new_id()
    first, second = api.remember(f"Parcel {secret} is late"), api.remember("I keep bees")
    api.ok("DELETE", f"/v1/memories/{first['id']}")
    backend.clock.advance(days=2)
    api.ok("DELETE", f"/v1/memories/{second['id']}")
    backend.clock.advance(days=29)
    backend.sweep()
    assert api.contents(status="forgotten") == ["I keep bees"]
    assert secret.encode() not in backend.stored_bytes()


def test_a_purge_leaves_no_copy_and_no_replay_brings_it_back(api, backend):
    secret = new_id()
    keyed = api.with_headers({"Idempotency-Key": "once"})
    old = keyed.remember("I live in Berlin", metadata={"ref": secret}, domains=[secret])
    api.remember("I live in Lisbon")
    new = api.ok("PATCH", f"/v1/memories/{old['id']}", {"content": f"I live in Bonn, flat {secret}"})[
        "memory"
    ]
    api.queue_turn(f"I live in Bonn, flat {secret}. I keep bees.")
    job_id = api.ok("DELETE", f"/v1/memories/{new['id']}?purge=true")["jobId"]
    assert api.contents(status=["active", "superseded", "forgotten"]) == ["I live in Lisbon"]
    assert api.get("/v1/tensions")["tensions"] == []
    backend.drain()
    assert api.get(f"/v1/jobs/{job_id}")["status"] == "done"
    assert secret.encode() not in backend.stored_bytes()
    replay = keyed.remember("I live in Berlin", metadata={"ref": secret}, domains=[secret])
    assert (replay["id"], replay["content"]) == (old["id"], "")
    assert [text.rstrip(".") for text in api.contents()] == ["I keep bees", "I live in Lisbon"]


def test_a_waiting_turn_does_not_bring_back_what_was_forgotten(api, backend):
    memory = api.remember("I keep bees")
    api.queue_turn("i keep bees. My sister lives in Ghent")
    api.ok("DELETE", f"/v1/memories/{memory['id']}")
    backend.drain()
    assert api.contents() == ["My sister lives in Ghent"]


def test_erasing_a_user_reaches_warm_processes_waiting_jobs_and_every_byte(api, backend):
    secret, user_id = new_id(), new_id()
    user, other_process = api.user(user_id), backend.new_engine()
    call = Call(authenticate(other_process, api.key), user_id)
    user.remember(f"Parcel {secret} is late")
    user.recall("parcel")
    user.post("/v1/self-model/outcome", domain="post", success=False, failurePattern=secret)
    user.queue_turn(f"My locker is {secret}")
    assert len(list_memories(other_process, call).memories) == 1

    job_id = api.ok("DELETE", f"/v1/users/{user_id}")["jobId"]
    assert list_memories(other_process, call).memories == []
    backend.drain()
    assert api.get(f"/v1/jobs/{job_id}")["status"] == "done"
    assert api.get("/v1/users")["users"] == []
    assert secret.encode() not in backend.stored_bytes()
    user.remember("I keep bees")
    assert [memory.content for memory in list_memories(other_process, call).memories] == ["I keep bees"]


def test_deleting_a_tenant_stops_its_keys_and_erases_its_text(api, backend):
    secret = new_id()
    api.user("kim").remember(f"Parcel {secret} is late")
    delete_tenant(backend.engine, api.tenant_id)
    assert api.request("GET", "/v1/memories").status_code == 401
    backend.drain()
    assert secret.encode() not in backend.stored_bytes()


def test_forgetting_takes_no_part_of_a_word_from_a_waiting_turn(api, backend):
    ids = [api.remember(text)["id"] for text in ("Tea", "I keep bees", "我学陶艺")]
    api.queue_turn("I manage the payments team. I keep beeswax in the shed.")
    api.queue_turn("我学陶艺已经三年了")
    for id in ids:
        api.ok("DELETE", f"/v1/memories/{id}")
    backend.drain()
    left = api.contents()
    assert {"I manage the payments team.", "I keep beeswax in the shed."} <= set(left)
    assert "陶艺" not in "".join(left)


def test_an_import_id_waits_for_the_purge_of_its_memory(api, backend):
    item = {"content": "I keep bees", "importId": "row-1"}
    api.ok("DELETE", f"/v1/memories/{api.remember(**item)['id']}?purge=true")
    assert api.request("POST", "/v1/memories", {"items": [item]}).status_code == 409
    backend.drain()
    again = api.remember(**item)
    assert api.memory(again["id"])["content"] == "I keep bees"
