"""The threads that run jobs and upkeep beside a local server."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from queue import SimpleQueue

from everken.domain.errors import describe_failure
from everken.domain.jobs import LEASE, Job
from everken.engine.core import Engine
from everken.engine.jobs import run_job
from everken.engine.upkeep import fold_usage, sweep
from everken.ports.models import Embedder, Reading

log = logging.getLogger(__name__)

_TICK_SECONDS = 1
_SWEEP_SECONDS = 3_600
_REST_FACTOR = 100
_LONGEST_REST_SECONDS = 60
_STOP_SECONDS = 5
_HALT_SECONDS = 10
_JOBS_AT_ONCE = 1_000
_LANES = {"extract": "model", "conflicts": "model", "embed": "model", "erase": "erasure"}
"""The kinds of job that have threads of their own. The rest run in order, on the dispatcher's."""
_THREADS = ["model"] * 3 + ["erasure"] * 4


@contextmanager
def working(engine: Engine) -> Iterator[None]:
    """Jobs that wait on a model have threads of their own, so that they never hold up an erasure."""
    embedder = _Haltable(engine.embedder)
    engine = replace(engine, embedder=embedder)
    stop, dispatcher = threading.Event(), _Dispatcher(engine)
    _end_leases(engine)

    def repeat(task: Callable[[], object], pause: threading.Event, seconds: float) -> None:
        while not stop.is_set():
            try:
                task()
            except Exception as error:  # noqa: BLE001
                log.error("Background work failed: %s", describe_failure(error))
            pause.wait(seconds)

    def count_reads() -> None:
        """This is a commit for each space that was read, so a busy server does it less often."""
        began = time.monotonic()
        fold_usage(engine)
        stop.wait(min((time.monotonic() - began) * _REST_FACTOR, _LONGEST_REST_SECONDS))

    tasks = (
        (partial(dispatcher.run_due, stop), engine.job_queued, _TICK_SECONDS),
        (engine.store.ledger.flush, stop, _TICK_SECONDS),
        (count_reads, stop, _TICK_SECONDS),
        (partial(sweep, engine), stop, _SWEEP_SECONDS),
        *[(partial(dispatcher.run_next, lane), stop, 0) for lane in _THREADS],
    )
    threads = [threading.Thread(target=repeat, args=task, daemon=True) for task in tasks]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        engine.job_queued.set()
        for lane in _THREADS:
            dispatcher.lanes[lane].put(None)
        deadline = time.monotonic() + _STOP_SECONDS
        try:
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))
        finally:
            embedder.halt()


class _Haltable:
    """An embedder for daemon threads. One that is inside onnxruntime when Python exits aborts the process."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._changed = threading.Condition()
        self._inside = 0
        self._is_halted = False

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str]) -> list[Reading]:
        with self._changed:
            if self._is_halted:
                raise SystemExit  # Ends the thread quietly. Its job is taken up at the next start.
            self._inside += 1
        try:
            return self._embedder.embed(texts)
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify()

    def halt(self) -> None:
        """Lets no thread in, and waits for those that are inside."""
        with self._changed:
            self._is_halted = True
            self._changed.wait_for(lambda: not self._inside, _HALT_SECONDS)


class _Dispatcher:
    def __init__(self, engine: Engine) -> None:
        self.lanes = {lane: SimpleQueue[tuple[str, str] | None]() for lane in _THREADS}
        self._engine = engine
        self._handed_over: set[tuple[str, str]] = set()

    def run_due(self, stop: threading.Event) -> None:
        engine = self._engine
        engine.job_queued.clear()
        for name in engine.store.jobs.due(engine.clock(), len(self._handed_over) + _JOBS_AT_ONCE):
            if stop.is_set():
                return
            if name not in self._handed_over and (job := engine.store.jobs.get(*name)):
                if job.kind in _LANES:
                    self._handed_over.add(name)
                    self.lanes[_LANES[job.kind]].put(name)
                else:
                    run_job(engine, *name)

    def run_next(self, lane: str) -> None:
        if name := self.lanes[lane].get():
            try:
                run_job(self._engine, *name)
            finally:
                self._handed_over.discard(name)


def _end_leases(engine: Engine) -> None:
    """A job still marked as running was most likely cut off by a crash, and running one twice is safe."""
    now = engine.clock()

    def released(job: Job) -> Job | None:
        return replace(job, due_at=now) if job.status == "running" else None

    jobs = engine.store.jobs
    for name in set(jobs.due(now + LEASE, _JOBS_AT_ONCE)) - set(jobs.due(now, _JOBS_AT_ONCE)):
        jobs.update(*name, released)
