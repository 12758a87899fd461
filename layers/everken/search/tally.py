"""How many memories there are of each tier and type."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from everken.domain.memory import Memory, MemoryType, Tier
from everken.search.columns import TIERS, TYPES, Columns
from everken.search.index import Mask


@dataclass(frozen=True, slots=True)
class Tally:
    total: int
    by_tier: dict[Tier, int]
    by_type: dict[MemoryType, int]

    @classmethod
    def of(cls, memories: Sequence[Memory]) -> "Tally":
        tiers, types = Counter(each.tier for each in memories), Counter(each.type for each in memories)
        return cls(
            len(memories), {tier: tiers[tier] for tier in TIERS}, {kind: types[kind] for kind in TYPES}
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.total + other.total,
            {tier: self.by_tier[tier] + other.by_tier[tier] for tier in TIERS},
            {kind: self.by_type[kind] + other.by_type[kind] for kind in TYPES},
        )


NOTHING = Tally(0, dict.fromkeys(TIERS, 0), dict.fromkeys(TYPES, 0))


def tally_of(columns: Columns, mask: Mask) -> Tally:
    tiers, types = columns["tier"], columns["type"]
    return Tally(
        int(np.count_nonzero(mask)),
        {tier: int(np.count_nonzero(mask & (tiers == code))) for code, tier in enumerate(TIERS)},
        {kind: int(np.count_nonzero(mask & (types == code))) for code, kind in enumerate(TYPES)},
    )
