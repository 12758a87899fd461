"""What a write does: topic keys, restatements, the trust rules, tensions, and both time axes."""

import pytest

BERLIN, LISBON, MOVED = "I live in Berlin", "I live in Lisbon", "I live in Lisbon now"


def test_a_topic_key_supersedes_its_holder_pinned_or_not(api):
    old = api.remember("Espresso", topicKey="drink", tier="L0")
    assert api.remember("espresso.", topicKey="drink")["id"] == old["id"]
    reply = api.write("Green tea", topicKey="drink")
    assert [(each["id"], each["endReason"]) for each in reply["superseded"]] == [(old["id"], "topic")]
    history = api.get(f"/v1/memories/{old['id']}/history")["memories"]
    assert [(each["content"], each["status"]) for each in history] == [
        ("Espresso", "superseded"),
        ("Green tea", "active"),
    ]


def test_a_restatement_gives_the_survivor_its_labels_trust_and_pin(api):
    first = api.remember("I work at Brightmoor", attribution="user_belief", sessionId="s1", metadata={"a": 1})
    reply = api.write(
        "I work for Brightmoor", tier="L0", domains=["career"], sessionId="s2", metadata={"b": 2}
    )
    (merged,) = reply["mergedInto"]
    assert (merged["id"], merged["tier"], merged["attribution"]) == (first["id"], "L0", "user_stated")
    assert merged["metadata"] == {"a": 1, "b": 2}
    assert api.contents(domain="career") == api.contents(sessionId="s1") == api.contents(sessionId="s2") != []


@pytest.mark.parametrize("difference", [{"validUntil": "2999-01-01"}, {"speaker": "Ann"}, {"validFrom": 5}])
def test_the_same_words_with_other_validity_or_speaker_are_not_folded(api, difference):
    assert api.remember("I keep bees")["id"] != api.remember("I keep bees", **difference)["id"]


def test_records_keep_their_order_and_repeat_only_an_earlier_call(api):
    texts = ["ok", BERLIN, LISBON, "ok"]
    items = [{"content": text, "type": "episodic", "observedAt": 1_000} for text in texts]
    first = api.post("/v1/memories", items=items, sessionId="s")
    assert [memory["content"] for memory in first["stored"]] == texts
    assert first["tensions"] == []
    assert api.post("/v1/memories", items=items, sessionId="s")["counts"]["merged"] == 4
    assert api.post("/v1/memories", items=items, sessionId="t")["counts"]["stored"] == 4


def test_an_announced_change_supersedes_unless_it_is_the_older(api):
    api.remember(BERLIN)
    assert [each["endReason"] for each in api.write(MOVED)["superseded"]] == ["changed"]
    assert api.contents() == [MOVED]
    late = api.user("late")
    late.remember(BERLIN)
    assert late.write(MOVED, observedAt="2001-01-01")["counts"]["tensions"] == 1


def test_higher_trust_wins_unless_the_lower_announces_a_change(api):
    api.remember(BERLIN, attribution="objective_fact")
    (loser,) = api.write(LISBON)["stored"]
    assert (loser["status"], loser["endReason"]) == ("superseded", "outranked")
    assert api.contents() == [BERLIN]
    assert api.write(MOVED)["counts"]["tensions"] == 1


def test_a_pinned_memory_is_never_displaced(api):
    api.configure(onConflict="newest")
    api.remember(BERLIN, tier="L0")
    reply = api.write(MOVED, attribution="objective_fact")
    assert (reply["superseded"], reply["counts"]["tensions"]) == ([], 1)


def test_with_on_conflict_newest_the_newer_supersedes(api):
    api.configure(onConflict="newest")
    api.post("/v1/memories", items=[{"content": BERLIN}, {"content": LISBON}])
    assert (api.contents(), api.tensions()) == ([LISBON], [])


def test_both_sides_of_a_tension_stay_active_with_the_newer_first(api):
    old = api.remember(BERLIN)
    (tension,) = api.write(LISBON)["tensions"]
    assert (tension["claimA"]["memoryId"], tension["claimB"]["statement"]) == (old["id"], LISBON)
    assert api.recall("Do I live in Berlin?") == [LISBON, BERLIN]
    assert api.recall("Do I live in Berlin?", limit=1) == [LISBON]
    assert api.memory(old["id"])["tensionIds"] == [tension["id"]]
    assert api.get("/v1/stats")["tensions"] == {"active": 1}


