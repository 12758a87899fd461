"""The replay of an outcome shows the self-model as its first reply did."""

from everken.domain.self_model import NOTES_KEPT

PATH = "/v1/self-model/outcome"
FIRST = {"domain": "database", "success": False, "failurePattern": "no dry run"}


def keyed(api):
    return api.with_headers({"Idempotency-Key": "first"}).post(PATH, **FIRST)


def test_later_outcomes_do_not_show_in_a_replay(api):
    api.post(PATH, domain="mail", success=True, strategy="be brief")
    first = keyed(api)
    for domain in ("mail", FIRST["domain"], "maps"):
        api.post(PATH, domain=domain, success=False, failurePattern="late", strategy="ask")
    latest = api.get("/v1/self-model")
    assert keyed(api) == first != latest
    assert first["activeDomains"] == [FIRST["domain"], "mail"]
    assert api.get("/v1/self-model") == latest


def test_a_replay_lacks_the_notes_that_later_ones_pushed_out(api):
    keyed(api)
    for number in range(NOTES_KEPT):
        api.post(PATH, **FIRST | {"failurePattern": f"slip {number}"})
    shown = keyed(api)["domains"][FIRST["domain"]]
    assert (shown["sampleCount"], shown["knownFailurePatterns"]) == (1, [])


def test_a_replay_brings_back_nothing_of_an_erased_user(api, backend):
    kim = api.user("kim")
    kim.with_headers({"Idempotency-Key": "k"}).post(PATH, domain="wombat-db", success=True, strategy="wombat")
    api.ok("DELETE", "/v1/users/kim")
    backend.drain()
    again = kim.with_headers({"Idempotency-Key": "k"}).post(
        PATH, domain="wombat-db", success=True, strategy="wombat"
    )
    assert again["domains"] == kim.get("/v1/self-model")["domains"] == {}
    assert b"wombat" not in backend.stored_bytes()
