"""The word lists in `data/`, read once and keyed by stem."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

import Stemmer

PLACE = "·place"
SOMEBODY = "somebodi"
_INFLECTED = re.compile(r"(.{2,}?)(?:i?e[sd]|ings?)")


def rows(name: str) -> Iterator[tuple[str, list[str]]]:
    """The `head: item, item` lines of a data file."""
    for line in files(__package__).joinpath(f"data/{name}.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            head, _, items = line.partition(": ")
            yield head, items.split(", ")


@cache
def forms() -> dict[str, tuple[str, bool]]:
    """Irregular form to its base, and whether it is a past one."""
    return {
        form.lstrip("<"): (base, form.startswith("<"))
        for base, items in rows("forms")
        for form in items
        if "=" not in form
    }


@cache
def contractions() -> dict[str, list[str]]:
    pairs = (form.split("=") for _, items in rows("forms") for form in items if "=" in form)
    return {short: long.split() for short, long in pairs}


@cache
def parts() -> dict[str, str]:
    """Function word to the part that it plays. These words are never stemmed."""
    closed = "article person owner object auxiliary modal negator link relation joiner break condition filler"
    return {word: part for part, words in rows("grammar") if part in closed.split() for word in words}


@lru_cache(maxsize=16384)
def key_of(word: str) -> str:
    """What the inflections of a lower-case word share."""
    base = forms()[word][0] if word in forms() else word
    if base in parts() or not (base.isalpha() and base.isascii()):
        return base
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(base))


@cache
def word_sets(name: str) -> dict[str, frozenset[str]]:
    """Each line of a data file as a set of keys."""
    return {head: frozenset(map(key_of, words)) for head, words in rows(name)}


@cache
def _alike() -> dict[str, list[tuple[str, frozenset[str]]]]:
    found = defaultdict(list)
    for name, group in word_sets("alike").items():
        for key in group:
            found[key].append((name, group))
    return dict(found)


def alike_groups(keys: set[str]) -> list[tuple[str, frozenset[str]]]:
    """The named groups of like words that hold all of the keys."""
    return [(name, group) for name, group in _alike().get(min(keys), ()) if keys <= group]


@cache
def verbs() -> frozenset[str]:
    return word_sets("verbs")["many"] | word_sets("verbs")["other"]


@cache
def units() -> dict[str, tuple[str, float]]:
    """Spelling to dimension and size."""
    found: dict[str, tuple[str, float]] = {}
    for dimension, items in rows("units"):
        for spellings, size in (item.split("=") for item in items):
            for spelling in spellings.split("/"):
                found.setdefault(spelling, (dimension, float(size)))
    return found


class Phrase(NamedTuple):
    spellings: tuple[frozenset[str], ...]
    """For each of its words, the forms that match."""
    exact: bool
    rewrite: tuple[str, ...]


@cache
def _inflections(word: str) -> frozenset[str]:
    """A word's forms. A stem would match too much: "weekly" is not "week"."""
    found = {word, *_irregular().get(word, ())}
    if word not in parts() and len(word) > 2:
        body = word.removesuffix("e")
        found |= {
            word + "s",
            word + "es",
            body + "ed",
            body + "ing",
            word + word[-1] + "ed",
            word + word[-1] + "ing",
        }
        found |= {word[:-1] + "ies", word[:-1] + "ied"} if word.endswith("y") else set()
    return frozenset(found | ({"'s"} if word == "be" else set()))


def _phrase_spellings(phrase: str) -> tuple[frozenset[str], ...]:
    if phrase.startswith("="):
        return tuple(frozenset({word}) for word in phrase[1:].split())
    return tuple(map(_inflections, phrase.split()))


def _bases(word: str) -> set[str]:
    if word in forms():
        return {word, forms()[word][0]}
    found = _INFLECTED.fullmatch(word)
    body = found[1] if found else word
    return {
        word,
        word.removesuffix("s"),
        body,
        body + "e",
        body + "y",
        body[:-1] if body[-2:-1] == body[-1:] else body,
    }


def are_inflections(first: str, second: str) -> bool:
    """Whether two lower-case words are forms of one, which is more than to share a stem."""
    return not _bases(first).isdisjoint(_bases(second))


