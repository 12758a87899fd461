"""The evidence for each shortlisted memory, as named numbers for the fitted mix.

A name is "group.detail", and `explain` reports by group. Zero means no evidence either way.
"""

import math
from dataclasses import dataclass

import numpy as np

from everken.search.cues import MEMORY_CUES, QUERY_CUES
from everken.search.query import Query
from everken.search.scan import Corpus, Floats
from everken.search.shortlist import NEIGHBOURS, Shortlist, Signals, days_apart
from everken.search.wording import wording

_ENDS_ASKING = MEMORY_CUES.index("ends_asking")
_STYLES = tuple(f"style.{cue}" for cue in MEMORY_CUES)
_CUE_STRENGTH = np.log1p(np.minimum(np.arange(256), 6)).astype(np.float32)
_ALSO_AGAINST_BEST = ("keywords.passage", "keywords.with_meaning", "neighbours.keywords", "session.best")


@dataclass(frozen=True, slots=True)
class Evidence:
    """One value for each shortlisted memory, in the order of the shortlists."""

    signals: Signals
    context: dict[str, float]
    """Facts about the query, which tell the mix which signals to trust."""
    departure: Floats
    """The query's vector, less the mean of the shortlist's."""


def measure(query: Query, lists: list[Shortlist], corpus: Corpus) -> Evidence:
    parts = [_measure_space(query, each, corpus) for each in lists]
    signals = parts[0]
    if len(parts) > 1:
        signals = {name: np.concatenate([part[name] for part in parts]) for name in signals}
    for name in _ALSO_AGAINST_BEST:
        signals[f"{name}_against_best"] = signals[name] / (float(signals[name].max()) + 0.01)
    signals["meaning.nearest_word"] = _standing(
        signals["meaning.nearest_word"], signals["meaning.has_senses"]
    )
    signals["meaning.words_standing"] = _standing(signals["meaning.words"], signals["meaning.has_senses"])
    # The embedder knows English, so other languages lean on keywords.
    own = signals["keywords.words"] + signals["keywords.parts"]
    signals["keywords.not_english"] = own * ((1 - query.latin * query.english) / (float(own.max()) + 0.01))
    cosines = signals["meaning.cosine"]
    signals["meaning.distinctive"], signals["meaning.typical"], centre = _distinctive(query, lists, cosines)
    context = {cue: float(cue in query.cues) for cue in QUERY_CUES} | {
        "latin": query.latin,
        "english": float(query.english),
        "names_speaker": float(bool(query.speakers)),
        "names_several": float(len(query.speakers) > 1),
        "has_date": float(bool(query.dates)),
        "length": math.log1p(min(len(query.keys), 64)),
        "best_cosine": float(cosines.max()),
        "best_cover": float(signals["keywords.cover"].max()),
    }
    return Evidence(signals, context, query.vector - centre)


def _measure_space(query: Query, shortlist: Shortlist, corpus: Corpus) -> Signals:
    style = _style(shortlist, corpus)
    speaker = _speaker(query, shortlist)
    return {
        **wording(query, shortlist, corpus),
        **_meaning(query, shortlist, corpus),
        **_exchange(shortlist),
        **_dates(query, shortlist),
        **speaker,
        **style,
        **_answer_form(query, style, speaker),
    }


def _standing(values: Floats, counted: Floats) -> Floats:
    """In standard deviations from the mean of those that count. The others are taken to be average."""
    count = int(np.count_nonzero(counted)) or 1
    departure = (values - float(values @ counted) / count) * counted
    return departure / (math.sqrt(float(departure @ departure) / count) + 0.02)


def _meaning(query: Query, shortlist: Shortlist, corpus: Corpus) -> Signals:
    scan, window = shortlist.scan, shortlist.window
    cosines = scan.cosines[window]
    standing = (cosines - corpus.cosine_mean) * (window > 0) / corpus.cosine_spread
    opening = scan.passage_cosines[scan.index.first_passage.values[shortlist.slots]]
    return {
        "meaning.cosine": cosines[0],
        "meaning.standing": standing[0],
        "meaning.in_english": standing[0] * (query.latin * query.english),
        "meaning.opening": (opening - cosines[0]) * scan.index.embedded.values[shortlist.slots],
        **{f"neighbours.{name}_meaning": row for name, row in zip(NEIGHBOURS, standing[1:], strict=True)},
    }


