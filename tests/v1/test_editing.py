"""What an edit, or a merge, carries over to the memory that it makes."""

import pytest

from tests.support.tools import Tools


def edited(api, memory, content):
    return api.ok("PATCH", f"/v1/memories/{memory['id']}", {"content": content})["memory"]


def test_an_edit_keeps_an_event_time_that_was_sent_but_not_one_read_from_the_old_words(api):
    sent = api.remember("Signed the lease on the workshop", occurredAt="2021-05-04")
    assert edited(api, sent, "Signed the lease for the workshop")["occurredAt"] == sent["occurredAt"]
    read = api.remember("I saw the dentist on 3 May 2020")
    assert edited(api, read, "I have a dentist")["occurredAt"] is None


def test_an_edited_records_dates_count_from_when_it_was_said(api):
    record = api.remember("I saw the dentst yesterday", type="episodic", observedAt="2022-03-10")
    assert edited(api, record, "I saw the dentist yesterday")["occurredAt"] == record["occurredAt"]


@pytest.mark.parametrize("year", [2020, 2999])
def test_editing_what_held_or_will_hold_keeps_its_span(api, year):
    old = api.remember("The rent is 900 euros", validFrom=f"{year}-01-01", validUntil=f"{year}-12-31")
    new = edited(api, old, "The rent is 950 euros")
    assert (new["validFrom"], new["validTo"]) == (old["validFrom"], old["validTo"])
    assert api.contents(asOf=f"{year}-06-01") == ["The rent is 950 euros"]


def test_a_merge_has_the_metadata_of_both_sides_and_the_later_ones_where_they_differ(api):
    api.remember("I live in Berlin", metadata={"form": 1, "ticket": 7})
    (tension,) = api.write("I live in Lisbon", metadata={"form": 2})["tensions"]
    ruling = {"resolvedBy": "kim", "resolution": "merge", "mergedContent": "I have two homes"}
    api.post(f"/v1/tensions/{tension['id']}", **ruling)
    assert [each["metadata"] for each in api.get("/v1/memories")["memories"]] == [{"form": 2, "ticket": 7}]


@pytest.mark.parametrize("more", [{}, {"content": "The rent is 950 euros"}])
def test_an_edit_cannot_end_a_memory_before_it_began(api, more):
    old = api.remember("The rent is 900 euros", validFrom="2020-01-01")
    path = f"/v1/memories/{old['id']}"
    refusal = api.request("PATCH", path, {"validUntil": "2019-12-31", **more})
    assert refusal.status_code == 400
    assert "validUntil: is before the memory's validFrom" in refusal.text
    assert "validFrom" in Tools(api).error("memory_update", factId=old["id"], validUntil="2019-12-31", **more)
    assert api.memory(old["id"]) == old
    ended = api.ok("PATCH", path, {"validUntil": "2020-06-01", **more})["memory"]
    assert (ended["status"], ended["validFrom"]) == ("expired", old["validFrom"])


def test_a_mem0_batch_with_one_end_before_its_start_changes_nothing(api):
    users = [api.user(name) for name in ("kim", "lee")]
    ids = [user.remember("I keep bees", validFrom="2020-01-01")["id"] for user in users]
    for days in (("2021-01-01", "2019-01-01"), ("2019-01-01", "2021-01-01")):
        edits = [{"memory_id": id, "expiration_date": day} for id, day in zip(ids, days, strict=True)]
        assert api.request("PUT", "/mem0/v1/batch/", {"memories": edits}).status_code == 400
    assert [user.contents() for user in users] == [["I keep bees"]] * 2
    api.ok(
        "PUT", f"/mem0/v1/memories/{ids[0]}/", {"timestamp": "2018-01-01", "expiration_date": "2019-01-01"}
    )


def test_a_memory_that_was_stored_already_expired_can_be_edited_with_the_same_end(api):
    old = api.remember("The lift is out of order", validUntil="2020-01-01")
    edit = {"tier": "L2", "validUntil": old["validTo"]}
    assert api.ok("PATCH", f"/v1/memories/{old['id']}", edit)["memory"]["tier"] == "L2"
