"""The local service. `aws_backend` offers the same attributes and methods."""

from contextlib import contextmanager
from dataclasses import replace

import httpx

from everken.api.service import create_service
from everken.bootstrap import build_engine
from everken.engine.jobs import run_due_jobs
from everken.engine.upkeep import fold_usage, sweep
from everken.settings import Settings
from tests.support.serving import Clock, served


class Backend:
    """No worker runs: jobs wait until a test calls `drain`."""

    url: str
    http: httpx.Client

    def __init__(self, folder, embedder):
        self.home = folder
        self.clock = Clock()
        self._embedder = embedder
        self.engine = self.new_engine()

    def new_engine(self, **changes):
        """What another process would have: the same stored data, and no cache."""
        engine = build_engine(Settings(home=self.home), embedder=self._embedder)
        return replace(engine, clock=self.clock, **changes)

    def drain(self):
        """Runs the due jobs, and brings all that may lag up to date."""
        run_due_jobs(self.engine)
        fold_usage(self.engine)

    def sweep(self):
        sweep(self.engine)
        self.drain()

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.home.rglob("*") if path.is_file())


@contextmanager
def start(folder, embedder):
    backend = Backend(folder, embedder)
    with served(create_service(backend.engine)) as (backend.url, backend.http):
        yield backend
    backend.engine.store.close()
