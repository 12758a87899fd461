"""The event loop authenticates calls, so nothing that it does may wait for another writer."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from everken.domain.plans import UsageEvent
from everken.storage.sqlite.database import Database
from tests.support import sqlite_backend
from tests.support.api import new_tenant

PATIENCE = 10


@contextmanager
def a_writer_kept_waiting(monkeypatch, work):
    """Runs `work` up to its first transaction, and lets it go on when the block ends."""
    arrived, released, writing = threading.Event(), threading.Event(), Database.writing

    def waiting(database):
        arrived.set()
        released.wait()
        return writing(database)

    monkeypatch.setattr(Database, "writing", waiting)
    with ThreadPoolExecutor() as pool:
        done = pool.submit(work)
        try:
            assert arrived.wait(PATIENCE)
            yield lambda read: pool.submit(read).result(PATIENCE)
        finally:
            released.set()
        done.result()


def test_noting_a_keys_use_holds_up_no_other_call(tmp_path, embedder, monkeypatch):
    with sqlite_backend.start(tmp_path, embedder) as backend:
        api = new_tenant(backend)
        with a_writer_kept_waiting(monkeypatch, api.contents) as meanwhile:
            assert meanwhile(lambda: backend.http.get("/v1/health")).status_code == 200
        assert api.session.get("/v1/keys")["keys"][0]["lastUsedAt"]


def test_a_quota_is_counted_while_usage_waits_to_be_flushed(tmp_path, embedder, monkeypatch):
    store = sqlite_backend.Backend(tmp_path, embedder).engine.store
    store.ledger.record(UsageEvent(id="1", tenant_id="acme", operation="recall", at=0))
    with a_writer_kept_waiting(monkeypatch, store.ledger.flush) as meanwhile:
        assert meanwhile(lambda: store.ledger.calls_in_month("acme", "1970-01")) == 1
    assert store.ledger.calls_in_month("acme", "1970-01") == 1
    store.close()
