"""The stream and the queues may repeat, reorder, garble or lose a message. No write is lost or doubled."""

import json
from dataclasses import replace
from unittest import mock

import pytest

from everken.domain.jobs import ATTEMPTS, LEASE
from everken.domain.memory import new_id
from everken.domain.space import Space, digest
from everken.engine import jobs
from everken.engine.tenants import delete_tenant
from everken.serverless import queues, schedules
from everken.serverless.schedules import OVERDUE
from everken.serverless.telemetry import FunctionFailed
from everken.serverless.workers import MOST_STARTS
from tests.aws.emulator import NAMES
from tests.support.api import new_tenant

EXTRACT, RECONCILE = "ExtractQueue", "ReconcileQueue"


@pytest.fixture
def sources(backend):
    """With nothing waiting."""
    backend.drain()
    return backend.sources


@pytest.fixture
def metrics(monkeypatch, capsys):
    """Gives the names of the metrics that were written."""
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED")
    return lambda: [name for line in capsys.readouterr().out.splitlines() for name in json.loads(line)]


def status(api, job_id):
    return api.get(f"/v1/jobs/{job_id}")["status"]


def waiting(sources, queue):
    sources.relay()
    return sources.receive(queue)


def test_a_message_that_comes_many_times_acts_and_is_billed_once(api, backend, sources):
    job_id = api.queue_turn("I keep bees", keepTranscript=True)
    changes = sources.changes()
    for _ in range(3):
        sources.relay(changes)
    copies = sources.receive(EXTRACT)
    assert len(copies) == 3
    assert sources.deliver(EXTRACT, copies[:2]) == sources.deliver(EXTRACT, copies[2:]) == []
    for _ in range(2):
        backend.drain()
        assert (status(api, job_id), len(api.contents()), api.billed()["turns"]) == ("done", 3, 1)


def test_turns_that_come_in_reverse_end_as_they_would_in_order(api, backend, sources):
    api.queue_turn("I live in Berlin")
    backend.clock.advance(seconds=1)
    api.queue_turn("I moved to Lisbon")
    for record in reversed(waiting(sources, EXTRACT)):
        assert sources.deliver(EXTRACT, [record]) == []
    assert "I moved to Lisbon" in api.contents()
    assert sorted(api.contents(status=["active", "superseded"])) == ["I live in Berlin", "I moved to Lisbon"]
    assert api.billed()["turns"] == 2


@pytest.mark.parametrize("poison", ["not JSON: zebrafinch", '{"queue": "extract"}', '{"job_id": 7}'])
def test_a_poisoned_message_spares_its_batch_and_ends_as_a_dead_letter(api, backend, sources, poison):
    sent = sources.sqs.send_message(QueueUrl=backend.template.names[EXTRACT], MessageBody=poison)
    job_id = api.queue_turn("I keep bees")
    assert sources.deliver(EXTRACT, waiting(sources, EXTRACT)) == [sent["MessageId"]]
    assert (status(api, job_id), api.contents()) == ("done", ["I keep bees"])
    for _ in range(backend.template.properties(EXTRACT)["RedrivePolicy"]["maxReceiveCount"]):
        backend.clock.advance(seconds=900)
        sources.settle()
    dead = sources.receive("ExtractDeadLetters")
    sources.delete("ExtractDeadLetters", dead)
    assert [record["body"] for record in dead] == [poison]
    assert "zebrafinch" not in backend.logs.getvalue()


def test_a_job_whose_message_is_lost_is_requeued(api, backend, sources, metrics):
    job_id = api.queue_turn("I keep bees")
    sources.changes()
    backend.drain()
    assert status(api, job_id) == "queued"
    backend.clock.advance(seconds=OVERDUE / 1000)
    backend.drain()
    assert (status(api, job_id), api.contents(), api.billed()["turns"]) == ("done", ["I keep bees"], 1)
    assert {"JobsRequeued", "JobsDone"} <= set(metrics())


def test_a_space_whose_message_is_lost_is_reconciled_by_the_sweep(api, backend, sources):
    def indexed():
        return [key for key in backend.emulator.vectors.stored() if Space(api.tenant_id, "kim").key in key]

    api.user("kim").remember("I keep bees")
    sources.changes()
    backend.drain()
    assert not indexed()
    backend.sweep()
    assert indexed()


def test_sweeps_that_run_out_of_time_reach_every_space_in_turn(api, backend, sources, monkeypatch):
    for tenant in (api, new_tenant(backend)):
        for user in ("kim", "lee"):
            tenant.user(user).remember("I keep bees")
    backend.drain()
    monkeypatch.setattr(schedules, "_SWEPT_AT_ONCE", 1)
    with mock.patch.object(queues, "send", return_value=[]) as send:
        backend.functions.invoke("Sweep", {})
        whole = send.call_args_list[:]
        send.reset_mock()
        for _ in whole:
            backend.functions.invoke("Sweep", {}, seconds=5)
    assert len(whole) >= 4
    assert send.call_args_list == whole


