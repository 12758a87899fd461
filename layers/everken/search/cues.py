"""Counts the signs of what a text does (tells news, asks when), whatever its topic."""

import re
import tomllib
from collections import Counter
from importlib.resources import files
from itertools import pairwise

from everken.language.tokens import words

_DATA = tomllib.loads(files("everken.search").joinpath("data/cues.toml").read_text("utf-8"))
_MEMORY = {cue: frozenset(entries.split()) for cue, entries in _DATA["memory"].items()}
_QUERY = {cue: frozenset(entries.split()) for cue, entries in _DATA["query"].items()}
_SHAPES = {
    "question": re.compile("[?？]"),
    "exclamation": re.compile("[!！]"),
    "number": re.compile(r"\d+"),
    "name": re.compile(r'(?<=[a-z] )[A-Z][a-z]|(?<= )["“]\w'),
    "ends_asking": re.compile(r"[?？][^.!?？]{0,200}\Z"),
}

_ASKS_FOR_SEVERAL = re.compile(
    r"\b(?:what|which) (?:\w+ ){0,2}\w+[^\Ws]s (?:has|have|does|did|do|are|were)\b"
)

USER_ROLES = frozenset(_DATA["user_roles"].split())
ASSISTANT_ROLES = frozenset(_DATA["assistant_roles"].split())
ROLES = USER_ROLES | ASSISTANT_ROLES
FRAMING = frozenset(_DATA["framing"].split())
MEMORY_CUES = (*_MEMORY, *_SHAPES)
QUERY_CUES = (*_QUERY, "list")


def memory_cues(text: str) -> bytes:
    """One count for each of `MEMORY_CUES`."""
    phrases = Counter(_phrases(words(text)))
    counts = [sum(phrases[entry] for entry in entries.intersection(phrases)) for entries in _MEMORY.values()]
    counts += [len(shape.findall(text)) for shape in _SHAPES.values()]
    return bytes(min(count, 255) for count in counts)


def query_cues(found: list[str]) -> frozenset[str]:
    """Those of `QUERY_CUES` that these words show."""
    phrases = set(_phrases(found))
    cues = [cue for cue, entries in _QUERY.items() if not entries.isdisjoint(phrases)]
    return frozenset([*cues, "list"] if _ASKS_FOR_SEVERAL.search(" ".join(found)) else cues)


def _phrases(found: list[str]) -> list[str]:
    return found + [f"{first}_{second}" for first, second in pairwise(found)]
