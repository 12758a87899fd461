"""The hashed keys under which a text is indexed, and by which a query looks it up."""

from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

from everken.language.tokens import identifiers, ideographs, terms

WORD, PHRASE, PART, IDENTIFIER = range(4)
"""A key's two low bits: a stem, two stems in a row, a stem's opening or an ideograph, a whole identifier."""
KIND = 3
"""Masks those bits."""

_OPENING = 4


@dataclass(frozen=True, slots=True)
class Keywords:
    keys: list[int]
    """With repeats."""
    length: int
    """The number of stems."""


def word_key(stem: str) -> int:
    return _key(stem, WORD)


def keywords(text: str) -> Keywords:
    stems = terms(text)
    phrases = [f"{first} {second}" for first, second in pairwise(stems)]
    parts = [stem[:_OPENING] for stem in stems if len(stem) >= _OPENING] + ideographs(text)
    keys = [
        _key(term, kind)
        for kind, found in ((WORD, stems), (PHRASE, phrases), (PART, parts), (IDENTIFIER, identifiers(text)))
        for term in found
    ]
    return Keywords(keys, len(stems))


def _key(term: str, kind: int) -> int:
    return crc32(term.encode()) & ~KIND | kind
