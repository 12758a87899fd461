"""Which tokens are sessions, and how the provider is treated."""

import base64
import hmac
import json
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from everken.providers.oidc import PAUSE_SECONDS, REFRESH_SECONDS, STALE_SECONDS
from tests.support.identity import CLIENT_ID

DISCOVERY = "/.well-known/openid-configuration"


def status(service, token):
    return service.holding(token).request("GET", "/v1/account").status_code


def by_hand(header, claims, sign):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    signed = b".".join(encoded(json.dumps(part).encode()) for part in (header, claims))
    return (signed + b"." + encoded(sign(signed))).decode()


def test_a_browser_is_told_where_to_sign_in_and_the_token_it_gets_is_a_session(service, provider, subject):
    assert service.backend.http.get("/v1/sign-in").json() == {
        "oidc": {
            "issuer": provider.issuer,
            "clientId": CLIENT_ID,
            "authorizationEndpoint": f"{provider.issuer}/oauth2/authorize",
            "tokenEndpoint": f"{provider.issuer}/oauth2/token",
        }
    }
    assert service.holding(provider.sign_in(subject)).get("/v1/keys")["keys"] == []


def test_without_a_provider_there_is_no_sign_in_and_its_tokens_are_refused(backend, provider, subject):
    assert backend.http.get("/v1/sign-in").json() == {"oidc": None}
    reply = backend.http.get("/v1/account", headers={"Authorization": f"Bearer {provider.token(subject)}"})
    assert (reply.status_code, provider.asked) == (401, [])


def test_an_audience_alone_takes_tokens_but_offers_no_sign_in(service, provider, subject):
    service.reset(audience="https://memory.example", client_id=None)
    assert status(service, provider.token(subject, aud=["https://memory.example", "profile"])) == 200
    assert status(service, provider.token(subject)) == 401
    assert service.backend.http.get("/v1/sign-in").json() == {"oidc": None}


def test_an_operators_login_works_beside_the_provider_and_never_calls_it(service, provider, api):
    token = service.sessions.issue(api.tenant_id, int(time.time() * 1000))
    assert service.holding(token).get("/v1/account")["tenant"]["id"] == api.tenant_id
    assert provider.asked == []


@pytest.mark.parametrize(
    "changes",
    [
        {"exp": 1_000},
        {"exp": None},
        {"nbf": 4_000_000_000},
        {"iss": "http://127.0.0.1/another"},
        {"iss": "everken", "aud": "everken"},
        {"iss": None},
        {"aud": "another-app"},
        {"aud": None},
        {"sub": None},
        {"sub": ""},
    ],
    ids=str,
)
def test_a_well_signed_token_with_a_wrong_claim_is_refused(service, provider, subject, changes):
    assert status(service, provider.token(subject)) == 200
    assert status(service, provider.token(subject, **changes)) == 401


@pytest.mark.parametrize("issuer", [{}, {"iss": "everken", "aud": "everken"}], ids=["theirs", "ours"])
def test_unsigned_tokens_and_those_keyed_with_the_public_key_are_refused(service, provider, api, issuer):
    claims, kid = provider.claims(api.tenant_id, **issuer), provider.key.thumbprint()
    unsigned = by_hand({"alg": "none", "kid": kid}, claims, lambda _: b"")
    public = provider.key.as_pem(is_private=False)
    keyed = by_hand({"alg": "HS256", "kid": kid}, claims, lambda data: hmac.digest(public, data, "sha256"))
    assert (status(service, unsigned), status(service, keyed), provider.asked) == (401, 401, [])


def test_a_token_signed_with_another_key_is_refused(service, provider, subject):
    other = jwt.Key.load(rsa.generate_private_key(65537, 2048), "RS256")
    token = jwt.encode(provider.claims(subject), other, "RS256", {"kid": provider.key.thumbprint()})
    assert status(service, token) == 401


