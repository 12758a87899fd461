"""In every dialect, input past a limit is refused by name, and what is no JSON or no text does no harm."""

import json

import pytest

from tests.fuzz.capped import succeeded
from tests.support.tools import message

ID = "00000000-0000-0000-0000-000000000000"
ADD, SEARCH = "POST /mem0/v3/memories/add/", "POST /mem0/v3/memories/search/"
HOLE = "<>"

LONG = b'"' + b"a " * 2_400_000 + b'"'
ZEROS = b"[" + b"0," * 2_400_000 + b"0]"
NAMES = b"[" + b'"a",' * 1_200_000 + b'"a"]'
OBJECTS = b"[" + b'{"a":1},' * 600_000 + b"{}]"
KEYS = b"{" + b",".join(b'"%x":0' % number for number in range(480_000)) + b"}"
DEEP = b'{"NOT":' * 9 + b"{}" + b"}" * 9


def item(**fields):
    return {"items": [{"content": "x"} | fields]}


def text_of(length):
    return b'"' + b"a" * length + b'"'


PAST = [
    # A route, a body with a hole, what fills the hole, and what the refusal must say.
    ("POST /v1/memories", item(content=HOLE), LONG, "50,000"),
    ("POST /v1/memories", {"items": HOLE}, OBJECTS, "100"),
    ("POST /v1/memories", {"items": [HOLE]}, KEYS, "100"),
    ("POST /v1/memories", item(entities=HOLE), ZEROS, "100"),
    ("POST /v1/memories", item(domains=HOLE), NAMES, "100"),
    ("POST /v1/memories", item(metadata=HOLE), KEYS, "8,192"),
    ("POST /v1/memories", item(topicKey=HOLE), LONG, "256"),
    ("POST /v1/memories", item(timezone=HOLE), LONG, "time zone"),
    (f"PATCH /v1/memories/{ID}", {"domains": HOLE}, ZEROS, "100"),
    ("POST /v1/turns", {"userMessage": HOLE}, LONG, "200,000"),
    ("POST /v1/turns", {"userMessage": "x", "assistantResponse": HOLE}, LONG, "200,000"),
    ("POST /v1/context", {"userMessage": HOLE}, LONG, "200,000"),
    ("POST /v1/context", {"forceFull": HOLE}, ZEROS, "100"),
    ("POST /v1/context", {"transcript": HOLE}, ZEROS, "string"),
    ("POST /v1/recall", {"query": HOLE}, LONG, "10,000"),
    ("POST /v1/recall", {"query": "x", "userId": HOLE}, LONG, "256"),
    ("POST /v1/recall", {"query": "x", "domain": HOLE}, ZEROS, "100"),
    ("POST /v1/recall", {"query": "x", "where": HOLE}, KEYS, "100 conditions"),
    ("POST /v1/recall", {"query": "x", "where": {"a": {"in": HOLE}}}, ZEROS, "1,000"),
    ("POST /v1/tensions", {"claimA": HOLE, "claimB": "b", "actionableQuestion": "?"}, LONG, "2,000"),
    ("POST /v1/self-model/outcome", {"domain": "a", "success": True, "strategy": HOLE}, LONG, "2,000"),
    ("POST /api/remember", {"content": HOLE}, text_of(50_001), "50,000"),
    ("POST /api/remember", {"content": "x", "agent_slug": HOLE}, text_of(257), "256"),
    ("POST /api/memories/pin", {"content": HOLE}, LONG, "50,000"),
    ("POST /api/recall", {"query": HOLE}, text_of(10_001), "10,000"),
    ("POST /api/recall", {"query": "x", "limit": HOLE}, b"1001", "1,000"),
    ("POST /api/memories/bulk-delete", {"memory_ids": HOLE}, ZEROS, "500"),
    (ADD, {"messages": HOLE}, text_of(200_001), "200,000"),
    (ADD, {"messages": HOLE}, OBJECTS, "1,000"),
    (ADD, {"messages": [{"role": "user", "content": HOLE}]}, OBJECTS, "100"),
    (ADD, {"messages": "x", "categories": HOLE}, ZEROS, "100"),
    (ADD, {"messages": "x", "filters": HOLE}, KEYS, "100"),
    (ADD, {"messages": "x", "metadata": HOLE}, KEYS, "8,192"),
    (ADD, {"messages": "x", "metadata": HOLE}, DEEP, "8 levels"),
    (SEARCH, {"query": HOLE}, LONG, "10,000"),
    (SEARCH, {"query": "x", "top_k": HOLE}, b"1001", "1000"),
    (SEARCH, {"query": "x", "categories": HOLE}, ZEROS, "100"),
    (SEARCH, {"query": "x", "filters": HOLE}, DEEP, "8 levels"),
    (SEARCH, {"query": "x", "filters": {"metadata": {"OR": HOLE}}}, OBJECTS, "100 conditions"),
    ("PUT /mem0/v1/batch/", {"memories": HOLE}, OBJECTS, "500"),
    ("DELETE /mem0/v1/batch/", {"memories": HOLE}, ZEROS, "500"),
    ("memory_remember", {"content": HOLE}, LONG, "50,000"),
    ("memory_remember", {"content": "x", "relatedEntities": HOLE}, ZEROS, "100"),
    ("memory_remember", HOLE, KEYS, "100"),
    ("memory_recall", {"query": HOLE}, text_of(10_001), "10,000"),
    ("memory_recall", {"query": "x", "limit": HOLE}, b"1001", "1,000"),
    ("memory_recall", {"query": "x", "kinds": HOLE}, NAMES, "100"),
    ("memory_context", {"userMessage": HOLE}, text_of(200_001), "200,000"),
]
HOLES = [
    ("POST /v1/memories", item(content=HOLE)),
    ("POST /v1/memories", item(metadata={"a": HOLE})),
    ("POST /v1/memories", item(observedAt=HOLE)),
    ("POST /v1/memories", item(confidence=HOLE)),
    ("POST /v1/memories", item(timezone=HOLE)),
    ("POST /v1/memories", item(supersedes=HOLE)),
    ("POST /v1/memories", item(content="y") | {"userId": HOLE}),
    ("POST /v1/context", {"maxTokens": HOLE, "maxItems": HOLE}),
    ("POST /v1/context", {"transcript": HOLE, "forceFull": [HOLE]}),
    ("POST /v1/recall", {"query": "x", "where": {"a": {"gt": HOLE}}}),
    ("POST /v1/recall", {"query": "x", "where": {"a": HOLE}}),
    ("POST /v1/recall", {"query": "x", "where": {"a": {"in": [HOLE]}}}),
    ("POST /v1/recall", {"query": "x", "where": HOLE}),
    ("POST /v1/recall", {"query": "x", "entity": HOLE, "agentId": HOLE, "domain": HOLE}),
    ("POST /v1/import", HOLE),
    ("POST /api/remember", {"content": HOLE}),
    ("POST /api/recall", {"query": "x", "limit": HOLE}),
    ("POST /api/recall", {"query": "x", "agent_slug": HOLE}),
    (ADD, {"messages": HOLE}),
    (ADD, {"messages": "I keep bees", "timestamp": HOLE}),
    (ADD, {"messages": "I keep bees", "expiration_date": HOLE}),
    (SEARCH, {"query": "x", "filters": {"created_at": HOLE}}),
    (SEARCH, {"query": "x", "metadata": {"a": HOLE}}),
    ("memory_remember", {"content": HOLE}),
    ("memory_remember", {"content": "x", "idempotencyKey": HOLE}),
    ("memory_recall", {"query": "x", "limit": HOLE}),
    ("memory_review", {"cursor": HOLE}),
    ("memory_forget", {"factId": HOLE}),
]
ODD = {
    "nested": b"[" * 900 + b"]" * 900,
    "bottomless": b'{"a":' * 800_000,
    "64 bits": b"18446744073709551616",
    "400 digits": b"9" * 400,
    "a million digits": b"9" * 1_000_000,
    "infinite": b"1e999",
    "not a number": b"NaN",
    "lone surrogate": b'"a\\ud800"',
    "lone surrogate as a key": b'{"\\udc00": 1}',
    "NUL": b'"a\\u0000b"',
    "not UTF-8": b'"\xff"',
}


