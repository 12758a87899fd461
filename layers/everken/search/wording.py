"""The signals that come from the query's single words: those found as they are, and those found in sense."""

import numpy as np

from everken.search.index import Slots
from everken.search.keywords import IDENTIFIER, PART, PHRASE, WORD
from everken.search.query import Query
from everken.search.scan import Corpus, Floats, Scan, saturate
from everken.search.senses import sense_of
from everken.search.shortlist import NEIGHBOURS, Shortlist, Signals

_WORDS_AND_PARTS = np.array([0.6, 0, 0.4, 0], np.float32)
_MOST_SENSES = 8
_SENSES = (
    "meaning.has_senses",
    "meaning.nearest_word",
    "meaning.words",
    "meaning.weakest_word",
    "meaning.akin",
    "neighbours.previous_senses",
    "neighbours.senses",
)
_CHANCE = 0.15
"""How near a passage's nearest word comes to any sense."""
# Above chance: how near words that are akin come, and the least for two that have one stem.
_AKIN, _SAME_STEM = 0.2, 0.3


def wording(query: Query, shortlist: Shortlist, corpus: Corpus) -> Signals:
    counts = _key_counts(shortlist.scan, shortlist.window, len(corpus.keys))
    held = np.minimum(counts, 1)
    return _keywords(shortlist, counts, held, corpus) | _senses(query, shortlist, held, corpus)


def _key_counts(scan: Scan, window: Slots, keys: int) -> Floats:
    """For each of the query's keys, how often each slot of the window holds it."""
    place, size = _numbered(window, scan), window.size + 1
    counts = np.bincount(scan.keys * size + place.take(scan.slots), scan.counts, keys * size)
    return counts.astype(np.float32).reshape(keys, size).take(place.take(window), axis=1)


def _numbered(slots: Slots, scan: Scan) -> Slots:
    """By slot, a place of it among these, counted from 1, or 0."""
    place = np.zeros(len(scan.visible), np.intp)
    place[slots.ravel()] = np.arange(1, slots.size + 1)
    return place


def _keywords(shortlist: Shortlist, counts: Floats, held: Floats, corpus: Corpus) -> Signals:
    scan, window, accompanied = shortlist.scan, shortlist.window, shortlist.accompanied
    lengths = scan.index.length.values.take(window) / corpus.mean_length
    credit = saturate(counts, lengths)
    weights = corpus.weights @ _WORDS_AND_PARTS
    holds, previous = held[:, 0], held[:, 1]
    own, cover = corpus.weights.T @ credit[:, 0], corpus.weights.T @ holds
    each = (weights @ credit.reshape(len(weights), window.size)).reshape(window.shape)
    together = saturate(counts.sum(axis=1), lengths.sum(axis=0) / (window > 0).sum(axis=0, dtype="f4"))
    # The shortlist is in the order of writing, and what first brings a thing up tends to tell most of it.
    firsts = holds / np.maximum(holds.cumsum(axis=1), 1)
    return {
        "keywords.passage": scan.keywords[shortlist.slots],
        "keywords.with_meaning": shortlist.rough[shortlist.slots],
        "keywords.words": own[WORD],
        "keywords.parts": own[PART],
        "keywords.cover": cover[WORD],
        "keywords.phrases": cover[PHRASE],
        "keywords.identifiers": cover[IDENTIFIER],
        "keywords.first_mention": weights @ firsts * accompanied,
        "neighbours.keywords": weights @ together * accompanied,
        "neighbours.previous_adds": weights @ (previous > holds),
        "neighbours.raises_topic": weights @ (holds > previous + held[:, 3]) * accompanied,
        **{f"neighbours.{name}_keywords": row for name, row in zip(NEIGHBOURS, each[1:], strict=True)},
    }


def _senses(query: Query, shortlist: Shortlist, held: Floats, corpus: Corpus) -> Signals:
    """How near its words come to each of the query's rarest. All are 0 if the embedder gives no senses."""
    scan, slots, window = shortlist.scan, shortlist.slots, shortlist.window
    keys, rarity = corpus.keys.tolist(), corpus.weights[:, WORD]
    used = [at for at in (-rarity).argsort().tolist() if keys[at] in query.senses][:_MOST_SENSES]
    if not used:
        return dict.fromkeys(_SENSES, np.zeros(len(slots), np.float32))
    weights = rarity.take(used)
    weights /= weights.sum()
    senses = b"".join([*(query.senses[keys[at]] for at in used), sense_of(query.vector)])
    near, known = scan.index.senses.nearness(senses, shortlist.passages)
    # By word and place in the window. A neighbour that is not shortlisted counts by its keywords alone.
    listed = np.zeros((len(used), len(slots) + 1), np.float32)
    listed[:, 1:] = near[:-1] - _CHANCE
    found = listed.take(_numbered(slots, scan).take(window), axis=1)
    np.maximum(found, held.take(used, axis=0) * _SAME_STEM, out=found)
    own = found[:, 0]
    values = (
        known,
        near[-1],
        weights @ own,
        own.min(axis=0),
        weights @ np.minimum(own, _AKIN),
        weights @ np.maximum(found[:, 1] - own, 0),
        weights @ found.max(axis=1) * shortlist.accompanied,
    )
    return dict(zip(_SENSES, values, strict=True))