@pytest.mark.parametrize(
    "header", [{"alg": ["RS256"]}, {"alg": "RS256", "kid": {}}, {"alg": "ES256"}, {}, []]
)
def test_a_malformed_token_is_refused(service, provider, subject, header):
    assert status(service, by_hand(header, provider.claims(subject), lambda _: b"x")) == 401


def test_a_pool_shaped_like_cognitos_works_with_id_tokens_only(service, provider, subject):
    issuer = f"{provider.issuer}/us-east-1_Pool"
    second = jwt.algorithms.ECAlgorithm.to_jwk(ec.generate_private_key(ec.SECP256R1()).public_key(), True)
    provider.instead["/us-east-1_Pool" + DISCOVERY] = {"issuer": issuer, "jwks_uri": f"{issuer}/jwks.json"}
    provider.instead["/us-east-1_Pool/jwks.json"] = {
        "keys": [second | {"kid": "access"}, provider.key.as_dict() | {"alg": "RS256", "use": "sig"}]
    }
    service.reset(issuer)
    common = {"iss": issuer, "iat": int(time.time()) + 2, "cognito:username": "ada"}
    assert status(service, provider.token(subject, token_use="id", at_hash="x", **common)) == 200
    access = provider.token(subject, token_use="access", aud=None, client_id=CLIENT_ID, **common)
    assert status(service, access) == 401
    assert status(service, provider.token(subject, headers={}, **common)) == 401


def test_many_unknown_key_ids_cause_one_fetch(service, provider, subject):
    tokens = [provider.token(subject, headers={"kid": str(number)}) for number in range(24)]
    for rounds in (1, 2):
        with ThreadPoolExecutor(8) as pool:
            assert set(pool.map(lambda token: status(service, token), tokens)) == {401}
        assert provider.asked.count("/jwks") == rounds
        service.seconds += PAUSE_SECONDS


def test_a_new_key_is_picked_up_and_a_withdrawn_one_dropped(service, provider, subject):
    first = provider.token(subject)
    assert status(service, first) == 200
    provider.rotate_key()
    second = provider.token(subject)
    service.seconds += PAUSE_SECONDS
    assert (status(service, second), status(service, first)) == (200, 401)
    provider.rotate_key()
    service.seconds += REFRESH_SECONDS
    assert status(service, second) == 401


def test_an_unreachable_provider_is_503(service, provider, subject, closed_url):
    service.reset(closed_url)
    reply = service.holding(provider.token(subject, iss=closed_url)).request("GET", "/v1/account")
    assert (reply.status_code, reply.json()["error"]) == (503, "SignInUnavailable")
    assert "cannot be reached" in reply.json()["message"]
    assert service.backend.http.get("/v1/sign-in").status_code == 503


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [
        (DISCOVERY, ("", 500), "answered 500"),
        (DISCOVERY, "<html>", "JSON"),
        (DISCOVERY, {"issuer": "https://another.example"}, "calls itself"),
        ("/jwks", {"keys": []}, "no usable key"),
        ("/jwks", [1], "JSON object"),
    ],
)
def test_a_broken_provider_is_503_asked_once_and_recovers(service, provider, subject, path, reply, cause):
    provider.instead[path] = reply
    for _ in range(3):
        refusal = service.person(subject).request("GET", "/v1/account")
        assert refusal.status_code == 503
        assert cause in refusal.json()["message"]
    assert provider.asked.count(path) == 1
    provider.instead.clear()
    service.seconds += PAUSE_SECONDS
    assert status(service, provider.token(subject)) == 200


def test_known_keys_outlast_an_outage_for_an_hour(service, provider, subject):
    token = provider.token(subject)
    assert status(service, token) == 200
    provider.instead[DISCOVERY] = ("", 502)
    service.seconds = STALE_SECONDS - 1
    assert status(service, token) == 200
    service.seconds = STALE_SECONDS
    assert status(service, token) == 503
