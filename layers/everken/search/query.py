"""Reads a query once into everything that ranking compares."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from everken.language.dates import find_dates
from everken.language.tokens import STOP_WORDS, fold, stems, terms, words
from everken.ports.models import Embedder, Reading, Vectors
from everken.search.cues import FRAMING, ROLES, query_cues
from everken.search.keywords import keywords, word_key
from everken.search.senses import sense_of, topical_words

_MAX_DATES = 8
# Of a long query the embedder reads the opening and the end, which is where a question stands.
_OPENING, _ENDING = 300, 500
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+")
_WORD = re.compile(r"(\w+)(['’]s\b)?")


@dataclass(frozen=True, slots=True)
class Query:
    vector: Vectors
    keys: NDArray[np.uint64]
    """Distinct keyword keys."""
    senses: dict[int, bytes]
    """By a word's key. Empty if the embedder gives none."""
    names: frozenset[int]
    """The keys of the words that are capitalised in mid-sentence."""
    has_topic: bool
    """False for a query such as "what do you know about me?"."""
    speakers: tuple[str, ...]
    """The speakers that it names, in the order in which it names them."""
    dates: tuple[tuple[int, int], ...]
    """Each is a start and an exclusive end."""
    cues: frozenset[str]
    latin: float
    """The share of its characters that are in the Latin script."""
    english: bool
    """Whether it has an English function word."""


def read_query(text: str, embedder: Embedder, *, now: int, timezone: str, speakers: Collection[str]) -> Query:
    found = words(text)
    named = _named(text, found, speakers)
    letters = "".join(found)
    dates = find_dates(text, now, timezone)[:_MAX_DATES]
    topic = text if FRAMING.isdisjoint(found) else _WORD.sub(_unless_framing, text)
    keys = keywords(topic).keys
    [reading] = embedder.embed([_as_spoken(_abridged(text), named)])
    return Query(
        vector=reading.vector,
        keys=np.array(list(dict.fromkeys(keys or keywords(text).keys)), np.uint64),
        senses=_senses(reading),
        names=frozenset(map(word_key, terms(" ".join(_NAME.findall(text))))),
        has_topic=bool(keys),
        speakers=named,
        dates=tuple((span.start, span.end) for span in dates),
        cues=query_cues(found),
        latin=len(letters.encode("ascii", "ignore")) / len(letters) if letters else 1.0,
        english=not STOP_WORDS.isdisjoint(found),
    )


def _unless_framing(word: re.Match[str]) -> str:
    return "" if word[1].lower() in FRAMING else word[0]


def _senses(reading: Reading) -> dict[int, bytes]:
    places = topical_words(reading)
    keys = map(word_key, stems(places))
    return {key: sense_of(reading.word_vectors[at]) for key, at in zip(keys, places.values(), strict=True)}


def _abridged(text: str) -> str:
    return text if len(text) <= _OPENING + _ENDING else f"{text[:_OPENING]} {text[-_ENDING:]}"


def _named(text: str, found: list[str], speakers: Collection[str]) -> tuple[str, ...]:
    """A speaker is named by the first word of their name. One such as Will must have its capital."""
    places = {word: place for place, word in reversed(list(enumerate(found)))}
    named = []
    for speaker in speakers:
        name = words(speaker)
        if not name or name[0] not in places or speaker.lower() in ROLES:
            continue
        if name[0] not in STOP_WORDS or f" {speaker}" in text:
            at = places[name[0]]
            named.append((at, found[at : at + len(name)] == name, speaker))
    # Of two speakers who share a first name, one named in full is the one meant.
    in_full = {at for at, whole, _ in named if whole}
    return tuple(speaker for at, whole, speaker in sorted(named) if whole or at not in in_full)


def _as_spoken(text: str, named: tuple[str, ...]) -> str:
    """The query as the speaker would put it. People say "I", and a name would dominate the vector."""
    if not named:
        return text
    names = {word for speaker in named for word in words(speaker)}

    def pronoun(match: re.Match[str]) -> str:
        return match[0] if fold(match[1]) not in names else "my" if match[2] else "I"

    spoken = _WORD.sub(pronoun, text)
    return text if STOP_WORDS.issuperset(words(spoken)) else spoken
