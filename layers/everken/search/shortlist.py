"""Picks the memories worth a close look, by a rough score that is cheap to compute for all of them."""

from dataclasses import dataclass

import numpy as np

from everken.domain.limits import DAY
from everken.search.cues import ASSISTANT_ROLES, USER_ROLES
from everken.search.index import Mask, SearchIndex, Slots, highest
from everken.search.query import Query
from everken.search.scan import Corpus, Floats, Scan

SHORTLIST = 100
NEIGHBOURS = ("previous", "next", "second_previous", "second_next")

Signals = dict[str, Floats]
"""By name, a value for each shortlisted memory."""

# The rough score counts in standard deviations of the cosine. It only has to keep the evidence listed.
_KEYWORDS = 6.0
_CONTEXT = 0.6
_SPEAKER = 2.5
_DATE = 3.0
_DATE_SLACK = 7 * DAY


@dataclass(frozen=True, slots=True)
class Shortlist:
    scan: Scan
    slots: Slots
    window: Slots
    """Five rows: the slots, then their `NEIGHBOURS`. One that is missing or invisible is slot 0."""
    accompanied: Mask
    """Whether each has a neighbour."""
    passages: Slots
    """The one of each that is nearest to the query."""
    rough: Floats
    """By slot, from the memory's own text."""
    meant: Floats
    """By speaker code: how surely the query is about that speaker."""


def shortlists(query: Query, scans: list[Scan], corpus: Corpus, size: int) -> list[Shortlist]:
    """The best `size` memories of all the spaces together, for each space that has some."""
    own = [_text_score(query, each, corpus) for each in scans]
    meant = [_speakers_meant(query, each.index) for each in scans]
    scores = [_with_context(query, each.index, *pair) for each, *pair in zip(scans, own, meant, strict=True)]
    chosen = highest(np.concatenate(scores), np.concatenate([each.visible for each in scans]), size)
    found = []
    for each, rough, speakers in zip(scans, own, meant, strict=True):
        inside = chosen.searchsorted(len(rough))
        if inside:
            slots = chosen[:inside]
            window, passages = _window(each, slots), each.best_passages(slots)
            found.append(
                Shortlist(each, slots, window, window[1:].max(axis=0) > 0, passages, rough, speakers)
            )
        chosen = chosen[inside:] - len(rough)
    return found


def days_apart(query: Query, starts: Slots, ends: Slots) -> Floats:
    """From each span to the query's nearest date: 0 if they overlap."""
    gaps = [np.maximum(start - ends, starts - end) for start, end in query.dates]
    days: Floats = (np.maximum(np.min(gaps, axis=0), 0) / DAY).astype(np.float32)
    return days


def _window(scan: Scan, slots: Slots) -> Slots:
    before, after = scan.index.before.values, scan.index.after.values
    previous, following = before[slots], after[slots]
    window = np.array([slots, previous, following, before[previous], after[following]])
    window *= scan.visible[window]
    return window


def _text_score(query: Query, scan: Scan, corpus: Corpus) -> Floats:
    meaning = np.maximum(scan.cosines - corpus.cosine_mean, 0) * (
        max(query.latin, 0.3) / corpus.cosine_spread
    )
    score: Floats = (meaning + scan.keywords * _KEYWORDS) * scan.visible
    return score


def _with_context(query: Query, index: SearchIndex, own: Floats, meant: Floats) -> Floats:
    score = own
    if index.session_count:
        before, after = index.before.values, index.after.values
        near = np.maximum(own.take(before), own.take(after))
        wider = np.maximum(near.take(before), near.take(after))
        # A memory outside any session stands in for its own neighbours.
        least = own * np.where(index.session.values, np.float32(0.5), np.float32(1))
        score = own + _CONTEXT * (np.maximum(near, least) + np.maximum(wider, least) * 0.7)
    if meant.any():
        bonus = meant * _SPEAKER
        bonus[0] = bonus.max()  # What has no speaker may be about anyone.
        score = score + bonus.take(index.speaker.values)
    if query.dates:
        score = score + _near_a_date(query, index) * np.float32(_DATE)
    return score


def _near_a_date(query: Query, index: SearchIndex) -> Mask:
    near = np.zeros(len(index) + 1, np.bool_)
    for start, end in query.dates:
        near |= (index.observed.values >= start) & (index.observed.values < end + _DATE_SLACK)
        near |= (index.event_end.values > start) & (index.event_start.values < end)
    return near


def _speakers_meant(query: Query, index: SearchIndex) -> Floats:
    """The first speaker named counts most. Failing a name, "I" is the user and "did you" the assistant."""
    meant = np.zeros(len(index.speaker_codes) + 1, np.float32)
    for place, name in enumerate(query.speakers):
        if code := index.speaker_codes.get(name):
            meant[code] = 0.6 if place else 1.0
    if not query.speakers:
        roles = ASSISTANT_ROLES if "addressed" in query.cues else USER_ROLES
        for name, code in index.role_codes.items():
            meant[code] = name.lower() in roles
    return meant
