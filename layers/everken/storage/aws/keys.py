"""Where each kind of item lives. No key holds a caller's text: a space is named by its digest."""

import re
from typing import Literal
from urllib.parse import quote
from zlib import crc32

from everken.domain.jobs import Job, JobKind
from everken.domain.space import digest

Key = tuple[str, str]

SPACE, OPEN_JOBS, EVENTS = "space", "open", "events"
# In this order, so that one descending query returns the head, the state, and then the newest rows.
ROW, STATE, HEAD = "row#", "state", "top"
LEFTOVERS = "leftovers"
SHARDS = 8
ROWS_IN_COMMIT = 32

Queue = Literal["extract", "conflicts", "reconcile"]
QUEUES: dict[JobKind, Queue] = {
    "learn": "extract",
    "extract": "extract",
    "embed": "extract",
    "conflicts": "conflicts",
    "erase": "reconcile",
    "erase_tenant": "reconcile",
}

_PLAIN = re.compile(r"[A-Za-z0-9_-]{1,64}")


def part(id: str) -> str:
    """An id that may come from a caller, in a form that is short and holds no separator."""
    return id if _PLAIN.fullmatch(id) else f"~{digest(id.encode(errors='backslashreplace').decode())}"


def tenant_part(tenant_id: str) -> str:
    """Reversible, since the stream's reader has only the keys."""
    return quote(tenant_id, safe="")


def space(space_key: str) -> str:
    return f"{SPACE}#{space_key}"


def address(sequence: int, number: int = 0) -> int:
    """Names one record of one commit."""
    return sequence * ROWS_IN_COMMIT + number


def row(space_key: str, at: int) -> Key:
    return space(space_key), f"{ROW}{at:015}"


def lookups(space_key: str, epoch: int, key: str) -> str:
    """The partition of one exact key of a large space."""
    return all_lookups(space_key, epoch)[crc32(key.encode()) % SHARDS]


def all_lookups(space_key: str, epoch: int) -> list[str]:
    return shards(f"lookup#{space_key}#{epoch}")


def home(tenant_id: str, record_id: str) -> Key:
    return f"home#{tenant_part(tenant_id)}#{part(record_id)}", "-"


def listing(tenant_id: str) -> str:
    return f"spaces#{tenant_part(tenant_id)}"


def held(tenant_id: str) -> Key:
    return f"held#{tenant_part(tenant_id)}", "-"


def job(tenant_id: str, job_id: str) -> Key:
    return f"job#{tenant_part(tenant_id)}#{part(job_id)}", "-"


def open_job(of: Job) -> Key:
    pk, prefix = sharded(OPEN_JOBS, of.tenant_id)
    return pk, f"{prefix}{part(of.space_key)}#{QUEUES[of.kind]}#{part(of.id)}"


def sharded(kind: str, tenant_id: str) -> Key:
    """A partition and a prefix: one query finds a tenant's items, and `SHARDS` find everyone's."""
    return f"{kind}#{crc32(tenant_id.encode()) % SHARDS}", f"{tenant_part(tenant_id)}#"


def shards(kind: str) -> list[str]:
    return [f"{kind}#{shard}" for shard in range(SHARDS)]
