"""Requests generated from each dialect's schema never crash it, and the replies fit that schema."""

import re

import jsonschema
import pytest
import schemathesis
from hypothesis import given
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from everken.api.tools.catalogue import TOOLS
from tests.isolation.owner import new_owner
from tests.isolation.suite import OWNER, ROUTES, filled, samples
from tests.support.tools import Tools

CHECKS = [not_a_server_error, response_schema_conformance, content_type_conformance]
DOCUMENTED = [
    route
    for route in ROUTES
    if route.path.startswith(("/v1/", "/api/", "/mem0/"))
    # To its schema an import is any string. `test_parsers.py` sends it changed exports.
    and not route.path.startswith(("/api/consciousness/", "/mem0/v1/entities/{", "/v1/import"))
]
REAL = {
    **dict.fromkeys(("memory_id", "memory_ids", "factId", "supersedes", "forceFull"), "{uuid}"),
    **dict.fromkeys(("userId", "user_id"), OWNER),
    "tensionId": "{tension}",
    "timezone": "Pacific/Apia",
    "query": "which bird do I keep",
}
"""Values that no generator would hit on, without which few requests get past the first check."""


@pytest.fixture(scope="module")
def schema(running_backend):
    document = running_backend.http.get("/openapi.json").json()
    for methods in document["paths"].values():
        for operation in methods.values():
            # With a random X-Org-ID, no request would get past authentication.
            operation["parameters"] = [it for it in operation.get("parameters", ()) if it["in"] != "header"]
            operation.pop("security", None)
    for name, tool in TOOLS.items():
        body = {"required": True, "content": {"application/json": {"schema": tool.listing()["inputSchema"]}}}
        document["paths"][f"/{name}"] = {"post": {"requestBody": body, "responses": {}}}
    return schemathesis.openapi.from_dict(document)


def cases_of(operation):
    """Two in three fit the schema."""
    valid = operation.as_strategy()
    if not (operation.body or operation.query):
        return valid
    invalid = operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)
    return st.sampled_from([valid, valid, invalid]).flatmap(lambda cases: cases)


def made_real(value, ids, name=None):
    if isinstance(value, dict):
        return {key: made_real(each, ids, key) for key, each in value.items()}
    if isinstance(value, list):
        return [made_real(each, ids, name) for each in value]
    return filled(REAL[name], ids) if name in REAL and isinstance(value, str) else value


def real_path_parameters(route, ids):
    pattern = re.sub(r"\{(\w+)(?::text)?\}", r"(?P<\1>[^/?]+)", route.path)
    return re.match(pattern, filled(samples()[route.name].url or route.path, ids)).groupdict()


@pytest.mark.parametrize("route", DOCUMENTED, ids=lambda route: route.name)
def test_generated_requests_get_documented_replies(schema, backend, seeded, route):
    owner = new_owner(backend)
    api = owner.tenant.user(OWNER)
    credentials = [api.session.key] if route.right == "session" else [api.key, api.session.key]
    operation = schema[route.path.replace(":text", "")][route.method]

    @seeded(5)
    @given(cases_of(operation), st.sampled_from(credentials), st.sampled_from([True, True, False]))
    def check(case, credential, is_real):
        headers = {"Authorization": f"Bearer {credential}"}
        if is_real:
            headers |= api.headers
            case.path_parameters = real_path_parameters(route, owner.ids)
            case.query, case.body = made_real(case.query, owner.ids), made_real(case.body, owner.ids)
        case.call_and_validate(base_url=backend.url, headers=headers, checks=CHECKS, timeout=120)

    check()
    backend.drain()
    assert api.session.get("/v1/jobs", status="failed")["jobs"] == []


@pytest.mark.parametrize("name", TOOLS)
def test_generated_arguments_get_a_documented_result_or_advice(schema, backend, seeded, name):
    owner = new_owner(backend)
    api = owner.tenant.user(OWNER)
    output = jsonschema.Draft202012Validator(TOOLS[name].listing()["outputSchema"])

    @seeded(10)
    @given(cases_of(schema[f"/{name}"]["POST"]), st.sampled_from([api, api.session]), st.booleans())
    def check(case, caller, is_random):
        arguments = case.body if isinstance(case.body, dict) else {}
        response = Tools(caller).send(name, arguments if is_random else made_real(arguments, owner.ids))
        result = response.json()["result"]
        if result["isError"]:
            assert "no fault of this call" not in result["content"][0]["text"]
        else:
            output.validate(result["structuredContent"])

    check()
