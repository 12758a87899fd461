"""An empty list never widens a call to every memory."""

import json

import pytest

from everken import Client
from everken.client.errors import InvalidRequest
from tests.support.tools import Tools

FACT = "I keep bees"


@pytest.fixture
def kim(api):
    api.user("kim").remember(FACT, metadata={"hive": 1})
    return api.user("kim")


@pytest.mark.parametrize(
    "field", ["type", "kind", "tier", "domain", "entity", "agentId", "sessionId", "status"]
)
def test_v1_refuses_a_filter_with_no_values(kim, field):
    for path, body in (("/v1/recall", {"query": "bees"}), ("/v1/context", {})):
        refusal = kim.request("POST", path, body | {field: []})
        assert refusal.status_code == 400
        assert f"{field}: is an empty list" in refusal.text


def test_the_client_does_not_drop_an_empty_list_from_a_query_string(kim, backend):
    with (
        Client(url=backend.url, key=kim.key) as client,
        pytest.raises(InvalidRequest, match="agentId: is an empty list"),
    ):
        list(client.memories(user="kim", agent_id=[]))


def test_mem0_refuses_no_categories(kim):
    for path, body in (("/mem0/v3/memories/search/", {"query": "bees"}), ("/mem0/v3/memories/", {})):
        refusal = kim.request("POST", path, body | {"categories": []})
        assert (refusal.status_code, "categories" in refusal.text) == (400, True)


def test_no_value_is_in_an_empty_list(kim):
    assert kim.recall("bees", where={"hive": {"in": []}}) == []


def test_lists_that_are_not_filters_may_be_empty_and_so_may_a_models_kinds(kim):
    assert kim.recall("bees", alsoFrom=[]) == Tools(kim).recall("bees", kinds=[]) == [FACT]


@pytest.mark.parametrize(
    "filters",
    [
        {"memory_ids": []},
        {"categories": {"in": []}},
        {"OR": []},
        {"NOT": {"agent_id": []}},
        {"NOT": {"metadata": {"hive": {"in": []}}}},
        {"metadata": {"NOT": {"hive": {"in": []}}}},
        {"OR": [{"run_id": "r"}, {"NOT": {"metadata": {"hive": {"in": []}}}}]},
    ],
)
def test_delete_all_refuses_an_empty_list_wherever_it_stands(kim, filters):
    query = {"user_id": "kim", "filters": json.dumps(filters)}
    assert kim.request("DELETE", "/mem0/v1/memories/", params=query).status_code == 400
    assert kim.contents() == [FACT]


def test_a_batch_of_nothing_and_a_wipe_of_no_type_change_nothing(kim):
    before = kim.get("/v1/memories")
    assert kim.post("/api/memories/bulk-delete", memory_ids=[]) == {"deleted": 0}
    assert kim.ok("DELETE", "/mem0/v1/batch/", {"memories": []})["deleted"] == 0
    kim.ok("PUT", "/mem0/v1/batch/", {"memories": []})
    assert kim.request("DELETE", "/api/memories/wipe?memory_type=").status_code == 400
    assert kim.request("DELETE", "/mem0/v1/memories/?user_id=kim&agent_id=").status_code == 400
    assert kim.get("/v1/memories") == before
