"""What is particular to serving behind API Gateway: its keys, its own errors, CORS and secrets."""

import json

import pytest

from everken.domain.memory import new_id
from everken.domain.plans import Plan
from everken.engine.tenants import update_tenant
from everken.serverless.gateway_keys import PROPAGATION, refused_key, shared_key, usage_plan_of
from tests.models.scripted import Scripted, facts
from tests.serverless.runtime import authorised_post
from tests.support.api import new_tenant
from tests.support.serving import served, serving


def deployed_with(backend, **parameters):
    return served(backend.new_gateway(**parameters)[0])


def verdict(backend, key):
    return backend.gateway.verdict(backend.gateway.event("GET", "/v1/stats", [("x-api-key", key)]))


def test_a_tenant_comes_under_its_plans_usage_plan_and_is_served_meanwhile(backend):
    api, shared = new_tenant(backend, plan_id="free"), shared_key(backend.template.names["Api"])

    def gateway_key():
        assert api.request("GET", "/v1/stats").status_code == 200
        return verdict(backend, api.key)["usageIdentifierKey"]

    for plan in ("free", "awakened"):
        update_tenant(backend.engine, api.tenant_id, plan_id=plan)
        assert gateway_key() == shared
        assert backend.functions.invoke("GatewayKeys", {})["made"]
        assert gateway_key() == shared
        backend.clock.advance(seconds=PROPAGATION / 1000)
        assert backend.usage_plans_with(gateway_key()) == [plan]
    assert backend.functions.invoke("GatewayKeys", {}) == {"made": 0}
    keys = backend.emulator.client("apigateway").get_api_keys(limit=500)["items"]
    assert [key["description"] for key in keys].count(api.tenant_id) == 1


@pytest.mark.parametrize(("rate", "tier"), [(1, "free"), (20, "free"), (21, "awakened"), (None, "unlimited")])
def test_an_operators_plan_gets_the_slowest_usage_plan_that_allows_its_rate(rate, tier):
    assert usage_plan_of(Plan(id="own", calls_per_second=rate)) == tier


def test_strangers_share_a_throttle_and_a_verdict_holds_no_secret(api, backend):
    assert verdict(backend, "x")["usageIdentifierKey"] == refused_key(backend.template.names["Api"])
    assert '"secret_hash":""' in verdict(backend, api.key)["context"]["caller"]


def test_a_function_called_without_the_authorizer_refuses_even_a_good_key(api, backend):
    event = backend.gateway.event("GET", "/v1/memories", [("x-api-key", api.key)])
    assert backend.functions.invoke("Memories", event)["statusCode"] == 401


def test_the_gateways_own_errors_read_like_ours(api, backend):
    missing = api.request("GET", "/nothing")
    large = api.request("POST", "/v1/import", content=b"x" * 4_900_000)
    assert [(each.status_code, each.json()["error"]) for each in (missing, large)] == [
        (404, "NotFound"),
        (413, "TooLarge"),
    ]
    assert api.request("POST", "/v1/import", content=b"x" * 4_600_000).status_code == 400


@pytest.mark.parametrize("stage", ["/live", ""], ids=["the gateway's address", "a custom domain"])
def test_a_paging_link_leads_back_through_the_stage_that_was_called(api, backend, stage):
    headers = [("x-api-key", api.key), ("host", "api.example")]
    event = backend.gateway.event("GET", "/mem0/v1/entities/", headers, b"page=2")
    event["requestContext"]["path"] = stage + event["path"]
    assert backend.gateway.authorize(event)
    page = json.loads(backend.functions.invoke("Mem0", event)["body"])
    assert page["previous"] == f"https://api.example{stage}/mem0/v1/entities/?page=1"


def test_a_browser_may_call_only_from_an_allowed_origin(api, backend):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    with deployed_with(backend, AllowedOrigins="https://a.example, https://b.example") as (_, http):
        allowed = http.options("/v1/recall", headers=asking | {"Origin": "https://b.example"})
        other = http.options("/v1/recall", headers=asking | {"Origin": "https://c.example"})
    closed = api.request("GET", "/v1/stats", headers={"Origin": "https://b.example"})
    origins = [each.headers.get("Access-Control-Allow-Origin") for each in (allowed, other, closed)]
    assert (allowed.status_code, origins) == (200, ["https://b.example", None, None])


def test_a_missing_secret_is_a_problem_and_keys_still_work(api, backend):
    missing = backend.template.names["SessionSecret"].replace("session", "missing")
    with deployed_with(backend, SessionSecret=missing, ModelKeyArn=missing) as (_, http):
        problems = " ".join(http.get("/v1/health").json()["problems"])
        statuses = [
            http.get("/v1/stats", headers={"X-API-Key": each.key}).status_code for each in (api, api.session)
        ]
    assert ("session secret" in problems, "ModelKeyArn" in problems, statuses) == (True, True, [200, 401])


def test_the_model_is_called_with_the_key_in_its_secret(api, backend, embedder):
    secret = backend.emulator.client("secretsmanager").create_secret(Name="model", SecretString="model-key\n")
    turn = {"userMessage": "Got a puppy. He is called Rex.", "assistantResponse": "Noted."}
    backend.drain()
    with serving(model := Scripted(embedder)) as url:
        model.will(facts("My puppy is called Rex"))
        _, functions = backend.new_gateway(Model="tiny", ModelUrl=f"{url}/v1", ModelKeyArn=secret["ARN"])
        functions.invoke("Turns", authorised_post(backend, api.key, "/v1/turns", turn))
        backend.sources.relay()
        functions.invoke("Extract", {"Records": (records := backend.sources.receive("ExtractQueue"))})
        backend.sources.delete("ExtractQueue", records)
    assert "My puppy is called Rex" in api.contents()
    assert [headers["authorization"] for headers in model.headers] == ["Bearer model-key"]


def test_the_log_names_the_route_and_the_tenant_but_no_text_or_user(api, backend):
    secret = new_id()
    api.user(secret).remember(f"Parcel {secret} is late")
    api.request("GET", f"/v1/entities/{secret}", params={"userId": secret})
    logged = backend.logs.getvalue()
    assert secret not in logged
    assert api.key not in logged
    assert f'"route":"/v1/entities/{{proxy+}}","status":404,"tenant":"{api.tenant_id}"' in logged