def send_filled(capped, route, body, filling):
    if route.startswith("memory_"):
        route, body = "POST /mcp", message("tools/call", name=route, arguments=body)
    return capped.send(route, json.dumps(body).encode().replace(json.dumps(HOLE).encode(), filling))


@pytest.fixture(autouse=True)
def _tight_caps(capped):
    capped.allow(seconds=3, megabytes=400)


@pytest.mark.parametrize(("route", "body", "filling", "limit"), PAST, ids=[each[0] for each in PAST])
def test_input_past_a_limit_is_refused_by_name(capped, route, body, filling, limit):
    response = send_filled(capped, route, body, filling)
    assert response.status_code == (200 if route.startswith("memory_") else 400)
    assert not succeeded(response)
    assert len(response.content) < 2_000
    assert limit in response.text


@pytest.mark.parametrize("route", ["POST /v1/import", "POST /api/remember", ADD, "POST /mcp"])
def test_a_body_past_the_limit_is_refused_whole_or_in_chunks(capped, route):
    for body in (b" " * 5_000_001, iter([b" " * 1_000] * 6_000)):
        response = capped.send(route, body)
        assert response.status_code == 413
        assert "5 MB" in response.text


@pytest.mark.parametrize("odd", ODD)
def test_an_odd_value_is_taken_or_refused_wherever_it_stands(capped, odd):
    for route, body in HOLES:
        response = send_filled(capped, route, body, ODD[odd])
        assert response.status_code < 500 and "no fault of this call" not in response.text, (route, body)
    assert capped.send("GET /v1/memories").is_success
    assert capped.send("GET /v1/export").is_success
