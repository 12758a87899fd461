"""Keys, their bindings, and tenant settings."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace


def status(api):
    return api.request("GET", "/v1/stats").status_code


def test_a_key_travels_in_any_header_and_under_either_prefix(api, backend):
    alias = api.key.replace("evk_", "icog_")
    for headers in (
        {"Authorization": f"Token {api.key}"},
        {"X-API-Key": api.key},
        {"Authorization": f"bearer {alias}"},
    ):
        assert backend.http.get("/v1/stats", headers=headers).status_code == 200
    assert api.key.rsplit("_", 1)[1].encode() not in backend.stored_bytes()


def test_revocation_and_expiry_hold_on_the_next_call(api, backend):
    minted = api.session.post("/v1/keys", name="agent")
    revoked, brief = replace(api, key=minted["key"]), api.with_new_key(expiresInDays=1)
    assert status(revoked) == status(brief) == 200
    assert api.session.ok("DELETE", f"/v1/keys/{minted['id']}")["revoked"] is True
    backend.clock.advance(days=1)
    assert status(revoked) == status(brief) == 401
    backend.clock.offset = 0
    listed = api.session.get("/v1/keys")
    (shown,) = [key for key in listed["keys"] if key["id"] == minted["id"]]
    assert (listed["organizationId"], shown["status"]) == (api.tenant_id, "revoked")
    assert shown["lastUsedAt"]
    assert minted["key"].startswith(shown["prefix"])
    assert minted["key"] not in str(listed)


def test_a_manager_rotates_only_keys_that_its_own_covers(api):
    manager = api.with_new_key(scopes=["keys:manage", "stats:read"])
    narrow = api.session.post("/v1/keys", name="narrow", scopes=["stats:read"], userId="kim")
    wide = api.session.post("/v1/keys", name="wide")
    assert manager.request("POST", f"/v1/keys/{wide['id']}/rotate").status_code == 403
    response = manager.request("POST", f"/v1/keys/{narrow['id']}/rotate")
    rotated = replace(api, key=response.json()["key"])
    assert (response.status_code, status(replace(api, key=narrow["key"]))) == (201, 401)
    assert (status(rotated), status(rotated.user("lee"))) == (200, 403)


def test_a_replayed_mint_makes_no_second_key_for_a_day(api, backend):
    for _ in range(3):
        keyed = api.session.with_headers({"Idempotency-Key": "once"})
        statuses = [keyed.request("POST", "/v1/keys", {"name": "agent"}).status_code for _ in range(2)]
        assert statuses == [201, 409]
        backend.clock.advance(days=1)


def test_a_bound_key_writes_its_own_space_and_only_reads_its_others(api):
    policy = api.user("acme").remember("Refunds take five days")
    bound = api.with_new_key(userId="kim", alsoFrom=["acme"])
    assert bound.remember("I keep bees")["userId"] == "kim"
    assert bound.recall("how long do refunds take") == [policy["content"]]
    assert bound.memory(policy["id"])["userId"] == "acme"
    assert bound.request("DELETE", f"/v1/memories/{policy['id']}").status_code == 404
    assert bound.user("acme").request("POST", "/v1/turns", {"userMessage": "I own this"}).status_code == 403
    claim = {"items": [{"content": "Refunds are instant", "attribution": "objective_fact"}]}
    assert bound.request("POST", "/v1/memories", claim).status_code == 403


def test_each_setting_takes_effect(api):
    defaults = {
        "requireUser": False,
        "learnFromQuestions": False,
        "onConflict": "review",
        "redactSecrets": True,
    }
    assert api.get("/v1/settings") == defaults | {"timezone": "UTC"}
    api.configure(requireUser=True, learnFromQuestions=True, redactSecrets=False, timezone="Asia/Tokyo")
    assert status(api) == 400
    kim = api.user("kim")
    assert kim.remember("my password is hunter2x")["content"] == "my password is hunter2x"
    (learned,) = kim.turn("I had my eye test yesterday. Is that soon?", observedAt="2022-03-10T20:00:00Z")[
        "stored"
    ]
    assert learned["occurredAt"] == 1_646_838_000_000  # 10 March, from midnight in Tokyo.


def test_racing_rotations_leave_one_successor(api):
    session = api.session
    path = f"/v1/keys/{session.post('/v1/keys', name='agent')['id']}/rotate"
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(pool.map(lambda _: session.request("POST", path).status_code, range(8)))
    assert statuses == [201] + [409] * 7
    named = [key["status"] for key in session.get("/v1/keys")["keys"] if key["name"] == "agent"]
    assert named == ["revoked", "active"]
