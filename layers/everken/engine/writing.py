"""The one way to change a space: decide on a draft, commit it, and decide again if another came first."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from everken.domain.errors import RateLimited
from everken.domain.outcome import Outcome
from everken.domain.space import Space
from everken.engine.core import Engine
from everken.engine.draft import Draft, Step
from everken.ports.store import COMMIT_ITEMS, Commit, StaleSpace
from everken.search.working_set import WorkingSet

_FIRST_PAUSE = 0.002
_LONGEST_PAUSE = 0.25


@dataclass(frozen=True, slots=True)
class Progress:
    steps_done: int = 0
    outcome: Outcome = field(default_factory=Outcome)
    finished: bool = False
    learned_ids: tuple[str, ...] = ()


class Journal(Protocol):
    """Keeps a write's progress in its own commits, so that a second run does only what is left."""

    def resume(self, view: WorkingSet, progress: Progress) -> Progress:
        """How far the write has come, given how far this run took it. Called before each attempt."""

    def sign(self, commit: Commit, done: Outcome, progress: Progress) -> Commit | None:
        """The commit with the journal's own rows, or None when there is nothing to write."""

    def landed(self, commit: Commit) -> None: ...


class NoJournal:
    """For steps that are harmless to repeat."""

    def resume(self, view: WorkingSet, progress: Progress) -> Progress:
        return progress

    def sign(self, commit: Commit, done: Outcome, progress: Progress) -> Commit | None:
        return commit if commit.records or commit.jobs else None

    def landed(self, commit: Commit) -> None:
        pass


def write(engine: Engine, space: Space, steps: Sequence[Step], journal: Journal) -> Outcome:
    """Runs the steps in order, as many to a commit as fit."""
    progress, losses = Progress(), 0
    deadline = time.monotonic() + engine.contention_seconds
    while not progress.finished:
        try:
            progress = _advance(engine, space, steps, journal, progress)
            deadline, losses = time.monotonic() + engine.contention_seconds, 0
        except StaleSpace:
            if time.monotonic() > deadline:
                raise RateLimited(
                    "Too many writers are changing this space at once.", retry_after=1
                ) from None
            losses += 1
            time.sleep(random.uniform(0, min(_LONGEST_PAUSE, _FIRST_PAUSE * 2 ** min(losses, 10))))
    return progress.outcome


def _advance(
    engine: Engine, space: Space, steps: Sequence[Step], journal: Journal, progress: Progress
) -> Progress:
    with engine.spaces.open(space) as view:
        progress = journal.resume(view, progress)
        if progress.finished:
            return progress
        head = replace(view.head, sequence=view.head.sequence + 1)
        blank = Draft(view, engine.clock(), head, progress.learned_ids, progress.outcome)
        draft, done = _fill(blank, steps, progress.steps_done)
        outcome = draft.shown_outcome()
        after = Progress(
            done, progress.outcome + outcome, done >= len(steps), progress.learned_ids + outcome.learned_ids
        )
        unsigned = Commit(
            space=space,
            head=draft.head,
            records=tuple(draft.records.values()),
            jobs=tuple(draft.jobs.values()),
            erases_space=draft.head.epoch != view.head.epoch,
        )
        if commit := journal.sign(unsigned, outcome, after):
            engine.spaces.commit(commit)
            journal.landed(commit)
    if draft.jobs:
        engine.job_queued.set()
    return after


def _fill(draft: Draft, steps: Sequence[Step], first: int) -> tuple[Draft, int]:
    """Steps that change nothing count too, since a commit's receipt grows with its steps."""
    done = first
    while done < min(len(steps), first + COMMIT_ITEMS):
        trial = draft.copy()
        trial.outcome = draft.outcome + steps[done](trial)
        if done > first and len(trial) >= COMMIT_ITEMS:  # The last place is the journal's.
            break
        draft, done = trial, done + 1
    return draft, done
