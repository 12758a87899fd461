"""Connecting, and the calls about a whole tenant."""

from datetime import UTC, datetime, timedelta

import pytest

from everken.client import errors
from tests.support.jobs import failed_job

TEA = "I drink green tea every morning."


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/api/v1/"])
def test_the_url_and_key_come_from_the_environment(connect, api, monkeypatch, ending):
    monkeypatch.setenv("EVERKEN_URL", api.backend.url + ending)
    monkeypatch.setenv("EVERKEN_KEY", f"{api.key}\n")
    assert connect().account().tenant.id == api.tenant_id


def test_a_session_manages_keys(connect, api):
    owner = connect(api.backend.url, api.session.key, user="kim")
    minted = owner.create_key("phone", scopes=["memories:write"], bound_to="sam", expires_in_days=1)
    assert minted.key not in repr(minted)
    rotated = owner.rotate_key(minted.id)
    holder = connect(api.backend.url, rotated.key)
    assert holder.remember(TEA).stored[0].user_id == "sam"
    assert owner.revoke_key(rotated.id).id == rotated.id
    assert [key.status for key in owner.list_keys() if key.name == "phone"] == ["revoked", "revoked"]
    with pytest.raises(errors.Unauthorized):
        holder.remember(TEA)


def test_a_session_changes_only_the_settings_that_it_names(connect, api):
    changed = connect(api.backend.url, api.session.key).configure(require_user=True)
    assert (changed.require_user, changed.redact_secrets) == (True, True)
    assert connect(api.backend.url, api.key).settings() == changed


def test_jobs_are_queued_listed_and_retried(connect, api, backend):
    client, failed = connect(backend.url, api.key), failed_job(api, "I keep bees.")
    queued = client.learn(TEA, queue=True).job_id
    assert {job.id: job.status for job in client.jobs()} == {failed: "failed", queued: "queued"}
    assert client.retry_job(failed).status == "queued"
    backend.drain()
    assert (client.job(failed).status, client.stats().memories.total) == ("done", 2)


def test_usage_counts_calls_between_two_times(connect, api, backend):
    client, now = connect(backend.url, api.key), datetime.now(UTC)
    client.remember(TEA)
    backend.drain()
    assert (
        client.usage(now - timedelta(days=1), now.date() + timedelta(days=1)).days[0].calls["remember"] == 1
    )
    assert client.usage("2020-01-01", "2020-01-31").total_calls == 0
    assert client.health().ok
