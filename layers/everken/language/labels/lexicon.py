"""Reads the word lists and patterns that sit beside the code, each when it is first needed."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_ENDINGS = (
    ("'s", ""), ("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""),
    ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""),
)  # fmt: skip
_ENDINGS_BY_LETTER = {end[-1]: [pair for pair in _ENDINGS if pair[0][-1] == end[-1]] for end, _ in _ENDINGS}


class Lexicon:
    """A data file of `[name]` sections, each a list of words or a pattern with one alternative a line."""

    def __init__(self, package: str, name: str) -> None:
        self._package, self._name = package, name
        self.sections = cache(self._sections)
        self.words = cache(self._words)
        self.pattern = cache(self._pattern)
        self.index = cache(self._index)

    def sections_of(self, word: str) -> tuple[str, ...]:
        """Those that hold a lower-case word, or else what it is an inflection of."""
        index = self.index()
        return next((index[form] for form in base_forms(word) if form in index), ())

    def _sections(self) -> dict[str, list[str]]:
        sections: dict[str, list[str]] = {}
        lines: list[str] = []
        for line in files(self._package).joinpath(self._name).read_text("utf-8").splitlines():
            if re.fullmatch(r"\[\w+\]", line):
                lines = sections.setdefault(line[1:-1], [])
            elif line and not line.startswith("# "):
                lines.append(line)
        return sections

    def _words(self, section: str) -> frozenset[str]:
        return frozenset(" ".join(self.sections()[section]).split())

    def _pattern(self, section: str) -> re.Pattern[str]:
        return re.compile(self._source(section), re.IGNORECASE)

    def _source(self, section: str) -> str:
        """An indented line continues the one above, and `<<name>>` stands for another section."""
        source = "".join(line.lstrip() if line[0] == " " else f"|{line}" for line in self.sections()[section])
        return re.sub(r"<<(\w+)>>", lambda match: f"(?:{self._source(match[1])})", source[1:])

    def _index(self) -> dict[str, tuple[str, ...]]:
        """The sections that each word is in."""
        index: dict[str, tuple[str, ...]] = {}
        for section in self.sections():
            for word in self.words(section):
                index[word] = (*index.get(word, ()), section)
        return index


def straighten(text: str) -> str:
    """The text with plain apostrophes, at the same offsets."""
    return text.replace("’", "'")


def words_of(text: str) -> list[str]:
    return _WORD.findall(straighten(text))


def base_forms(word: str) -> Iterator[str]:
    """A lower-case English word, then what it could be an inflection of."""
    yield word
    for ending, restored in _ENDINGS_BY_LETTER.get(word[-1:], ()):
        if word.endswith(ending) and len(word) - len(ending) >= 2:
            stem = word[: -len(ending)]
            if len(stem + restored) >= 3:
                yield stem + restored
            if ending in ("ed", "ing") and not restored and stem[-1] == stem[-2]:
                yield stem[:-1]
