"""Roundabout sentences turned into the plain ones that say the same."""

from everken.language.claims import lexicon
from everken.language.claims.words import Word, read_word

_CLEFTS = {"where": ("in",), "when": ("in",), "what": (), "something": ()}
_CONVERSES = {
    "younger": "older",
    "shorter": "taller",
    "smaller": "bigger",
    "slower": "faster",
    "worse": "better",
}
_SCARING = frozenset({"scare", "scares", "frighten", "frightens", "terrify", "terrifies"})
_COPULAS = ("is", "are", "am", "'s")


def _uncleft(words: list[Word]) -> list[Word]:
    """Read "Leeds is where I live" as "I live in Leeds", and "tea is what I drink" as "I drink tea"."""
    texts = [word.text for word in words]
    at = next((at for at, text in enumerate(texts[:5]) if text in ("is", "'s")), 0)
    if not at or len(words) < at + 4 or texts[at + 1] not in _CLEFTS or texts[at + 2] not in ("i", "we"):
        return words
    verb = at + 3 + (texts[at + 3] in lexicon.asides() or texts[at + 3] == "really")
    if verb >= len(words) or words[verb].key not in lexicon.verbs() or words[0].key in ("it", "that", "this"):
        return words
    rest = words[verb + 1 :]
    if rest and lexicon.parts().get(rest[0].key) != "link" and rest[0].key != ",":
        return words
    return [*words[at + 2 : verb + 1], *map(read_word, _CLEFTS[texts[at + 1]]), *words[:at], *rest]


def _as_degree(words: list[Word]) -> list[Word]:
    """Read liking a thing "a lot" as loving it, and liking it "more than" another as preferring it."""
    texts = [word.text for word in words]
    if "than" not in texts and "lot" not in texts:
        return words
    verb = next((at for at, word in enumerate(words[:4]) if word.key in ("like", "enjoy")), 0)
    if not verb or "not" in texts:
        return words
    for at in range(verb + 2, len(words) - 1):
        if texts[at : at + 2] == ["a", "lot"] and at + 2 == len(words):
            return [*words[:verb], read_word("very"), *words[verb:at]]
        if texts[at] in ("more", "better") and texts[at + 1] == "than":
            prefer = read_word("prefer")._replace(past=words[verb].past)
            return [*words[:verb], prefer, *words[verb + 1 : at], read_word("to"), *words[at + 2 :]]
    return words


def _is_phrase(words: list[Word]) -> bool:
    """Whether a few words only name something: "my sister", "Tom"."""
    parts = {lexicon.parts().get(word.key, "") for word in words}
    plain = all(word.text.isalpha() and word.text not in lexicon.asides() for word in words)
    return 0 < len(words) <= 3 and plain and parts <= {"", "article", "owner", "person", "object"}


def _as_converse(words: list[Word]) -> list[Word]:
    """Read "Jo is younger than Al" as "Al is older than Jo", and "dogs scare me" as "I fear dogs"."""
    texts = [word.text for word in words]
    if texts[-1:] == ["me"] and _is_phrase(words[:-2]) and texts[-2] in _SCARING:
        return [read_word("I"), read_word("fear"), *words[:-2]]
    at = texts.index("than") if "than" in texts else 0
    if at < 3 or texts[at - 1] not in _CONVERSES or texts[at - 2] not in _COPULAS:
        return words
    left, right = words[: at - 2], words[at + 1 :]
    if not (_is_phrase(left) and _is_phrase(right)):
        return words
    return [*right, *map(read_word, ("is", _CONVERSES[texts[at - 1]], "than")), *left]


def _as_member(words: list[Word]) -> list[Word]:
    """Read "Jo is one of my friends" as "Jo is my friend"."""
    texts = [word.text for word in words[-5:]]
    if (
        len(words) < 6
        or texts[0] not in _COPULAS
        or texts[1:4] not in (["one", "of", "my"], ["one", "of", "our"])
    ):
        return words
    if len(texts[4]) < 3 or not texts[4].endswith("s") or texts[4].startswith("fav"):
        return words
    return [*words[:-4], words[-2], read_word(words[-1].typed[:-1])]


def turned_plain(words: list[Word]) -> list[Word]:
    stop = len(words) - (bool(words) and words[-1].key == ",")
    return [*_as_member(_as_converse(_as_degree(_uncleft(words[:stop])))), *words[stop:]]
