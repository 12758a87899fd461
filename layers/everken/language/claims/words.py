"""A sentence as plain words: contractions spelled out, and equal wordings rewritten to one."""

import re
from functools import lru_cache
from operator import contains
from typing import NamedTuple

from everken.language.claims import lexicon
from everken.language.claims.spelling import is_code, tidy


class Word(NamedTuple):
    key: str
    text: str
    """In lower case, after rewriting."""
    typed: str
    past: bool = False


_EDGES = re.compile(r"([('\[*`]*)(.*?)([)'\]*`.,;:!?…]*)")
_CLITIC = re.compile(r"(?i)(.+?)(n't|'m|'re|'ve|'ll|'d|'s)")
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "'s"}
_AMOUNT = re.compile(r"#?(~?)([$€£¥₹]?)(-?\d[\d,]*(?:[.:]\d\d*)?)-?([A-Za-z%°€$£]*)(?:/([a-z]+))?")
_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)+|\d+(?:st|nd|rd|th)?(?:-[a-z]{3,})+")
_BARE_USER = re.compile(r"(?i)^user(?='s )")
_SUFFIXES = frozenset({"", "am", "pm", "st", "nd", "rd", "th", "m", "yo", "x", "°c", "°f"})
_PAUSES = frozenset({"-", "--", "—", "–"})


def read_word(text: str, typed: str = "") -> Word:
    lower = text.lower()
    if is_code(text) and not text.isalpha():
        return Word(text, lower, typed or text)
    irregular = lexicon.forms().get(lower)
    past = irregular[1] if irregular else len(lower) > 3 and lower.endswith("ed") and lower[-3] != "e"
    return Word(lexicon.key_of(lower), lower, typed or text, past)


def _pieces(core: str) -> list[str]:
    lower = core.lower()
    if core == "US":
        return ["USA"]
    if lower in lexicon.contractions():
        return lexicon.contractions()[lower]
    if clitic := _CLITIC.fullmatch(core):
        return [*_pieces(clitic[1]), _CLITICS[clitic[2].lower()]]
    if amount := _AMOUNT.fullmatch(core):
        about, currency, number, suffix, period = amount.groups()
        if (
            suffix.lower() in _SUFFIXES
            or suffix.lower().removesuffix("s") in lexicon.units()
            or suffix == "s"
            or (len(suffix) > 2 and suffix.islower() and not set(suffix) <= set("abcdef"))
        ):
            spelled = {"x": "times"} | ({"m": "million"} if currency else {})
            scaled = [spelled.get(suffix.lower(), suffix), currency]
            return [
                piece for piece in (about, number, *scaled, *(("per", period) if period else ())) if piece
            ]
    return core.split("-") if _COMPOUND.fullmatch(core) else [core]


@lru_cache(maxsize=8192)
def _split(chunk: str) -> tuple[Word, ...]:
    """The words between two spaces, with a comma or a colon for the punctuation that ends them."""
    if chunk in _PAUSES or not (edges := _EDGES.fullmatch(chunk)):
        return (read_word(","),)
    opening, core, closing = edges.groups()
    if not core or (core.startswith("-") and closing.startswith("..")):
        return (read_word(chunk if chunk.startswith(".") else ","),)
    pieces = _pieces(core)
    if closing.startswith("'") and not opening and core.endswith("s"):
        pieces = [*pieces, "'s"]
    if closing.strip("'*`") and core.lower() not in ("dr", "mr", "mrs", "ms", "st", "prof"):
        pieces = [*pieces, "?" if "?" in closing else ":" if ":" in closing else ","]
    return tuple(map(read_word, [",", *pieces] if "(" in opening else pieces))


def _inflect(target: list[Word], typed: list[Word]) -> list[Word]:
    """Give a rewrite the tense and the number of the phrase that was typed."""
    at = next((at for at, word in enumerate(target) if word.text not in ("not", "very")), 0)
    head, first, last = target[at], typed[0].text, typed[-1].text
    if head.key in lexicon.parts() and head.key not in ("be", "have"):
        return target
    countable = len(target) == 1 and head.text not in lexicon.asides()
    ending = "s" if countable and last.endswith("s") and typed[-1].key != last else ""
    if head.key in lexicon.verbs() or head.key in lexicon.word_sets("changes")["ending"]:
        ending = "ing" if first.endswith("ing") else "s" if first.endswith("s") else ending
    inflected = head._replace(text=head.text + ending, past=head.past or typed[0].past)
    return [*target[:at], inflected, *target[at + 1 :]]


def _is_subject(words: list[Word]) -> bool:
    """Whether they can be who "reports to" somebody, unlike "send the weekly"."""
    determined = [lexicon.parts().get(word.key) in ("article", "owner") for word in words]
    bare = (word for word, follows in zip(words, [False, *determined], strict=False) if not follows)
    return not any(determined[-1:]) and (len(words) == 1 or not any(w.key in lexicon.verbs() for w in bare))


def _rewrite(words: list[Word], at: int) -> tuple[int, list[Word]]:
    """How many words from `at` the longest known phrase covers, and what it becomes."""
    word = words[at]
    following, phrases = words[at + 1].text if at + 1 < len(words) else "", lexicon.wordings().get(word.text)
    for phrase in (*phrases.get(following, ()), *phrases.get("", ())) if phrases else ():
        span = words[at : at + len(phrase.spellings)]
        if len(span) == len(phrase.spellings) and all(
            map(contains, phrase.spellings, (w.text for w in span))
        ):
            if phrase.rewrite[0] == "'s" != word.text and not _is_subject(words[:at]):
                continue
            typed = " ".join(w.typed for w in span)
            target = [read_word(text)._replace(typed=typed) for text in phrase.rewrite]
            return len(span), target if phrase.exact else _inflect(target, span)
    # "Gluten free" denies gluten, but "parking free" denies nothing.
    if following == "free" and word.text in lexicon.spelled("lacked"):
        return 2, [read_word("no"), word]
    if word.text in ("about", "around") and following and _is_number(following):
        return 1, [read_word("approximately", word.typed)]
    if word.text == "over" and any(before.key == "prefer" for before in words[:at]):
        return 1, [read_word("to", word.typed)]
    if word.text == "their" and "user" in (words[0].text, words[min(1, at)].text):
        return 1, [read_word("my", word.typed)]
    return 1, [word]


def _is_number(text: str) -> bool:
    return text[0].isdigit() or lexicon.units().get(text, ("",))[0] == "cardinal"


def split_words(text: str) -> list[Word]:
    """The words as typed, but for contractions."""
    text = _BARE_USER.sub("the user", tidy(text).replace("—", " — "))
    return [word for chunk in text.split() for word in _split(chunk)]


def rewrite_words(words: list[Word]) -> list[Word]:
    rewritten: list[Word] = []
    at = 0
    while at < len(words):
        length, found = _rewrite(words, at)
        rewritten += found
        at += length
    return rewritten


def is_english(words: list[Word]) -> bool:
    """Whether the rules can read it. A terse note with no sign of another language counts as English."""
    foreign, shared = lexicon.spelled("foreign"), lexicon.spelled("shared")
    english = other = 0.0
    for at, word in enumerate(words):
        if word.typed.istitle() and word.text.isascii() and at:
            continue
        if word.text in foreign or (
            word.text.isalpha() and not word.text.isascii() and not word.typed.istitle()
        ):
            other += 1 if at or not word.typed.istitle() else 0.6
        elif word.text in lexicon.parts() or word.key in lexicon.verbs() or word.key == "be":
            english += 0.3 if word.text in shared else 1
    return other <= english
