"""Job items. An unfinished job also has a marker, which lists it and announces it on the stream."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from everken.domain.errors import StorageFailure
from everken.domain.jobs import Job
from everken.domain.limits import DAY, LATEST
from everken.domain.memory import new_id
from everken.domain.space import Space
from everken.storage import codec
from everken.storage.aws import keys
from everken.storage.aws.blobs import SPILL_BYTES, Blobs
from everken.storage.aws.database import Action, Database, Item, key_of
from everken.storage.aws.service import RACES, Absent, Unmet, attempts, in_parallel

_KEPT_FOR = 7 * DAY
_NEW = "new"


@dataclass(frozen=True, slots=True)
class Staged:
    """A job's writes, with its payload already in S3 if it is large."""

    actions: list[Action]
    blob: str | None


class AwsJobs:
    def __init__(self, database: Database, blobs: Blobs) -> None:
        self._database = database
        self._table = database.main
        self._blobs = blobs

    def add(self, job: Job) -> None:
        staged = self._stage(job, _NEW, new_id(), "attribute_not_exists(pk)")
        with suppress(Unmet):  # Ids are random, so it was this call's own earlier attempt.
            self._database.transact(staged.actions)

    def get(self, tenant_id: str, job_id: str) -> Job | None:
        return self._read(keys.job(tenant_id, job_id))[0]

    def update(self, tenant_id: str, job_id: str, change: Callable[[Job], Job | None]) -> Job | None:
        for _ in attempts(RACES):
            job, item = self._read(keys.job(tenant_id, job_id))
            if job is None or (changed := change(job)) is None:
                return None
            # Taking a job is not announced. Its marker then shows it as due too early, which `due` checks.
            is_taken = changed.status == "running" and job.is_due(changed.due_at)
            old, new = item["stamp"], new_id()
            staged = self._stage(changed, old, new, "#stamp IN (:old, :new)", old=old, new=new)
            try:
                self._database.transact(staged.actions[:1] if is_taken else staged.actions)
            except Unmet:
                self._blobs.delete([staged.blob] if staged.blob else [])
                continue
            self._blobs.delete([item["blob"]] if "blob" in item else [])
            return changed
        raise StorageFailure("Too many writers are changing one job at once.")

    def due(self, now: int, limit: int) -> list[tuple[str, str]]:
        shards = in_parallel(lambda pk: list(self._table.between(pk)), keys.shards(keys.OPEN_JOBS))
        markers = sorted((each for shard in shards for each in shard if each["due"] <= now), key=_age)
        names = [_named_by(marker) for marker in markers]
        items = self._table.get_all(keys.job(*name) for name in names)
        times = {name: items.get(keys.job(*name), {}).get("due", LATEST) for name in names}
        return sorted((name for name in names if times[name] <= now), key=times.__getitem__)[:limit]

    def unfinished(self, tenant_id: str, space_key: str | None = None) -> list[Job]:
        pk, prefix = keys.sharded(keys.OPEN_JOBS, tenant_id)
        markers = self._table.under(pk, f"{prefix}{keys.part(space_key)}#" if space_key else prefix)
        jobs = in_parallel(lambda marker: self.get(*_named_by(marker)), sorted(markers, key=_age))
        return [job for job in jobs if job and job.status != "done"]

    def stage(self, job: Job, sequence: int) -> Staged:
        """For the commit with that sequence."""
        return self._stage(job, f"at{sequence}", new_id())

    def blobs_of(self, jobs: Iterable[Job]) -> list[str]:
        """The payloads that writing these jobs would leave behind."""
        items = self._table.get_all(
            keys.job(job.tenant_id, job.id) for job in jobs if job.attempts or job.due_at != job.created_at
        )
        return [item["blob"] for item in items.values() if "blob" in item]

    def drop_stray_blobs(self, space: Space) -> None:
        """A payload's name says what its write depended on, and so whether that write can still land."""
        stray = []
        for name in self._blobs.names(_folder(space.key)):
            *_, job_id, basis, _ = name.split("/")
            head, item = self._table.get_together(
                (keys.space(space.key), keys.HEAD), keys.job(space.tenant_id, job_id)
            )
            if basis.startswith("at"):
                may_land = int(basis[2:]) > (head["sequence"] if head else 0)
            else:
                may_land = basis == (item["stamp"] if item else _NEW)
            if not may_land and name != (item or {}).get("blob"):
                stray.append(name)
        self._blobs.delete(stray)

    def _read(self, key: keys.Key) -> tuple[Job | None, Item]:
        for _ in attempts():
            if (item := self._table.get(key)) is None:
                return None, {}
            with suppress(Absent):  # The job has changed since its item was read.
                body = self._blobs.get(item["blob"])[0] if "blob" in item else item["body"]
                return codec.load(Job, body), item
        raise StorageFailure("A job's payload is missing from the bucket.")

    def _stage(self, job: Job, basis: str, stamp: str, when: str = "", **values: object) -> Staged:
        body, blob = codec.dump(job), None
        if len(body) > SPILL_BYTES:
            blob = f"{_folder(job.space_key)}{keys.part(job.id)}/{basis}/{stamp}"
            self._blobs.put(blob, body)
        due = job.due_at if job.status in ("queued", "running") else LATEST
        expires = (job.due_at + _KEPT_FOR) // 1000 if job.status == "done" else None
        item = {"body": None if blob else body, "blob": blob, "stamp": stamp, "due": due, "expires": expires}
        marker = (
            self._table.delete(keys.open_job(job))
            if job.status == "done"
            else self._table.update(
                keys.open_job(job),
                "SET #due = :due, #stamp = :stamp, #added = if_not_exists(#added, :added)",
                due=due,
                stamp=stamp,
                added=time.time_ns(),
            )
        )
        return Staged([self._table.put(keys.job(job.tenant_id, job.id), item, when, **values), marker], blob)


def _folder(space_key: str) -> str:
    return f"spaces/{keys.part(space_key)}/jobs/"


def _named_by(marker: Item) -> tuple[str, str]:
    tenant, *_, job_id = key_of(marker)[1].split("#")
    return unquote(tenant), job_id


def _age(marker: Item) -> int:
    return int(marker["added"])