def _distinctive(query: Query, lists: list[Shortlist], cosines: Floats) -> tuple[Floats, Floats, Floats]:
    """Closeness to the query once the shortlist's centre is taken out, closeness to that centre, and it."""
    width = len(query.vector)
    vectors = np.concatenate([each.scan.index.vectors.take(each.passages, width) for each in lists])
    centre = np.full(len(vectors), 1 / len(vectors), np.float32) @ vectors
    typical = vectors @ centre
    common = float(np.dot(centre, centre))
    distances = np.sqrt(np.maximum(1 + common - 2 * typical, 0.05))
    distinctive: Floats = (cosines - typical + (common - float(np.dot(query.vector, centre)))) / distances
    return distinctive, typical - common, centre


def _exchange(shortlist: Shortlist) -> Signals:
    """Its part in its session: an answer to a matching question, or a stray match among other things."""
    index, slots, window = shortlist.scan.index, shortlist.slots, shortlist.window
    rough = shortlist.rough[window]
    asks = index.cues.values[:, _ENDS_ASKING][window[:2]].astype(np.float32)
    sessions = index.session.values[slots]
    inside = np.minimum(sessions, 1).astype(np.float32)
    best = np.zeros(index.session_count + 1, np.float32)
    if index.session_count:
        np.maximum.at(best, index.session.values, shortlist.rough)
    # What turns from the talk before it, and is taken up after it, is what brought the news.
    alike = index.vectors.likeness(index.first_passage.values.take(window[:4]))
    return {
        **{f"neighbours.{name}_alike": row for name, row in zip(NEIGHBOURS[:3], alike, strict=True)},
        "neighbours.best": rough[1:].max(axis=0),
        "neighbours.was_asked": asks[1],
        "neighbours.answers_match": asks[1] * rough[1],
        "style.asks_match": asks[0] * rough[0],
        "session.inside": inside,
        "session.best": best[sessions] * inside,
        "session.share": rough[0] / (best[sessions] + 0.5) * inside,
        "session.opening": (index.turn.values[slots] < 2) * inside,
    }


def _speaker(query: Query, shortlist: Shortlist) -> Signals:
    codes = shortlist.scan.index.speaker.values[shortlist.slots]
    meant = shortlist.meant[codes]
    return {
        "speaker.meant": meant,
        "speaker.named": meant * bool(query.speakers),
        "speaker.another": ((meant == 0) & (codes > 0)) * shortlist.meant.max(),
    }


def _dates(query: Query, shortlist: Shortlist) -> Signals:
    index, slots = shortlist.scan.index, shortlist.slots
    if not query.dates:
        nothing = np.zeros(len(slots), np.float32)
        return dict.fromkeys(("date.within", "date.said_near", "date.said_after", "date.event_near"), nothing)
    observed = index.observed.values[slots]
    said = days_apart(query, observed, observed + 1)
    event = days_apart(query, index.event_start.values[slots], index.event_end.values[slots])
    near = np.exp(said / -10)
    return {
        "date.within": (np.minimum(said, event) == 0).astype(np.float32),
        "date.said_near": near,
        "date.said_after": near * (observed >= query.dates[0][0]),
        "date.event_near": np.exp(event / -3),
    }


def _style(shortlist: Shortlist, corpus: Corpus) -> Signals:
    index, slots = shortlist.scan.index, shortlist.slots
    lengths = index.length.values[slots]
    return {
        "style.length": np.log1p(np.minimum(lengths, 500)),
        "style.relative_length": np.log(np.minimum(lengths / corpus.mean_length, 5) + 0.1),
        "style.dated": (index.event_start.values[slots] != index.observed.values[slots]).astype(np.float32),
        **dict(zip(_STYLES, _CUE_STRENGTH.take(index.cues.values.take(slots, axis=0).T), strict=True)),
    }


def _answer_form(query: Query, style: Signals, speaker: Signals) -> Signals:
    """Whether it has the form of what is asked for: a time for "when", a number for "how many"."""
    nothing = np.zeros(len(style["style.length"]), np.float32)

    def given(cue: str, *signs: Floats) -> Floats:
        return np.minimum(sum(signs, nothing), 0.7) if cue in query.cues else nothing

    return {
        "answer_form.time": given("when", style["style.time"]),
        "answer_form.date": given("when", style["style.dated"]),
        "answer_form.amount": given("amount", style["style.number"]),
        "answer_form.name": given("name", style["style.name"]),
        "answer_form.preference": given("advice", style["style.rule"], style["style.taste"]),
        "speaker.in_overview": given("overview", speaker["speaker.meant"]),
    }
