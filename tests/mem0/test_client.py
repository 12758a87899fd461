"""mem0's Python clients, unchanged."""

import asyncio
from datetime import date, timedelta
from uuid import uuid4

import pytest

from tests.support.api import new_tenant
from tests.support.mem0 import AsyncMemoryClient, add, client_of, exceptions, listed, texts, types

KIM = {"user_id": "kim"}


def test_ping_names_the_tenant_and_no_person(client, api):
    assert (client.org_id, client.project_id, client.user_email) == (api.tenant_id, api.tenant_id, None)


def test_a_memory_is_added_found_updated_and_deleted_under_one_id(client):
    labels = {"user_id": "kim", "agent_id": "farm", "app_id": "shop", "run_id": "r1"}
    id = add(client, "I keep bees", metadata={"floor": 2}, categories=["hobby"], **labels)
    memory = client.get(id)
    expected = labels | {"id": id, "memory": "I keep bees", "metadata": {"floor": 2}, "categories": ["hobby"]}
    assert {name: memory[name] for name in expected} == expected
    (hit,) = client.search("bees", filters=KIM)["results"]
    assert (0 < hit.pop("score") <= 1, hit) == (True, memory)
    assert client.get_all(filters=KIM) == {"count": 1, "next": None, "previous": None, "results": [memory]}

    assert client.update(id, text="I keep wasps")["metadata"] == {"floor": 2}
    updated = client.update(id, types.UpdateMemoryOptions(text="I keep goats", metadata={"wing": "east"}))
    assert (updated["id"], updated["metadata"], updated["app_id"]) == (id, {"wing": "east"}, "shop")
    assert (client.get(id), listed(client, **labels)) == (updated, ["I keep goats"])
    steps = [(each["memory_id"], each["event"], each["old_memory"]) for each in client.history(id)]
    assert steps == [(id, "ADD", None), (id, "UPDATE", "I keep bees"), (id, "UPDATE", "I keep wasps")]

    client.delete(id, delete_linked=True)
    assert listed(client, **KIM) == texts(client.search("goats", filters=KIM)) == []
    for call in (client.get, client.history, client.delete, lambda id: client.update(id, text="x")):
        with pytest.raises(exceptions.MemoryNotFoundError):
            call(id)


def test_the_async_client_makes_every_call(api, backend):
    async def use():
        async with AsyncMemoryClient(api_key=api.key, host=f"{backend.url}/mem0") as client:
            added = await client.add("I keep bees. I live in Oslo. I play the oboe.", **KIM)
            bees, oslo, oboe = (each["id"] for each in added["results"])
            assert (await client.search("bees", filters=KIM))["results"][0]["id"] == bees
            await client.update(bees, text="I keep wasps")
            await client.batch_update([{"memory_id": bees, "text": "I keep goats"}])
            assert (await client.get(bees))["memory"] == "I keep goats"
            assert len(await client.history(bees)) == 3
            await client.delete(oslo)
            await client.batch_delete([{"memory_id": oboe}])
            assert texts(await client.get_all(filters=KIM, page=1, page_size=5)) == ["I keep goats"]
            assert [user["name"] for user in (await client.users())["results"]] == ["kim"]
            assert (await client.delete_all(**KIM))["deleted"] == 1
            await client.add("I keep hens", user_id="lee")
            await client.delete_users(user_id="lee")
            assert (await client.users())["count"] == 0

    asyncio.run(use())


def test_add_learns_statements_beside_questions_and_reports_each_event(client):
    reply = client.add("I live in Oslo. Where should I eat?", types.AddMemoryOptions(filters=KIM))
    (first,) = reply["results"]
    assert (reply["status"], first["event"], "eat" in first["memory"]) == ("SUCCEEDED", "ADD", False)
    for text, event in (("I live in Oslo.", "NOOP"), ("I live in Lisbon now", "UPDATE")):
        (result,) = client.add(text, **KIM)["results"]
        assert (result["id"], result["event"]) == (first["id"], event)
    assert listed(client, **KIM) == ["I live in Lisbon now"]


def test_without_inference_each_message_is_stored_as_sent(client):
    said = [("system", "Be brief."), ("user", "Hi! What now?"), ("assistant", "Tea."), ("user", "Tea.")]
    reply = client.add([{"role": role, "content": text} for role, text in said], infer=False, **KIM)
    assert texts(reply) == listed(client, **KIM)[::-1] == ["Hi! What now?", "Tea.", "Tea."]


def test_named_speakers_do_not_contradict_each_other(client, api):
    messages = [
        {"role": "user", "name": "Ana", "content": [{"type": "text", "text": "I live in Oslo"}]},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "user", "name": "Bo", "content": "I live in Lisbon now"},
    ]
    assert (len(client.add(messages)["results"]), len(listed(client)), api.tensions()) == (2, 2, [])


def test_an_event_tells_what_an_add_stored_until_it_is_forgotten(client, api):
    added = client.add("I keep bees", **KIM)
    path = f"/mem0/v1/event/{added['event_id']}/"
    assert (api.get(path)["status"], api.get(path)["results"]) == ("SUCCEEDED", added["results"])
    client.delete(added["results"][0]["id"])
    assert api.get(path)["results"] == []


