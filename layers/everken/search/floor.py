"""Absolute judgements, which an order cannot give: is a memory close, does anything bear on the query?"""

import math
from dataclasses import dataclass

import numpy as np

from everken.search.index import Mask
from everken.search.query import Query
from everken.search.scan import Corpus, Floats
from everken.search.shortlist import Signals

_MEANING_SHARE = 0.65
_ENOUGH_PARTS = 0.4
_FEW = 8
_LARGEST_FITTED = 1_500
"""In passages. A larger space is judged as one of this size."""
# With no keyword in common, a memory is plainly unrelated below both this cosine and this share of the best.
_UNRELATED_COSINE = 0.25
_UNRELATED_SHARE = 0.35


@dataclass(frozen=True, slots=True)
class Floor:
    """A logistic model of whether anything stored bears on a query."""

    weights: dict[str, float]
    """One for each of `bearing_signs`."""
    model: str
    """The embedder for which `direction` was fitted."""
    direction: Floats
    """The way in which questions that a space can answer depart from it, as against those that it cannot."""
    neutral: float
    """Halfway between how far the two kinds go that way. It is assumed under any other embedder."""

    def bears(self, signs: dict[str, float], departure: Floats, model: str) -> bool:
        leaning = float(departure @ self.direction) if model == self.model else self.neutral
        return leaning + sum(self.weights[name] * value for name, value in signs.items()) > 0


def closeness(query: Query, signals: Signals) -> Floats:
    """From 0 to 1, by the memory's own text alone: 1 for the query itself."""
    share = _MEANING_SHARE * (1 + query.latin) / 2
    return share * _meaning(query, signals) + (1 - share) * signals["keywords.cover"]


def plainly_bears(query: Query, signals: Signals) -> bool:
    """What needs no weighing: all of the query's words, an identifier or a date is found."""
    if not query.has_topic and ("personal" in query.cues or query.speakers):
        return True
    exact = signals["keywords.identifiers"] + signals["date.within"]
    # Words of other scripts are not stemmed: they are found by their ideographs or their openings.
    if not query.latin:
        exact = exact + (signals["keywords.parts"] > (_ENOUGH_PARTS if len(query.keys) > 2 else 0))
    return bool(exact.any() or signals["keywords.cover"].max() > 0.99)


def bearing_signs(query: Query, signals: Signals, corpus: Corpus, close: Floats) -> dict[str, float]:
    """What the `Floor` weighs."""
    best = int(close.argmax())
    meaning = float(_meaning(query, signals).max())
    cover = float(signals["keywords.cover"].max())
    foreign = not query.english and len(query.keys) > 8
    personal = float("personal" in query.cues)
    words, akin = float(signals["meaning.words"].max()), float(signals["meaning.akin"].max())
    size = math.log(min(corpus.passages, _LARGEST_FITTED))
    unknown = corpus.keys[corpus.holders == 0].tolist()
    chatter = signals["style.question"] + signals["style.exclamation"] + signals["style.reaction"]
    return {
        "constant": 1.0,
        "meaning": meaning,
        "closeness": float(close[best]),
        "cover": cover,
        "phrases": float(signals["keywords.phrases"].max()),
        "keywords": min(float(signals["keywords.passage"].max()), 1.0),
        # The more text there is, the closer its best match is by chance.
        "size": size,
        "size_squared": size**2 / 10,
        "meaning_by_size": meaning * size / 3,
        "has_senses": float(signals["meaning.has_senses"].max()),
        "senses": words,
        "senses_by_size": words * size / 3,
        "akin": akin,
        "akin_by_size": akin * size / 3,
        "weakest_sense": float(signals["meaning.weakest_word"].max()),
        "length": math.log1p(corpus.mean_passage_length),
        "chatter": float(np.count_nonzero(chatter)) / (len(chatter) + 5),
        "unknown_name": float(query.english and not query.dates and not query.names.isdisjoint(unknown)),
        "personal": personal,
        "personal_in_few": personal / (1 + corpus.passages / _FEW),
        "advice": float("advice" in query.cues),
        "names_speaker": float(bool(query.speakers)),
        "foreign_meaning": meaning * foreign,
        "foreign_cover": cover * foreign,
        "other_script": 1 - query.latin,
        "other_script_cover": cover**0.5 * (1 - query.latin),
    }


def related(query: Query, signals: Signals) -> Mask:
    """False for a memory that nothing ties to the query. A session may tie its records."""
    meaning = _meaning(query, signals)
    least = min(_UNRELATED_COSINE, _UNRELATED_SHARE * float(meaning.max())) if query.has_topic else 0
    ties = signals["keywords.passage"] + signals["date.within"] + signals["session.inside"]
    return (meaning >= least) | (ties > 0)


def _meaning(query: Query, signals: Signals) -> Floats:
    """An English embedder puts any two texts of another script close together, so those are lowered."""
    cosines: Floats = np.minimum(np.maximum(signals["meaning.cosine"], 0), 1)
    return cosines if query.latin == 1 else cosines ** np.float32(4 - 3 * query.latin)