@pytest.mark.parametrize(
    ("ruling", "left"),
    [
        ({"resolution": "keep_a"}, [BERLIN]),
        ({"resolution": "keep_b"}, [LISBON]),
        ({}, [LISBON, BERLIN]),
        ({"resolution": "merge", "mergedContent": "I split the year"}, ["I split the year"]),
    ],
)
def test_each_resolution_leaves_what_it_says_and_keeps_the_rest_in_history(api, ruling, left):
    api.remember(BERLIN)
    path = f"/v1/tensions/{api.write(LISBON)['tensions'][0]['id']}"
    resolved = api.post(path, resolvedBy="the user", pattern="ask first", **ruling)["tension"]
    assert (resolved["status"], resolved["resolvedBy"], resolved["pattern"]) == (
        "resolved",
        "the user",
        "ask first",
    )
    assert (api.contents(), api.tensions(), api.tensions("resolved")) == (left, [], [resolved])
    assert set(api.contents(status="superseded")) == {BERLIN, LISBON} - set(left)
    assert api.request("POST", path, {"resolvedBy": "again"}).status_code == 409


def test_a_tension_ends_with_either_memory(api):
    old = api.remember(BERLIN)
    api.remember(LISBON)
    api.ok("DELETE", f"/v1/memories/{old['id']}")
    assert api.get("/v1/tensions")["tensions"] == []
    api.post(f"/v1/memories/{old['id']}/restore")
    assert len(api.tensions()) == 1
    api.ok("PATCH", f"/v1/memories/{old['id']}", {"content": "I was born in Berlin"})
    assert [tension["resolvedBy"] for tension in api.get("/v1/tensions")["tensions"]] == ["superseded"]


def test_a_tension_can_be_recorded_outright(api):
    body = {"claimA": "Ship on Friday", "claimB": "Never ship on Friday", "actionableQuestion": "Which?"}
    response = api.request("POST", "/v1/tensions", body)
    assert response.status_code == 201
    assert api.tensions() == [response.json()["tension"]]
    assert (api.tensions()[0]["impact"], api.tensions()[0]["claimA"]["statement"]) == (
        "medium",
        "Ship on Friday",
    )


def test_as_of_asks_about_the_world_and_known_at_about_us(api, backend):
    old = api.remember(BERLIN, validFrom="2020-01-01")
    backend.clock.advance(seconds=60)
    api.remember(LISBON, validFrom="2023-01-01", supersedes=old["id"])
    before_we_knew = old["createdAt"] + 1
    assert api.recall("where do I live") == api.contents(asOf="2024-01-01") == [LISBON]
    assert (
        api.recall("where do I live", asOf="2021-01-01") == api.contents(knownAt=before_we_knew) == [BERLIN]
    )
    assert api.contents(asOf="2024-01-01", knownAt=before_we_knew) == [BERLIN]
    assert api.contents(asOf="2019-01-01") == api.contents(knownAt=old["createdAt"] - 1) == []


def test_expiry_is_read_from_the_clock(api, backend):
    memory = api.remember(BERLIN, validUntil=backend.clock() + 60_000)
    backend.clock.advance(seconds=61)
    assert (api.contents(), api.contents(status="expired")) == ([], [BERLIN])
    assert api.memory(memory["id"])["status"] == "expired"
    assert api.write(LISBON)["tensions"] == []


def test_a_turn_promotes_what_it_restates(api):
    memory = api.remember("I keep bees", tier="L3")
    assert api.turn("I keep bees")["counts"]["promoted"] == 1
    assert api.memory(memory["id"])["tier"] == "L1"


def test_a_turn_can_keep_its_transcript_and_learn_beside_a_question(api):
    reply = api.turn("I keep bees. Is honey vegan?", "No.", keepTranscript=True, learnFromQuestions=True)
    stored = [(memory["speaker"], memory["content"].rstrip(".")) for memory in reply["stored"]]
    assert stored == [("user", "I keep bees. Is honey vegan?"), ("assistant", "No"), (None, "I keep bees")]


def test_a_list_of_like_facts_opens_no_tension_but_a_fourth_home_does(api):
    for name in ("Goferala", "Fanaboki", "Tepizabe", "Nafafenu", "Tetadobo", "Mimumuru"):
        api.remember(f"Always ask the support team before deploying {name}")
    assert api.tensions() == []
    homes = [api.write(f"I live in {city}") for city in ("Berlin", "Lisbon", "Oslo", "Quito")]
    assert len(homes[-1]["tensions"]) == 3


def test_the_count_of_tensions_follows_expiry_forgetting_and_resolution(api, backend):
    def count():
        return api.get("/v1/stats")["tensions"]["active"]

    api.remember("The rent is 1450", validUntil=backend.clock() + 60_000)
    api.remember("The rent is 1480")
    api.remember("I live in Berlin")
    assert count() == 1
    lisbon = api.remember("I live in Lisbon")
    assert count() == 2
    backend.clock.advance(seconds=120)
    assert count() == 1
    api.ok("DELETE", f"/v1/memories/{lisbon['id']}")
    assert count() == 0
    api.post(f"/v1/memories/{lisbon['id']}/restore")
    assert count() == 1
    api.post(f"/v1/tensions/{api.tensions()[0]['id']}", resolvedBy="test")
    assert count() == 0
