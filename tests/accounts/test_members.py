"""Sign-up, organisations and their members."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from everken.bootstrap import build_engine
from everken.domain.errors import InvalidRequest, NotFound
from everken.engine.access import authenticate
from everken.engine.accounts import account_id_of
from everken.engine.members import add_member, list_members, remove_member
from everken.engine.tenants import delete_tenant, list_tenants, update_tenant
from everken.settings import read_settings
from tests.support.api import new_tenant
from tests.support.commands import answer


def within(client, organisation):
    return client.with_headers({"X-Org-ID": organisation.tenant_id})


def status(client):
    return client.request("GET", "/v1/memories").status_code


def key_of(session, **request):
    return replace(session, key=session.post("/v1/keys", name="mine", **request)["key"])


def test_a_first_session_makes_one_free_personal_tenant_even_in_a_race(service, backend, subject):
    before, person = len(list_tenants(backend.engine)), service.person(subject)
    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(lambda _: person.get("/v1/account"), range(8))
    assert others == [first] * 7
    assert (first["tenant"]["plan"], first["organizations"]) == ("free", [])
    assert len(list_tenants(backend.engine)) == before + 1
    gated = person.request("POST", "/v1/memories", {"items": [{"content": "I live in Oslo."}]})
    assert gated.json()["requiredTier"] == "awakened"


def test_people_do_not_share_memories_and_issuers_do_not_share_people(service, subject):
    service.person(subject).turn("I live in Oslo.")
    assert service.person(subject).contents() == ["I live in Oslo."]
    assert service.person(subject.upper()).contents() == []
    assert account_id_of("https://a.example", subject) != account_id_of("https://b.example", subject)


def test_with_sign_up_off_only_those_an_operator_added_get_in(closed, provider, backend, api, subject):
    before = len(list_tenants(backend.engine))
    refusal = closed.person(subject).request("GET", "/v1/account")
    assert (refusal.status_code, refusal.json()["error"]) == (503, "BootstrapDisabled")
    assert subject in refusal.json()["message"]
    assert len(list_tenants(backend.engine)) == before
    account = add_member(backend.engine, api.tenant_id, subject, provider.issuer)
    assert closed.person(subject).get("/v1/account") == {
        "accountId": account.id,
        "tenant": {"id": account.tenant_id, "name": "Personal", "plan": "free"},
        "organizations": [{"id": api.tenant_id, "name": "test"}],
    }


@pytest.mark.parametrize("credential", [lambda session: session, key_of], ids=["session", "key"])
def test_a_member_acts_in_the_organisation_until_removed(service, provider, api, subject, credential):
    engine, person = api.backend.engine, credential(service.person(subject))
    member = within(person, api)
    assert status(member) == 404
    account = add_member(engine, api.tenant_id, subject, provider.issuer)
    member.remember("We deploy on Tuesdays.")
    assert (api.contents(), person.contents()) == (["We deploy on Tuesdays."], [])
    seen = member.get("/v1/account")
    assert (seen["accountId"], seen["tenant"]["id"]) == (account.id, api.tenant_id)
    assert [each["id"] for each in seen["organizations"]] == [api.tenant_id]
    remove_member(engine, api.tenant_id, subject, provider.issuer)
    assert (status(member), status(person)) == (404, 200)


def test_a_key_keeps_its_scopes_and_a_bound_one_sees_no_organisation(service, provider, api, subject):
    add_member(api.backend.engine, api.tenant_id, subject, provider.issuer)
    narrow = within(key_of(service.person(subject), scopes=["stats:read"]), api)
    assert (status(narrow), narrow.get("/v1/account")["tenant"]["id"]) == (403, api.tenant_id)
    bound = key_of(service.person(subject), userId="ada")
    seen = bound.get("/v1/account")
    assert (seen["accountId"], seen["organizations"], status(within(bound, api))) == (None, [], 404)


def test_an_organisations_key_has_no_account_and_reaches_no_other(api, backend):
    tenant = {"id": api.tenant_id, "name": "test", "plan": "unlimited"}
    assert api.get("/v1/account") == {"accountId": None, "tenant": tenant, "organizations": []}
    assert (status(within(api, api)), status(within(api, new_tenant(backend)))) == (200, 404)
    assert backend.http.get("/v1/account").status_code == 401


def test_a_personal_tenant_joins_with_no_identity_provider(api, backend):
    person = new_tenant(backend, personal=True)
    for _ in range(2):
        account = add_member(backend.engine, api.tenant_id, person.tenant_id, None)
    assert (account.organisations, status(within(person, api))) == ((api.tenant_id,), 200)
    assert list_members(backend.engine, api.tenant_id) == [account]
    remove_member(backend.engine, api.tenant_id, account.id, None)
    assert status(within(person, api)) == 404


def test_suspending_or_deleting_either_tenant_stops_the_member(service, provider, api, subject):
    engine, member = api.backend.engine, within(service.person(subject), api)
    account = add_member(engine, api.tenant_id, subject, provider.issuer)
    for tenant_id in (account.tenant_id, api.tenant_id):
        update_tenant(engine, tenant_id, suspended=True)
        assert status(member) == 403
        update_tenant(engine, tenant_id, suspended=False)
    delete_tenant(engine, api.tenant_id)
    assert (status(member), service.person(subject).get("/v1/account")["organizations"]) == (404, [])


def test_a_deleted_person_stays_out_until_added_and_then_starts_afresh(service, provider, api, subject):
    engine, person, other = api.backend.engine, service.person(subject), new_tenant(api.backend)
    account = add_member(engine, api.tenant_id, subject, provider.issuer)
    person.turn("I live in Oslo.")
    delete_tenant(engine, account.tenant_id)
    assert (status(person), list_members(engine, api.tenant_id)) == (401, [])
    add_member(engine, other.tenant_id, subject, provider.issuer)
    assert (person.contents(), status(within(person, other)), status(within(person, api))) == ([], 200, 404)


def test_an_operators_slip_is_refused_and_creates_nothing(api, backend, subject):
    engine, personal = backend.engine, new_tenant(backend, personal=True)
    before = list_members(engine)
    for error, change, organisation, member, issuer in [
        (NotFound, add_member, "tnt_missing", subject, "https://id.example"),
        (NotFound, add_member, api.tenant_id, "acc_missing", "https://id.example"),
        (NotFound, remove_member, api.tenant_id, subject, "https://id.example"),
        (InvalidRequest, add_member, personal.tenant_id, subject, "https://id.example"),
        (InvalidRequest, add_member, api.tenant_id, api.tenant_id, None),
        (InvalidRequest, add_member, api.tenant_id, subject, None),
        (InvalidRequest, add_member, api.tenant_id, "", "https://id.example"),
    ]:
        with pytest.raises(error):
            change(engine, organisation, member, issuer)
    assert list_members(engine) == before


def test_the_commands_and_settings_admit_a_person(provider, subject, tmp_path, monkeypatch):
    monkeypatch.setenv("EVERKEN_HOME", str(tmp_path))
    monkeypatch.setenv("EVERKEN_OIDC_ISSUER", provider.issuer)
    monkeypatch.setenv("EVERKEN_OIDC_CLIENT_ID", "web")
    organisation = answer("tenants", "create", "Acme")["tenantId"]
    added = answer("members", "add", organisation, subject)
    assert answer("members", "list", organisation) == [added]
    engine = build_engine(read_settings()[0])
    caller = authenticate(engine, provider.sign_in(subject, "web"), organisation)
    engine.store.close()
    assert (caller.account_id, caller.tenant.name, engine.signup) == (added["accountId"], "Acme", False)
    answer("members", "remove", organisation, subject)
    assert (answer("members", "list", organisation), len(answer("members", "list"))) == ([], 1)


@pytest.mark.parametrize(
    ("issuer", "client_id", "cause"),
    [("http://id.example", "web", "https"), ("https://id.example", "", "EVERKEN_OIDC_CLIENT_ID")],
)
def test_an_unsafe_provider_is_a_problem_and_stays_off(monkeypatch, issuer, client_id, cause):
    monkeypatch.setenv("EVERKEN_OIDC_ISSUER", issuer)
    monkeypatch.setenv("EVERKEN_OIDC_CLIENT_ID", client_id)
    settings, (problem,) = read_settings()
    assert settings.oidc_issuer is None
    assert cause in problem