def test_a_space_that_fails_the_sweep_holds_up_no_other(api, backend, sources):
    for user in ("kim", "lee"):
        api.user(user).remember("I keep bees")
    with (
        mock.patch.object(schedules, "is_purge_due", return_value=True),
        mock.patch.object(schedules, "purge_forgotten", side_effect=KeyError) as purge,
    ):
        for _ in range(2):
            with pytest.raises(FunctionFailed):
                backend.functions.invoke("Sweep", {})
    assert len({call.args[1].key for call in purge.call_args_list}) == 2


def test_a_deleted_tenant_leaves_no_vector_index(api, backend, sources):
    def indexes(tenant):
        return backend.emulator.vectors.ListIndexes(NAMES["vector_bucket"], digest(tenant.tenant_id))[
            "indexes"
        ]

    neighbour = new_tenant(backend)
    for tenant in (api, neighbour):
        tenant.remember("I keep bees")
    backend.drain()
    assert indexes(api)
    delete_tenant(backend.engine, api.tenant_id)
    backend.drain()
    assert (len(indexes(api)), len(indexes(neighbour))) == (0, 1)


def test_the_relay_reports_what_sqs_refused_and_sends_a_space_once(api, backend, sources):
    for text in ("I keep bees", "I collect maps"):
        api.remember(text)
    changes = sources.changes()
    with mock.patch.object(queues, "send", side_effect=lambda _, works: works):
        reply = backend.functions.invoke("Relay", {"Records": changes})
    assert reply == {"batchItemFailures": [{"itemIdentifier": changes[0]["dynamodb"]["SequenceNumber"]}]}
    sources.relay(changes)
    (record,) = sources.receive(RECONCILE)
    assert sources.deliver(RECONCILE, [record]) == []


def test_a_failing_job_backs_off_fails_visibly_and_can_be_retried(api, backend, sources, metrics):
    job_id = api.queue_turn("I keep bees")
    with mock.patch.dict(jobs._HANDLERS, learn=mock.Mock(side_effect=ValueError("zebrafinch"))):
        for attempt in range(1, ATTEMPTS + 1):
            sources.settle()
            assert jobs._HANDLERS["learn"].call_count >= attempt
            backend.clock.advance(seconds=2**attempt)
        assert (status(api, job_id), jobs._HANDLERS["learn"].call_count) == ("failed", ATTEMPTS)
    assert "JobsFailed" in metrics()
    api.post(f"/v1/jobs/{job_id}/retry")
    sources.settle()
    assert (status(api, job_id), api.contents(), api.billed()["turns"]) == ("done", ["I keep bees"], 1)


@pytest.mark.parametrize(("starts", "ending"), [(1, "done"), (MOST_STARTS, "failed")])
def test_a_job_whose_worker_died_runs_again_but_not_for_ever(api, backend, sources, starts, ending):
    job_id = api.queue_turn("I keep bees")
    backend.engine.store.jobs.update(
        api.tenant_id,
        job_id.removeprefix("job_"),
        lambda job: replace(job.started(backend.clock()), attempts=starts),
    )
    backend.drain()
    assert status(api, job_id) == "running"
    backend.clock.advance(seconds=(LEASE + OVERDUE) / 1000)
    backend.drain()
    assert status(api, job_id) == ending


def test_a_call_that_is_running_out_of_time_hands_its_jobs_back(api, sources):
    job_id = api.queue_turn("I keep bees")
    (record,) = waiting(sources, EXTRACT)
    assert sources.deliver(EXTRACT, [record], seconds=5) == [record["messageId"]]
    sources.settle()
    assert status(api, job_id) == "done"


def test_old_messages_released_after_an_erasure_bring_nothing_back(api, backend, sources):
    secret, user = new_id(), api.user("kim")
    user.remember(f"Parcel {secret} is late")
    user.queue_turn(f"My locker is {secret}")
    assert user.recall("parcel")
    held = {queue: waiting(sources, queue) for queue in (EXTRACT, RECONCILE)}
    api.ok("DELETE", "/v1/users/kim")
    user.remember("I keep bees")
    backend.drain()
    for queue, records in held.items():
        assert records
        assert sources.deliver(queue, records) == []
    backend.drain()
    assert (user.recall(f"parcel {secret}"), user.contents()) == ([], ["I keep bees"])
    assert secret.encode() not in backend.stored_bytes()


def test_a_failed_function_reports_where_and_not_what(backend, metrics):
    failing = mock.patch("everken.serverless.schedules.fold_usage", side_effect=KeyError("zebrafinch"))
    with failing, pytest.raises(FunctionFailed, match="KeyError") as raised:
        backend.functions.invoke("Stats", {})
    assert "zebrafinch" not in str(raised.value)
    assert raised.value.__context__ is None
    assert "FunctionFailures" in metrics()
