"""What the real services do and no emulator does. No acknowledged write is lost, doubled or billed twice."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

from everken.domain.errors import RateLimited, StorageFailure
from everken.engine.upkeep import fold_usage
from tests.aws.cloud import chatter, record

FACT = "My sister lives in Porto."
COMMIT = "transact_write_items"


def conflict(call):
    if call.operation != COMMIT:
        return call.refuse("TransactionConflictException")
    reasons = [{"Code": "TransactionConflict"}, {"Code": "None"}]
    return call.refuse("TransactionCanceledException", CancellationReasons=reasons)


def throttled(call):
    codes = {"dynamodb": "ThrottlingException", "s3": "SlowDown", "s3vectors": "TooManyRequestsException"}
    return call.refuse(codes[call.service])


def request_lost(call):
    call.time_out()


def reply_lost(call):
    with suppress(Exception):
        call.proceed()
    call.time_out()


def failed_after_landing(call):
    with suppress(Exception):
        call.proceed()
    call.refuse("InternalServerError", 500)


def unprocessed(call):
    """A batch does its first half."""
    if not call.operation.startswith("batch_"):
        return call.proceed()
    ((table, asked),) = call.request["RequestItems"].items()
    reads = call.operation == "batch_get_item"
    parts = asked["Keys"] if reads else asked
    half = (len(parts) + 1) // 2
    done, left = ({table: asked | {"Keys": it} if reads else it} for it in (parts[:half], parts[half:]))
    rest = {"UnprocessedKeys" if reads else "UnprocessedItems": left} if parts[half:] else {}
    return call.proceed(RequestItems=done) | rest


FAULTS = [conflict, throttled, request_lost, reply_lost, failed_after_landing]


def first(times, operation, fault):
    calls = count()
    return lambda call: fault(call) if call.operation == operation and next(calls) < times else call.proceed()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_commit_that_meets_a_fault_is_stored_once_and_billed_once(cloud, fault):
    with cloud.wire.tapped(first(3, COMMIT, fault)):
        outcome = cloud.remember(record(FACT))
    assert (len(outcome.stored), outcome.merged) == (1, ())
    assert (cloud.contents(on=cloud.new_process()), cloud.billed("remember")) == ([FACT], 1)


@pytest.mark.parametrize("lands", [True, False])
def test_a_lost_reply_is_told_from_a_lost_race(cloud, lands):
    def overtaken(call):
        if lands:
            call.proceed()
        cloud.remember(record("The rival's."), on=cloud.new_process())
        call.time_out()

    with cloud.wire.tapped(first(1, COMMIT, overtaken)):
        assert len(cloud.remember(record(FACT)).stored) == 1
    assert (sorted(cloud.contents()), cloud.billed("remember")) == ([FACT, "The rival's."], 2)


def test_a_write_that_cannot_land_is_an_error_and_free(cloud):
    with cloud.wire.tapped(first(99, COMMIT, throttled)), pytest.raises(StorageFailure, match="Throttling"):
        cloud.remember(FACT)
    assert (cloud.contents(), cloud.billed("remember")) == ([], 0)


def test_a_batch_cut_off_midway_is_finished_by_its_retry(cloud):
    commits, items = count(), chatter(50)

    def outage(call):
        if outage.began:
            call.time_out()
        outage.began = call.operation == COMMIT and next(commits) == 1
        return reply_lost(call) if outage.began else call.proceed()

    outage.began = False
    with cloud.wire.tapped(outage), pytest.raises(StorageFailure):
        cloud.remember(*items, key="once")
    for _ in range(2):
        assert len(cloud.remember(*items, key="once").stored) == 50
    assert (cloud.contents(), cloud.billed("remember")) == ([item.content for item in items], 50)


def test_a_read_is_billed_once_though_its_event_is_folded_before_the_retry(cloud):
    def folded_unanswered(call):
        call.proceed()
        list(cloud.engine.store.ledger.fold())
        call.time_out()

    with cloud.wire.tapped(first(1, "put_item", folded_unanswered)):
        cloud.recall("anything")
    assert cloud.billed("recall") == 1


@pytest.mark.parametrize("unseen", ["top", "first row", "last row", "every row"])
@pytest.mark.parametrize("warm", [True, False])
def test_a_torn_read_shows_whole_commits_and_skips_none(cloud, unseen, warm):
    reader = cloud.new_process()
    cloud.remember(record("one"))
    if warm:
        cloud.contents(on=reader)
    old_top = []

    def note_top(call):
        reply = call.proceed()
        old_top.append(reply["Items"][0])
        return reply

    def torn(call):
        reply = call.proceed()
        top, last, first_row, *older = reply["Items"]
        seen = {
            "top": [*old_top, last, first_row],
            "first row": [top, last],
            "last row": [top, first_row],
            "every row": [top],
        }
        return reply | {"Items": seen[unseen] + older}

    with cloud.wire.tapped(first(1, "query", note_top)):
        cloud.remember(record("two"), record("three"))
    with cloud.wire.tapped(first(2, "query", torn)):
        assert cloud.contents(on=reader) == (["one"] if unseen == "top" else ["one", "two", "three"])
    assert cloud.contents(on=reader) == ["one", "two", "three"]


@pytest.mark.parametrize("seed", range(2))
def test_with_faults_on_every_kind_of_call_the_books_still_balance(aws, either, seed):
    chance, items = random.Random(seed), chatter(16)

    def stormy(call):
        faults = FAULTS if call.service == "dynamodb" else FAULTS[1:]
        return chance.choice(faults)(call) if chance.random() < 0.15 else unprocessed(call)

    with either.wire.tapped(stormy):
        for start in range(0, len(items), 4):
            either.remember(*items[start : start + 4], on=either.new_process(), key=f"call-{start}")
            either.reconcile(fully=True)
            assert either.recall(items[start].content, on=either.new_process())[0] == items[start].content
        fold_usage(either.engine)
    assert either.contents(on=either.new_process()) == [item.content for item in items]
    assert (either.billed("remember"), either.billed("recall")) == (16, 4)
    assert all(each.access_count for each in either.page(on=either.new_process()).memories[3::4])
    assert either.engine.store.spaces.held(either.tenant_id) == 16
    assert sum(key.startswith(either.space().key) for key in aws.vectors.stored()) == 16


def test_a_hundred_writers_on_one_space_are_each_stored_or_refused(cloud):
    def write(item):
        with suppress(RateLimited):
            return cloud.remember(item, on=cloud.new_process(contention_seconds=2)).stored[0].content

    with ThreadPoolExecutor(100) as pool:
        acknowledged = list(filter(None, pool.map(write, chatter(100))))
    assert len(acknowledged) > 1
    assert sorted(cloud.contents()) == acknowledged
    assert cloud.billed("remember") == len(acknowledged)
