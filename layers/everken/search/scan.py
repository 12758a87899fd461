"""The first pass: BM25 and cosine for every visible memory, on one scale across all the spaces read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from everken.ports.models import Vectors
from everken.search.index import Mask, SearchIndex, Slots
from everken.search.keywords import KIND, WORD
from everken.search.query import Query

Scope = tuple[SearchIndex, Mask]
Floats = NDArray[np.floating[Any]]

SATURATION = 1.2
LENGTH_DISCOUNT = 0.6
MAX_KEYS = 96
"""A longer query keeps its rarest keys."""

_KIND_SHARES = np.array([0.75, 0.05, 0.2, 0.2], np.float32)
_KINDS = np.eye(4, dtype=np.float32)
# A few imagined unrelated memories keep the statistics of a tiny space sane.
_PRIOR_ROWS, _PRIOR_MEAN, _PRIOR_SPREAD = 5, 0.08, 0.1


@dataclass(frozen=True, slots=True)
class Corpus:
    """Statistics of all the visible memories, in every space read."""

    passages: int
    mean_length: float
    mean_passage_length: float
    cosine_mean: float
    cosine_spread: float
    keys: NDArray[np.uint64]
    """Those of the query's that are used."""
    weights: Floats
    """By key and kind of key: its rarity, as a share of that of all the query's keys of the kind."""
    holders: Floats
    """By key: how many passages hold it."""


class Scan:
    """One space's matches. Arrays are by slot, and an invisible memory matches nothing."""

    def __init__(self, query: Query, scope: int, index: SearchIndex, visible: Mask) -> None:
        self.scope, self.index, self.visible = scope, index, visible
        self.passage_cosines = index.vectors.cosines(query.vector)
        self.cosines = index.best_of_passages(self.passage_cosines) * visible
        keys, passages, counts = index.postings.find(query.keys)
        slots: Slots = index.owner.values[passages]
        seen = visible[slots]
        # By posting.
        self.keys, self.passages, self.slots = keys[seen], passages[seen], slots[seen]
        self.counts = counts[seen].astype(np.float32)
        self.keywords: Floats = self.cosines[:0]

    def keep_keys(self, kept: Mask) -> None:
        seen = kept[self.keys]
        self.keys = (kept.cumsum() - 1)[self.keys[seen]]
        self.passages, self.slots, self.counts = self.passages[seen], self.slots[seen], self.counts[seen]

    def score_keywords(self, corpus: Corpus) -> None:
        """The BM25 of each memory's best passage."""
        lengths = self.index.passage_length.values
        gains = saturate(self.counts, lengths[self.passages] / corpus.mean_passage_length)
        gains *= (corpus.weights @ _KIND_SHARES)[self.keys]
        scores = np.bincount(self.passages, gains, len(lengths)).astype(np.float32)
        self.keywords = np.maximum(self.index.best_of_passages(scores), 0)

    def guess_missing_cosines(self, corpus: Corpus) -> None:
        """A memory that awaits its vectors is taken to be as close as its keywords suggest."""
        missing = (self.visible > self.index.embedded.values).nonzero()[0]
        if len(missing):
            self.cosines[missing] = np.minimum(corpus.cosine_mean + 0.6 * self.keywords[missing], 0.8)

    def best_passages(self, slots: Slots) -> Slots:
        """The passage of each that is nearest to the query."""
        firsts: Slots = self.index.first_passage.values[slots]
        counts = self.index.passage_count.values[slots]
        if counts.max() == 1:
            return firsts
        ends = counts.cumsum()
        passages = np.arange(ends[-1]) + (firsts - ends + counts).repeat(counts)
        order = np.lexsort((self.passage_cosines[passages], np.arange(len(slots)).repeat(counts)))
        best: Slots = passages[order[ends - 1]]
        return best


def saturate(counts: Floats, relative_lengths: Floats) -> Floats:
    """BM25's credit for a term: 1 for one occurrence in a text of average length."""
    damping = relative_lengths * (SATURATION * LENGTH_DISCOUNT) + SATURATION * (1 - LENGTH_DISCOUNT)
    return counts * np.float32(SATURATION + 1) / (counts + damping)


def scan(query: Query, scopes: Sequence[Scope]) -> tuple[list[Scan], Corpus] | None:
    """Nothing if no memory is visible."""
    masks = [index.visible(mask) for index, mask in scopes]
    scans = [Scan(query, at, scopes[at][0], mask) for at, mask in enumerate(masks) if mask.any()]
    if not scans:
        return None
    keys = query.keys
    holders = np.bincount(np.concatenate([each.keys for each in scans]), minlength=len(keys))
    if len(keys) > MAX_KEYS:
        kept = _rarest(keys, holders)
        keys, holders = keys[kept], holders[kept]
        for each in scans:
            each.keep_keys(kept)
    corpus = _describe(scans, keys, holders.astype(np.float32))
    for each in scans:
        each.score_keywords(corpus)
        each.guess_missing_cosines(corpus)
    return scans, corpus


def _rarest(keys: NDArray[np.uint64], holders: Slots) -> Mask:
    """Keys that match something come first, and of those the words."""
    kept = np.zeros(len(keys), np.bool_)
    kept[np.lexsort((holders, keys & KIND != WORD, holders == 0))[:MAX_KEYS]] = True
    return kept


def _describe(scans: list[Scan], keys: NDArray[np.uint64], holders: Floats) -> Corpus:
    size = sum(int(np.count_nonzero(each.visible)) for each in scans)
    passages = sum(int(each.index.passage_count.values @ each.visible) for each in scans)
    length = max(1.0, sum(float(each.index.length.values @ each.visible) for each in scans))
    embedded = sum(int(np.count_nonzero(each.cosines != 0)) for each in scans)
    cosines: Vectors = np.concatenate([each.cosines for each in scans])
    count = embedded + _PRIOR_ROWS
    mean = (float(cosines.sum()) + _PRIOR_ROWS * _PRIOR_MEAN) / count
    square = (float(cosines @ cosines) + _PRIOR_ROWS * (_PRIOR_MEAN**2 + _PRIOR_SPREAD**2)) / count
    rarity = np.log((passages + _PRIOR_ROWS + 1) / (holders + 0.5))
    weights = _KINDS[keys & KIND] * rarity[:, None]
    weights /= weights.sum(axis=0) + 1e-9
    spread = max(square - mean**2, 1e-4) ** 0.5
    return Corpus(passages, length / size, length / passages, mean, spread, keys, weights, holders)