def test_the_event_of_a_long_add_tells_what_was_already_known(client, api):
    client.add("I keep bees", **KIM)
    crates = [{"role": "user", "content": f"I own crate number {n}."} for n in range(30)]
    added = client.add([{"role": "user", "content": "I keep bees"}, *crates], **KIM)
    assert added["results"][-1]["event"] == "NOOP"
    assert api.get(f"/mem0/v1/event/{added['event_id']}/")["results"] == added["results"]


def test_a_timestamp_dates_a_memory_and_the_times_in_it(client, api):
    id = add(client, "I had my eye test yesterday", timestamp=1_646_913_600)
    assert client.get(id)["created_at"] == "2022-03-10T12:00:00+00:00"
    assert api.get(f"/api/memories/{id}")["memory"]["occurred_at"].startswith("2022-03-09")
    assert client.update(id, timestamp="2023-05-02T08:00:00Z")["created_at"] == "2023-05-02T08:00:00+00:00"
    assert api.get("/api/memories")["memories"][0]["occurred_at"].startswith("2023-05-01")


def test_a_memory_holds_through_its_expiration_date(client, backend):
    today = client.get(add(client, "I keep hens", user_id="lee"))["created_at"][:10]
    tomorrow = str(date.fromisoformat(today) + timedelta(days=1))
    id = add(client, "I keep bees", expiration_date=tomorrow)
    backend.clock.advance(days=1)
    assert client.get_all()["results"][0]["expiration_date"] == tomorrow
    backend.clock.advance(days=1)
    assert listed(client) == texts(client.search("bees")) == []
    assert texts(client.search("bees", show_expired=True)) == texts(client.get_all(show_expired=True)) != []
    assert client.update(id, expiration_date=None)["expiration_date"] is None
    assert listed(client) == ["I keep bees"]


def test_a_batch_spans_users_and_changes_nothing_if_one_is_missing(client, api):
    bees, hens = add(client, "I keep bees", **KIM), add(client, "I keep hens", user_id="lee")
    edits = [{"memory_id": bees, "text": "I keep wasps"}, {"memory_id": hens, "metadata": {"coop": 1}}]
    with pytest.raises(exceptions.MemoryNotFoundError):
        client.batch_update([*edits, {"memory_id": str(uuid4()), "text": "x"}])
    assert (client.get(bees)["memory"], client.get(hens)["metadata"]) == ("I keep bees", {})
    client.batch_update(edits)
    assert (client.get(bees)["memory"], client.get(hens)["metadata"]) == ("I keep wasps", {"coop": 1})
    assert api.billed()["update"] == 2
    assert client.batch_delete([{"memory_id": id} for id in (bees, hens, str(uuid4()))])["deleted"] == 2
    assert listed(client, user_id="*") == []


def test_delete_all_takes_only_what_matches_and_is_final(client, api):
    bees = add(client, "I keep bees", agent_id="farm", **KIM)
    add(client, "I play the oboe", **KIM)
    add(client, "I keep hens", user_id="kim2", agent_id="farm")
    assert client.delete_all(agent_id="farm", **KIM)["deleted"] == 1
    assert api.request("POST", f"/v1/memories/{bees}/restore").status_code == 404
    assert client.delete_all(types.DeleteAllMemoryOptions(filters=KIM))["deleted"] == 1
    assert listed(client, user_id="*") == ["I keep hens"]


def test_a_memory_keeps_a_working_id_when_its_first_version_is_erased(client):
    add(client, "I live in Oslo", run_id="r1")
    client.update(add(client, "I live in Lisbon now", run_id="r2"), text="I live in Porto")
    client.delete_all(run_id="r1")
    (memory,) = client.get_all()["results"]
    assert client.get(memory["id"])["memory"] == "I live in Porto"


def test_delete_all_takes_earlier_versions_that_no_longer_match(client, api):
    client.update(
        add(client, "I keep bees", metadata={"floor": 1}), text="I keep wasps", metadata={"floor": 2}
    )
    assert client.delete_all(metadata={"floor": 2})["deleted"] == 1
    assert api.contents(status=["active", "superseded"]) == []


def test_a_statement_that_loses_is_named_in_the_reply_and_is_no_update(client, api):
    id = api.remember("My staging port is 8443", attribution="objective_fact")["id"]
    reply = client.add("My staging port is 9000")
    assert (reply["results"], reply["outranked"]) == ([], ["My staging port is 9000"])
    assert [each["new_memory"] for each in client.history(id)] == ["My staging port is 8443"]


def test_users_are_listed_and_entities_deleted_across_them(client):
    add(client, "I keep bees", user_id="a/b c/", agent_id="farm")
    add(client, "I keep hens", app_id="shop", **KIM)
    add(client, "I play the oboe", run_id="r1", **KIM)
    add(client, "The office is in Lisbon")
    counts = {user["name"]: user["total_memories"] for user in client.users()["results"]}
    assert counts == {"a/b c/": 1, "kim": 2, "@default": 1}
    for entity, left in (({"user_id": "a/b c/"}, 3), ({"app_id": "shop"}, 2), ({"run_id": "r1"}, 1)):
        client.delete_users(**entity)
        assert len(listed(client, user_id="*")) == left
    client.reset()
    assert client.users()["results"] == []


def test_the_gate_stops_outright_writes_but_not_learning(backend):
    with client_of(new_tenant(backend, plan_id="free", personal=True)) as client:
        id = add(client, "I keep bees")
        for write in (lambda: client.add("x", infer=False), lambda: client.update(id, text="x")):
            with pytest.raises(exceptions.AuthenticationError, match="awakened"):
                write()
