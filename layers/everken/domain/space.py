"""A space is one tenant's memory of one end user: a numbered sequence of changes to its records."""

import hashlib
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from everken.domain.memory import Memory, new_id
from everken.domain.self_model import Competence
from everken.domain.tension import Tension

DEFAULT_USER = "@default"
EVERY_USER = "*"
ACCESS_BLOCK = 256


def digest(*parts: str) -> str:
    """A fixed-length name for some text, so that look-alike texts never share a prefix."""
    text = "".join(f"{len(part)}:{part}" for part in parts)
    # A filter's label may hold a lone surrogate, which then matches nothing.
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


@dataclass(frozen=True, order=True)
class Space:
    tenant_id: str
    user_id: str

    @cached_property
    def key(self) -> str:
        """Names the space in storage without holding the user id, which an erasure must remove."""
        return digest(self.tenant_id, self.user_id)


@dataclass(frozen=True, slots=True)
class Head:
    """Where a space stands. One that was never written to has the defaults."""

    sequence: int = 0
    """Counts commits, and never restarts."""
    epoch: int = 0
    """Counts erasures of the whole space. Records of an earlier epoch no longer exist."""
    positions: int = 0
    """The position that the next memory takes."""
    held: int = 0
    forgotten_since: int | None = None
    """No memory that awaits its purge was forgotten before this."""


@dataclass(frozen=True, slots=True)
class Indexed:
    """A memory as stored, with what was derived from its text."""

    memory: Memory
    keys: tuple[str, ...]
    """Exact names under which it can be looked up: see `domain.lookup`."""
    entry: bytes = b""
    """Its vectors and terms, in the format of `search.entry`."""

    @property
    def id(self) -> str:
        return self.memory.id


@dataclass(frozen=True, slots=True)
class Erasure:
    """Makes some memories unreadable at once, however many, while a job removes their rows."""

    id: str
    bitmap: bytes

    @classmethod
    def of(cls, positions: Iterable[int]) -> "Erasure":
        ordered = sorted(positions)
        bits = bytearray(ordered[-1] // 8 + 1)
        for position in ordered:
            bits[position // 8] |= 1 << position % 8
        return cls(new_id(), zlib.compress(bits))

    def positions(self) -> list[int]:
        bits = zlib.decompress(self.bitmap)
        # Each purge leaves a record that every load reads, and nearly all of its bytes are empty.
        filled = ((found.start(), found[0][0]) for found in re.finditer(rb"[^\0]", bits))
        return [8 * at + bit for at, byte in filled for bit in range(8) if byte >> bit & 1]


@dataclass(frozen=True, slots=True)
class Accesses:
    """Read counts for a block of positions, kept apart so that a read never rewrites a memory."""

    block: int
    counts: dict[int, tuple[int, int]]
    """For each position that was read: how often, and when last."""

    @property
    def id(self) -> str:
        return f"accesses-{self.block}"


Record = Indexed | Tension | Competence | Erasure | Accesses


def erased_by(records: Iterable[Record]) -> set[int]:
    """The positions that the erasures among them list."""
    return {position for record in records if isinstance(record, Erasure) for position in record.positions()}
