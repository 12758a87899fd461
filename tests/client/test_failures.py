"""Typed errors, and which of them are tried again."""

import pickle
from types import SimpleNamespace

import httpx
import pytest

from everken import Client
from everken.client import clients, errors
from tests.support.api import new_tenant

TEA = "I drink green tea every morning."
LOST = object()


class Network(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """Spoils the first requests: a response stands in for the server's, and LOST drops the server's own."""

    def __init__(self, *faults):
        self.faults, self.sent = list(faults), []

    def handle_request(self, request):
        self.sent.append(request)
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, httpx.Response):
            return httpx.Response(fault.status_code, headers=fault.headers, content=fault.content)
        with httpx.HTTPTransport() as real:
            response = real.handle_request(request)
            body = response.read()
        if fault is LOST:
            raise httpx.ReadTimeout("timed out")
        return httpx.Response(response.status_code, headers=response.headers, content=body)

    async def handle_async_request(self, request):
        return self.handle_request(request)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that a client asks for, which take no time."""
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr(clients, "time", SimpleNamespace(sleep=asked.append))
    monkeypatch.setattr(clients, "asyncio", SimpleNamespace(sleep=sleep))
    return asked


def refusal(status, code, **headers):
    return httpx.Response(status, json={"error": code, "message": "No."}, headers=headers)


def test_a_write_whose_reply_is_lost_lands_once_and_is_billed_once(connect, api):
    network = Network(LOST, httpx.Response(502, text="Bad gateway"), LOST)
    client = connect(api.backend.url, api.key, transport=network)
    assert client.remember(TEA, type="episodic").replayed
    assert not client.remember(TEA, type="episodic", session_id="next").replayed
    keys = [request.headers["idempotency-key"] for request in network.sent]
    assert keys[:4] == [keys[0]] * 4
    assert keys[4] != keys[0]
    api.backend.drain()
    assert sum(day.calls["remember"] for day in client.usage().days) == len(api.contents()) == 2


@pytest.mark.parametrize("status", [500, 502, 504])
def test_a_write_that_the_gateway_gave_up_on_is_repeated_under_its_key(connect, api, status):
    network = Network(refusal(status, "InternalError"))
    connect(api.backend.url, api.key, transport=network).remember(TEA)
    first, second = (request.headers["idempotency-key"] for request in network.sent)
    assert (first, api.contents()) == (second, [TEA])


def test_an_edit_and_a_forgetting_survive_a_lost_reply(connect, api):
    client = connect(api.backend.url, api.key, transport=Network(LOST, None, LOST))
    edited = client.update(api.remember(TEA)["id"], content="I drink coffee.")
    assert client.forget(edited.id).deleted
    assert api.contents() == []


def test_pauses_grow_and_the_last_failure_is_raised(connect, api, waits):
    client = connect(api.backend.url, api.key, transport=Network(*[LOST] * 4))
    with pytest.raises(errors.Unreachable, match=api.backend.url) as caught:
        client.stats()
    assert isinstance(caught.value.__cause__, httpx.ReadTimeout)
    assert len(waits) == 3
    assert waits == sorted(waits)


def test_a_rate_limit_is_waited_out(connect, api, waits):
    network = Network(refusal(429, "RateLimited", **{"Retry-After": "7"}))
    assert connect(api.backend.url, api.key, transport=network).stats().memories.total == 0
    assert waits == [7]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (refusal(429, "QuotaExceeded", **{"Retry-After": "5"}), errors.QuotaExceeded),
        (refusal(429, "RateLimited", **{"Retry-After": "3600"}), errors.RateLimited),
        (refusal(503, "BootstrapDisabled"), errors.ServerError),
        (refusal(502, "ModelFailure"), errors.ServerError),
        (httpx.Response(413, text="<h1>Too large</h1>"), errors.TooLarge),
        (httpx.Response(404, json={"error": {"code": 404}}), errors.NotFound),
        (httpx.Response(200, text="<h1>Welcome</h1>"), errors.ClientError),
    ],
)
def test_what_another_attempt_would_not_mend_is_raised_at_once(connect, api, waits, response, expected):
    with pytest.raises(errors.ClientError) as caught:
        connect(api.backend.url, api.key, transport=Network(response)).stats()
    assert (type(caught.value), caught.value.status, waits) == (expected, response.status_code, [])


def test_a_page_is_fetched_only_when_it_is_reached(connect, api):
    api.post("/v1/memories", items=[{"content": f"Note {n}", "type": "episodic"} for n in range(3)])
    network = Network(None, LOST)
    found = connect(api.backend.url, api.key, transport=network).memories(page_size=2)
    assert (next(found).content, next(found).content, len(network.sent)) == ("Note 2", "Note 1", 1)
    assert [memory.content for memory in found] == ["Note 0"]


def test_errors_carry_what_the_caller_can_act_on(connect, api, backend):
    def failure(kind, key, **fields):
        with pytest.raises(kind) as caught:
            connect(backend.url, key).remember(TEA, **fields)
        return pickle.loads(pickle.dumps(caught.value))

    invalid = failure(errors.InvalidRequest, api.key, tier="L9")
    assert invalid.issues[0].startswith("items.0.tier")
    assert (invalid.status, invalid.code, bool(invalid.request_id)) == (400, "InvalidRequest", True)
    assert (
        failure(errors.Forbidden, api.with_new_key(scopes=["stats:read"]).key).required_scope
        == "memories:write"
    )
    free = new_tenant(backend, plan_id="free", personal=True)
    assert failure(errors.Forbidden, free.key).required_tier == "awakened"
    assert "EVERKEN_KEY" in str(failure(errors.Unauthorized, ""))


def test_an_unusable_url_or_key_is_refused_before_any_call():
    with pytest.raises(errors.InvalidRequest, match="http://"):
        Client("127.0.0.1:8787", "evk_a_b")
    with pytest.raises(errors.Unauthorized):
        Client("http://127.0.0.1:8787", "“evk_a_b”")