@cache
def _irregular() -> dict[str, list[str]]:
    return {base: [form.lstrip("<") for form in items if "=" not in form] for base, items in rows("forms")}


@cache
def wordings() -> dict[str, dict[str, list[Phrase]]]:
    """Phrases by their first word and then their second, which is empty for a lone word. Longest first."""
    entries = [(phrase, rewrite) for rewrite, phrases in rows("wordings") for phrase in phrases]
    lines = (*rows("places"), *rows("kinds"))
    names = {name for head, members in lines for name in (head, *members) if " " in name}
    entries += [(name, name) for name in sorted(names)]
    found: dict[str, dict[str, list[Phrase]]] = {}
    for text, rewrite in sorted(entries, key=lambda entry: -entry[0].count(" ")):
        exact, spellings = text.startswith("="), _phrase_spellings(text)
        phrase = Phrase(spellings, exact, (_joined(rewrite),) if rewrite in names else tuple(rewrite.split()))
        for first, second in product(*(*spellings, ("",))[:2]):
            found.setdefault(first, {}).setdefault(second, []).append(phrase)
    return found


def _joined(name: str) -> str:
    return name.replace(" ", "·")


@cache
def _parents() -> dict[str, set[str]]:
    parents = defaultdict(set)
    for kind, members in (*rows("places"), *rows("kinds")):
        for member in members:
            parents[key_of(_joined(member))].add(key_of(_joined(kind)))
    for place, _ in rows("places"):
        parents[key_of(_joined(place))].add(PLACE)
    return dict(parents)


@lru_cache(maxsize=8192)
def kinds_of(key: str) -> frozenset[str]:
    """Everything that a word is a kind of, or a place lies in."""
    return frozenset(kind for parent in _parents().get(key, ()) for kind in (parent, *kinds_of(parent)))


@cache
def _attributes() -> dict[str, str]:
    return {key: attribute for attribute, keys in word_sets("attributes").items() for key in keys}


def attribute_of(key: str) -> str:
    return _attributes().get(key, "")


@cache
def _sides() -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for name, values in rows("values"):
        for side, value in enumerate(values):
            for word in value.split("/"):
                found[key_of(word)][name] = side
    return dict(found)


@lru_cache(maxsize=8192)
def sides_of(key: str) -> dict[str, int]:
    """The exclusive classes that a word is a value of, and which value it is."""
    return {
        name: side for word in (*sorted(kinds_of(key)), key) for name, side in _sides().get(word, {}).items()
    }


@cache
def cues_of(name: str) -> frozenset[str]:
    """The words of which one must be present for a class or group to apply. Empty when it always does."""
    return _cue_keys(name.partition("(")[2].rstrip(")").split(", "))


@cache
def spelled(word_class: str) -> frozenset[str]:
    """A line of the grammar, unstemmed: "quite" is not "quit"."""
    return frozenset(dict(rows("grammar"))[word_class])


@cache
def senses() -> dict[str, frozenset[str]]:
    """Each form of a word that has two senses, to the cues that show it to have its synonym's."""
    return {
        " ".join(form): _cue_keys(cues)
        for phrases, cues in rows("senses")
        for phrase in phrases.split("/")
        for form in product(*_phrase_spellings(phrase))
    }


def _cue_keys(cues: Iterable[str]) -> frozenset[str]:
    return frozenset(cue if cue.isupper() else key_of(cue) for cue in cues if cue)


@cache
def asides() -> frozenset[str]:
    """Words that colour a claim without being what it is about."""
    return spelled("mark") | spelled("addition") | spelled("degree")


@cache
def implied() -> dict[tuple[str, str], str]:
    """A verb and a sort of value to the attribute that they give together."""
    pairs = ((attribute, item.split()) for attribute, items in rows("implied") for item in items)
    return {
        (key_of(verb), sort if sort in _QUANTITIES else key_of(sort)): name for name, (verb, sort) in pairs
    }


_QUANTITIES = frozenset({"number", "money", "grams", "metres"})


@cache
def frames(name: str) -> frozenset[tuple[str, str]]:
    """A line of verbs, each with the preposition that brings its value."""
    phrases = (phrase.partition(" ") for phrase in dict(rows("verbs"))[name])
    return frozenset((key_of(verb), link) for verb, _, link in phrases)
