"""Ranks the memories of one or more spaces for a query: scan all, shortlist, measure, mix."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from everken.search.floor import bearing_signs, closeness, plainly_bears, related
from everken.search.index import Slots, highest
from everken.search.mix import fitted, inputs_of, shares
from everken.search.query import Query
from everken.search.scan import Floats, Scan, Scope, scan
from everken.search.shortlist import SHORTLIST, Shortlist, shortlists
from everken.search.signals import measure

# What the newest memory of a shortlist gains on the oldest: a tie-break, or more if asked about now.
_RECENCY = 0.1
_RECENCY_WHEN_CURRENT = 1.0
_SCORE_DECAY = 0.05
_FUSION_OFFSET = 60


@dataclass(frozen=True, slots=True)
class Hit:
    scope: int
    row: int
    score: float
    """From 0 to 1. It never rises down a list."""
    cosine: float
    """Of its best passage, or 0 if it has no vectors."""
    signals: dict[str, float] | None = None


def rank(
    query: Query, scopes: Sequence[Scope], limit: int, *, floor: bool = True, explain: bool = False
) -> list[Hit]:
    """The best of the rows that the masks allow. With `floor`, only those that bear on the query."""
    scanned = scan(query, scopes)
    if scanned is None or limit <= 0:
        return []
    scans, corpus = scanned
    lists = shortlists(query, scans, corpus, max(limit, SHORTLIST))
    evidence = measure(query, lists, corpus)
    signals, model = evidence.signals, fitted()
    close = closeness(query, signals)
    if floor and not plainly_bears(query, signals):
        signs = bearing_signs(query, signals, corpus, close)
        if not model.floor.bears(signs, evidence.departure, scans[0].index.model):
            return []
    inputs = inputs_of(evidence)
    merit = model.network.scores(inputs) + _recency(query, lists)
    order = (-merit).argsort(kind="stable")
    if floor:
        order = order[related(query, signals)[order]]
    scores = _scores(merit[order], close[order])[:limit]
    order = order[:limit]
    hits = _hits([(each.scan, each.slots) for each in lists], order, scores)
    if explain:
        explained = zip(hits, shares(inputs[order]), strict=True)
        return [replace(hit, signals=found) for hit, found in explained]
    return hits


def fuse(query: Query, scopes: Sequence[Scope], limit: int) -> list[Hit]:
    """Reciprocal-rank fusion of BM25 and cosine. First in both scores 1."""
    scanned = scan(query, scopes)
    if scanned is None or limit <= 0:
        return []
    scans = scanned[0]
    keywords = np.concatenate([each.keywords for each in scans])
    cosines = np.concatenate([each.cosines for each in scans])
    embedded = np.concatenate([each.visible & each.index.embedded.values for each in scans])
    fused = np.zeros(len(cosines), np.float32)
    for values, allowed in ((keywords, keywords > 0), (cosines, embedded)):
        places = _best_first(values, highest(values, allowed, max(limit, SHORTLIST)))
        fused[places] += (_FUSION_OFFSET + 1) / 2 / (_FUSION_OFFSET + 1 + np.arange(len(places)))
    order = _best_first(fused, highest(fused, fused > 0, limit))
    return _hits([(each, np.arange(len(each.visible))) for each in scans], order, fused[order])


def _best_first(values: Floats, places: Slots) -> Slots:
    return places[values[places].argsort(kind="stable")[::-1]]


def _recency(query: Query, lists: list[Shortlist]) -> Floats:
    observed = np.concatenate([each.scan.index.observed.values[each.slots] for each in lists])
    gain = _RECENCY_WHEN_CURRENT if "current" in query.cues else _RECENCY
    recency = np.empty(len(observed), np.float32)
    recency[observed.argsort(kind="stable")] = np.arange(len(observed)) * (gain / len(observed))
    return recency


def _scores(merit: Floats, close: Floats) -> Floats:
    """A hit is as close as the closest one that it outranks, less a little for trailing the first."""
    at_least = np.maximum.accumulate(close[::-1])[::-1]
    scores: Floats = np.minimum(at_least, 1) * np.exp((merit - merit[:1]) * _SCORE_DECAY)
    return scores


def _hits(spaces: list[tuple[Scan, Slots]], order: Slots, scores: Floats) -> list[Hit]:
    """`order` counts through the slots of all the spaces, one after another."""
    hits = []
    ends = list(accumulate(len(slots) for _, slots in spaces))
    for place, score in zip(order.tolist(), scores.tolist(), strict=True):
        space = bisect_right(ends, place)
        found, slots = spaces[space]
        slot = slots.item(place - ends[space])
        cosine = min(found.cosines.item(slot), 1.0) if found.index.embedded.values[slot] else 0.0
        hits.append(Hit(found.scope, slot - 1, score, cosine))
    return hits
