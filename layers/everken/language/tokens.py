"""Text in any script as the terms that keyword search compares."""

import re
import threading
import tomllib
from collections.abc import Iterable
from importlib.resources import files

import Stemmer

from everken.language.normal_forms import normalized

_WORDS = tomllib.loads(files("everken.language").joinpath("data/search_words.toml").read_text("utf-8"))
STOP_WORDS = frozenset(_WORDS["stop"].split())
_BASE_FORMS: dict[str, str] = dict(pair.split(":") for pair in _WORDS["irregular"].split())

_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
# Thai, Lao, Myanmar, Khmer, kana and Han have no spaces, and Hangul joins its particles to the word.
_UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\uac00-\ud7a3{_HAN}"
# `\w` leaves out the vowel signs of Indic scripts.
_LETTERS = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"
_ANY_WORD = re.compile(f"[{_UNSPACED}]+|{_LETTERS}")
_ASCII_WORD = re.compile("[a-z0-9]+")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]")
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]")
_JOINED = re.compile("[a-z0-9]++(?:[_.:/@-][a-z0-9]++)*")
_SHORTEST_IDENTIFIER = 6

_local = threading.local()


def fold(text: str) -> str:
    """Without case, accents or compatibility forms."""
    if text.isascii():
        return text.lower()
    decomposed = normalized("NFKD", text).casefold()
    return normalized("NFC", _OPTIONAL_MARKS.sub("", decomposed))


def words(text: str) -> list[str]:
    """Folded words in order. A run of a script without spaces is one word."""
    folded = fold(text)
    return (_ASCII_WORD if folded.isascii() else _ANY_WORD).findall(folded)


def terms(text: str) -> list[str]:
    """Stems in order, without stop words. A script without spaces gives overlapping pairs of characters."""
    found: list[str] = []
    for word in words(text):
        if not word.isascii() and _UNSPACED_RUN.match(word):
            found += [word[at : at + 2] for at in range(max(1, len(word) - 1))]
        elif word not in STOP_WORDS:
            found.append(word)
    return stems(found)


def stems(folded: Iterable[str]) -> list[str]:
    """One for each word."""
    found: list[str] = _stemmer().stemWords([_BASE_FORMS.get(word, word) for word in folded])
    return found


def identifiers(text: str) -> list[str]:
    """Codes, hosts, paths and snake_case names, whole. `terms` gives their parts."""
    return [
        name
        for name in _JOINED.findall(fold(text))
        if len(name) >= _SHORTEST_IDENTIFIER and not name.replace("-", "").isalpha()
    ]


def ideographs(text: str) -> list[str]:
    """Each Han character, since one alone can be a word."""
    return [] if text.isascii() else _HAN_CHARACTER.findall(text)


def _stemmer() -> Stemmer.Stemmer:
    """A stemmer must not be shared between threads."""
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return _local.stemmer
