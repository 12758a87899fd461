"""A caller's write: billed in its last commit, and replayed from its receipts."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from everken.domain.errors import Conflict
from everken.domain.outcome import RECEIPT_LIFE, Outcome, Receipt
from everken.domain.space import Space, digest
from everken.domain.tension import Tension
from everken.engine.draft import Step
from everken.engine.operation import Operation
from everken.engine.writing import Progress, write
from everken.ports.store import Commit, StaleSpace
from everken.search.working_set import WorkingSet

Check = Callable[[WorkingSet], object]


def submit(
    current: Operation,
    space: Space,
    request: object,
    steps: Sequence[Step],
    *,
    check: Check | None = None,
    receipt_space: Space | None = None,
) -> Outcome:
    """`request` is what a replay must equal. `check` may refuse the write before any of it is done."""
    return write(current.engine, space, steps, _Receipts(current, receipt_space or space, request, check))


def is_replay(current: Operation, space: Space) -> bool:
    return bool(_receipts_in(current, space))


def _receipts_in(current: Operation, space: Space) -> list[Receipt]:
    key = current.receipt_key
    return current.engine.store.spaces.receipts(space, key, current.now) if key else []


class _Receipts:
    def __init__(self, current: Operation, space: Space, request: object, check: Check | None) -> None:
        self._operation = current
        self._space = space
        self._check = check
        self._key = current.receipt_key
        self._expires_at = current.now + RECEIPT_LIFE
        self._seen: int | None = None
        body = msgspec.json.encode(request, order="sorted").decode() if self._key else ""
        self._fingerprint = digest(current.name, body)

    def resume(self, view: WorkingSet, progress: Progress) -> Progress:
        current = self._operation
        receipts = _receipts_in(current, self._space)
        if receipts and (receipts[-1].finished or receipts[-1].steps_done > progress.steps_done):
            if self._seen != receipts[-1].steps_done:
                # Another process may have committed it since the view was read, which then lacks its text.
                self._seen = receipts[-1].steps_done
                raise StaleSpace
            return self._replayed(view, receipts)
        if not progress.steps_done:
            current.require_quota()
            if self._check:
                self._check(view)
        return progress

    def sign(self, commit: Commit, done: Outcome, progress: Progress) -> Commit | None:
        if not (commit.records or commit.jobs or self._key):
            return None
        receipt = None
        if self._key:
            receipt = Receipt(
                key=self._key,
                steps_done=progress.steps_done,
                fingerprint=self._fingerprint,
                expires_at=self._expires_at,
                finished=progress.finished,
                outcome=done.without_text(),
            )
        usage = self._operation.event() if progress.finished else None
        return replace(commit, receipt=receipt, receipt_space=self._space, usage=usage)

    def landed(self, commit: Commit) -> None:
        self._operation.is_billed = commit.usage is not None

    def _replayed(self, view: WorkingSet, receipts: list[Receipt]) -> Progress:
        last = receipts[-1]
        if last.fingerprint != self._fingerprint:
            raise Conflict("This idempotency key was used in the last 24 hours with another request.")
        self._expires_at = last.expires_at
        self._operation.is_billed = self._operation.is_replayed = last.finished
        outcome = sum((receipt.outcome for receipt in receipts), Outcome())

        def tension(id: str) -> Tension | None:
            found = view.tensions.get(id)
            return found if found and all(map(view.memory, found.memory_ids)) else None

        outcome = outcome.with_text(view.memory, tension)
        return Progress(last.steps_done, outcome, last.finished, outcome.learned_ids)
