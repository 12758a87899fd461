"""A tenant's capacity, while its count still lacks the latest writes."""

from dataclasses import replace

import pytest

from everken.domain.errors import QuotaExceeded
from everken.engine.erase import wipe
from everken.storage.aws import holdings
from tests.aws.cloud import chatter


@pytest.fixture(params=[0, 3_600], ids=["recounted", "remembered"])
def capped(cloud, monkeypatch, request):
    monkeypatch.setattr(holdings, "_RECOUNT_SECONDS", request.param)
    cloud.caller = replace(cloud.caller, plan=replace(cloud.caller.plan, capacity=6))
    return cloud


def load(cloud, *users):
    for user in users:
        cloud.remember(*chatter(2), user=user, bulk=True)


@pytest.mark.parametrize("reconciled", ["", "a", "ab"])
def test_an_import_for_many_users_stops_at_capacity_and_not_before(capped, reconciled):
    load(capped, "a", "b")
    for user in reconciled:
        capped.reconcile(user)
    load(capped, "c")
    with pytest.raises(QuotaExceeded, match="capacity of 6"):
        load(capped, "d")


def test_room_that_another_process_makes_in_a_space_can_be_used_there_at_once(capped):
    load(capped, "a", "b", "c")
    wipe(capped.new_process(), capped.call("b"))
    load(capped, "b")
    with pytest.raises(QuotaExceeded):
        load(capped, "d")


def test_counting_its_own_writes_costs_a_process_no_read_between_recounts(cloud, monkeypatch):
    monkeypatch.setattr(holdings, "_RECOUNT_SECONDS", 3_600)
    cloud.caller = replace(cloud.caller, plan=replace(cloud.caller.plan, capacity=100))
    load(cloud, "a", "b", "c")
    with cloud.wire.recording() as calls:
        assert cloud.engine.store.spaces.held(cloud.tenant_id, cloud.space("d")) == 6
    assert calls.count("dynamodb:batch_get_item") == 1
