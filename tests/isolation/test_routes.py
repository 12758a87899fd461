"""Generated from the route table, so that a new route cannot miss them."""

from dataclasses import replace

import pytest

from everken.domain.tenancy import ALL_SCOPES
from everken.providers.sessions import SignedSessions
from tests.isolation.suite import OWNER, PRIVATE, ROUTES, filled, samples

GUARDED = [route for route in ROUTES if route.name in samples() and not samples()[route.name].keyless]


def routes(chosen):
    return pytest.mark.parametrize("route", list(chosen), ids=lambda route: route.name)


def send(api, route, owner):
    sample = samples()[route.name]
    url, body = filled(sample.url or route.path, owner.ids), filled(sample.json, owner.ids)
    return api.request(route.method, url, body, content=sample.content, headers=sample.headers)


def kept_out(api, route, owner):
    """Sends the request, and checks that it neither saw nor changed what the owner has."""
    before = owner.state()
    response = send(api, route, owner)
    assert response.status_code < 500, response.text
    assert PRIVATE not in response.text
    assert owner.state() == before
    return response.status_code


def test_every_route_has_a_sample():
    unguarded = [
        route for route in ROUTES if route.path.startswith("/console") and route.method in ("GET", "HEAD")
    ]
    assert [route.name for route in ROUTES if route.name not in samples() and route not in unguarded] == []


@routes(GUARDED)
def test_the_sample_works_for_the_owner(route, fresh_owner):
    response = send(fresh_owner.tenant.session.user(OWNER), route, fresh_owner)
    assert response.is_success, response.text


@routes(GUARDED)
def test_a_missing_wrong_or_expired_credential_is_refused(route, owner, backend):
    engine, tenant = backend.engine, owner.tenant
    expired = engine.sessions.issue(tenant.tenant_id, engine.clock() - 86_400_000)
    forged = tenant.session.key.rsplit(".", 1)[0] + ".AAAA"
    foreign = SignedSessions(lambda: "another installation's secret key").issue(
        tenant.tenant_id, engine.clock()
    )
    for credential in ("x", tenant.key + "z", expired, forged, foreign):
        response = send(replace(tenant, key=credential).user(OWNER), route, owner)
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert send(tenant.with_headers({"Authorization": ""}), route, owner).status_code == 401


@routes(GUARDED)
def test_another_tenant_sees_and_changes_nothing(route, owner, api):
    for stranger in (api.session, api.session.user(OWNER)):
        status = kept_out(stranger, route, owner)
        assert status == 404 or not samples()[route.name].by_id


@routes(GUARDED)
def test_a_non_member_cannot_select_the_organisation(route, owner, api):
    intruder = api.session.user(OWNER).with_headers({"X-Org-ID": owner.tenant.tenant_id})
    assert kept_out(intruder, route, owner) == 404


@routes(GUARDED)
def test_a_key_bound_to_another_user_sees_and_changes_nothing(route, owner):
    sample = samples()[route.name]
    bound = owner.tenant.with_new_key(userId="lee", scopes=list(ALL_SCOPES))
    status = kept_out(bound, route, owner)
    if sample.whole_tenant:
        assert status == 403
    elif sample.by_id:
        assert status in (403, 404)
    kept_out(bound.user(OWNER), route, owner)
    kept_out(bound.with_headers({"X-Also-From": OWNER}), route, owner)
    kept_out(bound.user("*"), route, owner)


@routes(route for route in GUARDED if not samples()[route.name].whole_tenant)
def test_naming_another_user_keeps_a_call_in_that_space(route, owner):
    status = kept_out(owner.tenant.user("lee"), route, owner)
    assert status in (400, 404) or not samples()[route.name].by_id


@routes(route for route in GUARDED if route.right)
def test_a_key_without_the_right_is_refused(route, owner):
    others = owner.tenant.with_new_key(scopes=[scope for scope in ALL_SCOPES if scope != route.right])
    response = send(others.user(OWNER), route, owner)
    assert response.status_code == 403
    assert route.right in response.text
